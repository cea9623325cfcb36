{# Counting numbers: n, mean and M2, the sum of squared deviations. #}

{#
    CTEs ending in <group>_statistics. One pass aggregates all the columns, and only its few result rows are
    unpivoted. No engine has a weighted variance, so weights take a first pass for the means. If `checked`, a value
    whose square overflows stops the query, and so does a negative amount.
#}
{% macro _moments(training, group, checked) %}
{% set keys, parts = training.key_columns, [] %}
{# Five aggregates a feature must fit in PostgreSQL's 1,664 columns. #}
{% for features in group.features | batch(250) %}
{% set cte = group.cte ~ ('_' ~ loop.index if loop.length > 1 else '') %}
{% set aliases = features | map(attribute='alias') | list %}
{% do parts.append(cte ~ '_cells') %}

{% if training.sample_weight %}
{% set matched = keys | reject('in', training.segment_columns + sqlbayes._each('#_text', training.segment_columns)) | list
    + (['segment'] if training.segments else []) %}
{% set present = 'sum(case when cell_# is not null then weight end)' %}
{{ cte }}_centers as (
    select
        {{ sqlbayes._list(matched + sqlbayes._each('sum(weight * cell_#) / ' ~ present ~ ' as center_#', aliases)) }}
    from sqlbayes_examples
    group by {{ matched | join(', ') }}
),

{{ cte }}_sums as (
    select
        {{ sqlbayes._list(sqlbayes._each('examples.#', keys) + sqlbayes._each(
            present ~ ' as n_#, min(cell_#) as minimum_#, max(cell_#) as maximum_#,\n        '
            ~ 'max(center_#) + sum(weight * (cell_# - center_#)) / ' ~ present ~ ' as mean_#,\n        '
            ~ 'sum(weight * (cell_# - center_#) * (cell_# - center_#)) as m2_#', aliases)) }}
    from sqlbayes_examples as examples
    inner join {{ cte }}_centers as centers {{ sqlbayes._on('centers', 'examples', matched) }}
    group by {{ sqlbayes._each('examples.#', keys) | join(', ') }}
),
{% else %}
{{ cte }}_sums as (
    select
        {{ sqlbayes._list(keys + sqlbayes._each(
            'count(cell_#) as n_#, avg(cell_#) as mean_#, var_pop(cell_#) * count(cell_#) as m2_#,\n        '
            ~ 'min(cell_#) as minimum_#, max(cell_#) as maximum_#', aliases)) }}
    from sqlbayes_examples
    group by {{ keys | join(', ') }}
),
{% endif %}

{% set columns = {'feature': features | map(attribute='literal') | list} %}
{% for name in ['n', 'mean', 'm2', 'minimum', 'maximum'] %}
    {% do columns.update({name: sqlbayes._each(name ~ '_#', aliases)}) %}
{% endfor %}
{{ cte }}_cells as (
    {{ sqlbayes._unpivot(cte ~ '_sums', keys, columns) }}
),
{% endfor %}

{% set subject = 'the ' ~ group.kind ~ " feature '" %}
{{ group.cte }}_statistics as (
    select
        {{ keys | join(', ') }}, feature, {{ sqlbayes._cast('n', 'double') }} as n, minimum, maximum,
        case when minimum = maximum then minimum else mean end as mean,
        case when minimum = maximum then 0 else m2 end as m2
    from {{ parts[0] if parts | length == 1 else '(select * from ' ~ parts | join(' union all select * from ') ~ ') as cells' }}
    where n > 0
    {% if checked %}
        and case
            when minimum < -1e150 or maximum > 1e150
                then {{ sqlbayes._fail(sqlbayes._message([subject, 'feature', "' has a value beyond 1e150. Rescale it, or list it under binned."])) }}
        {% if group.cell == 'amount' %}
            when minimum < 0
                then {{ sqlbayes._fail(sqlbayes._message([subject, 'feature', "' has a negative value. Correct it, or list it under binned."])) }}
        {% endif %}
            else true
        end
    {% endif %}
),
{% endmacro %}
