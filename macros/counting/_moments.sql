{# Counting numbers: n, mean and M2, the sum of squared deviations. #}

{#
    CTEs ending in <group>_statistics. One pass aggregates all the columns, and only its few result rows are
    unpivoted. If `checked`, a value whose square overflows stops the query, and so does a negative amount.
#}
{% macro _moments(training, group, checked) %}
{% set keys, slices = training.key_columns, [] %}
{# Five aggregates a feature must fit in PostgreSQL's 1,664 columns. #}
{% for features in group.features | batch(250) %}
    {% set cte = group.cte ~ ('_' ~ loop.index if loop.length > 1 else '') %}
    {% set aliases = features | map(attribute='alias') | list %}
    {% set columns = {'feature': features | map(attribute='literal') | list} %}
    {% for name in ['n', 'mean', 'm2', 'minimum', 'maximum'] %}
        {% do columns.update({name: sqlbayes._each(name ~ '_#', aliases)}) %}
    {% endfor %}
    {% do slices.append(cte ~ '_cells') %}
    {% if training.sample_weight %}
{{ sqlbayes._weighted_moments(training, cte, features) }}
    {% else %}
{{ sqlbayes._plain_moments(training, cte, features) }}
    {% endif %}
{{ cte }}_cells as (
    {{ sqlbayes._unpivot(cte ~ '_sums', keys, columns) }}
),
{% endfor %}

{% set subject = ['the ' ~ group.kind ~ " feature '", 'feature'] %}
{% set too_large = subject + ["' has a value beyond 1e150. Rescale it, or list it under binned."] %}
{% set negative = subject + ["' has a negative value. Correct it, or list it under binned."] %}
{{ group.cte }}_statistics as (
    select
        {{ keys | join(', ') }}, feature, {{ sqlbayes._cast('n', 'double') }} as n, minimum, maximum,
        case when minimum = maximum then minimum else mean end as mean,
        case when minimum = maximum then 0 else m2 end as m2
    {% if slices | length == 1 %}
    from {{ slices[0] }}
    {% else %}
    from ({{ sqlbayes._each('select * from #', slices) | join(' union all ') }}) as cells
    {% endif %}
    where n > 0
    {% if checked %}
        and case
            when minimum < -1e150 or maximum > 1e150
                then {{ sqlbayes._fail(sqlbayes._message(too_large)) }}
        {% if group.type.is_nonnegative %}
            when minimum < 0
                then {{ sqlbayes._fail(sqlbayes._message(negative)) }}
        {% endif %}
            else true
        end
    {% endif %}
),
{% endmacro %}


{# <cte>_sums, with five columns for each feature. #}
{% macro _plain_moments(training, cte, features) %}
{{ cte }}_sums as (
    select
        {{ training.key_columns | join(', ') }},
        {% for feature in features %}
        {% set x, alias = feature.input, feature.alias %}
        count({{ x }}) as n_{{ alias }}, avg({{ x }}) as mean_{{ alias }},
        var_pop({{ x }}) * count({{ x }}) as m2_{{ alias }},
        min({{ x }}) as minimum_{{ alias }}, max({{ x }}) as maximum_{{ alias }}{{ ',' if not loop.last }}
        {% endfor %}
    from sqlbayes_examples
    group by {{ training.key_columns | join(', ') }}
),
{% endmacro %}


{# The same under weights. No engine has a weighted variance, so a first pass finds the means. #}
{% macro _weighted_moments(training, cte, features) %}
{% set keys = sqlbayes._each('examples.#', training.key_columns) | join(', ') %}
{# A segment's own columns may be NULL, so the passes are joined on `segment`, which never is. #}
{% set nullable = training.segment_columns + sqlbayes._each('#_text', training.segment_columns) %}
{% set matched = training.key_columns | reject('in', nullable) | list + (['segment'] if training.segments else []) %}
{{ cte }}_centers as (
    select
        {{ matched | join(', ') }},
        {% for feature in features %}
        sum(weight * {{ feature.input }}) / sum(case when {{ feature.input }} is not null then weight end)
            as center_{{ feature.alias }}{{ ',' if not loop.last }}
        {% endfor %}
    from sqlbayes_examples
    group by {{ matched | join(', ') }}
),

{{ cte }}_sums as (
    select
        {{ keys }},
        {% for feature in features %}
        {% set x, alias, center = feature.input, feature.alias, 'center_' ~ feature.alias %}
        {% set n %}sum(case when {{ x }} is not null then weight end){% endset %}
        {{ n }} as n_{{ alias }}, min({{ x }}) as minimum_{{ alias }}, max({{ x }}) as maximum_{{ alias }},
        max({{ center }}) + sum(weight * ({{ x }} - {{ center }})) / {{ n }} as mean_{{ alias }},
        sum(weight * ({{ x }} - {{ center }}) * ({{ x }} - {{ center }})) as m2_{{ alias }}{{ ',' if not loop.last }}
        {% endfor %}
    from sqlbayes_examples as examples
    inner join {{ cte }}_centers as centers {{ sqlbayes._on('centers', 'examples', matched) }}
    group by {{ keys }}
),
{% endmacro %}
