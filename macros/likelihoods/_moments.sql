{# What the likelihoods on numbers have in common: count, mean and M2, the sum of squared deviations. #}

{#
    CTEs ending in <group>_statistics. One pass aggregates all the columns, and only its few result rows are
    unpivoted. No engine has a weighted variance, so weights take a first pass for the means.
#}
{% macro _moment_statistics(training, group) %}
{% set keys = training.key_columns %}
{% set parts = [] %}
{# Five aggregates a feature must fit in PostgreSQL's 1,664 columns. #}
{% for features in group.features | batch(250) %}
{% set cte = group.cte ~ ('_' ~ loop.index if loop.length > 1 else '') %}
{% set indexes = features | map(attribute='index') | list %}
{% do parts.append(cte ~ '_cells') %}
{% if training.sample_weight %}
{% set matched = training.non_null_keys %}
{% set present = 'sum(case when value_# is not null then weight end)' %}
{% set shift = 'sum(weight * (value_# - center_#))' %}
{{ cte }}_centers as (
    select
        {{ sqlbayes._list(matched + sqlbayes._each('sum(weight * value_#) / ' ~ present ~ ' as center_#', indexes)) }}
    from sqlbayes_examples
    group by {{ matched | join(', ') }}
),

{{ cte }}_sums as (
    select
        {{ sqlbayes._list(sqlbayes._each('examples.#', keys) + sqlbayes._each(
            present ~ ' as n_#, min(value_#) as minimum_#, max(value_#) as maximum_#,\n        '
            ~ 'max(center_#) + ' ~ shift ~ ' / ' ~ present ~ ' as mean_#,\n        '
            ~ 'sum(weight * (value_# - center_#) * (value_# - center_#)) as m2_#', indexes)) }}
    from sqlbayes_examples as examples
    inner join {{ cte }}_centers as centers {{ sqlbayes._on('centers', 'examples', matched) }}
    group by {{ sqlbayes._each('examples.#', keys) | join(', ') }}
),
{% else %}
{{ cte }}_sums as (
    select
        {{ sqlbayes._list(keys + sqlbayes._each(
            'count(value_#) as n_#, avg(value_#) as mean_#, var_pop(value_#) * count(value_#) as m2_#,\n        '
            ~ 'min(value_#) as minimum_#, max(value_#) as maximum_#', indexes)) }}
    from sqlbayes_examples
    group by {{ keys | join(', ') }}
),
{% endif %}

{% set columns = {'feature': features | map(attribute='literal') | list} %}
{% for name in ['n', 'mean', 'm2', 'minimum', 'maximum'] %}
    {% do columns.update({name: sqlbayes._each(name ~ '_#', indexes)}) %}
{% endfor %}
{{ cte }}_cells as (
    {{ sqlbayes._unpivot(cte ~ '_sums', keys, columns) }}
),
{% endfor %}

{{ group.cte }}_statistics as (
    select
        {{ keys | join(', ') }}, feature, {{ sqlbayes._cast('n', 'double') }} as n, minimum, maximum,
        case when minimum = maximum then minimum else mean end as mean,
        case when minimum = maximum then 0 else m2 end as m2
    from {{ parts[0] if parts | length == 1 else '(select * from ' ~ parts | join(' union all select * from ') ~ ') as cells' }}
    where n > 0
),
{% endmacro %}


{# Refuses values whose squares overflow and, for a count, negative ones. #}
{% macro _moment_problem(group, negative=true) %}
    {% set subject = 'the ' ~ group.kind ~ " feature '" %}
    {% set too_large = sqlbayes._message([subject, 'feature', "' has a value beyond 1e150. Rescale it, or list it under binned."]) %}
    {% set below_zero = sqlbayes._message([subject, 'feature', "' has a negative value. Correct it, or list it under binned."]) %}
    {% do return(
        'case\n            when minimum < -1e150 or maximum > 1e150\n                then ' ~ too_large
        ~ ('' if negative else '\n            when minimum < 0\n                then ' ~ below_zero) ~ '\n        end'
    ) %}
{% endmacro %}

{% macro _count_problem(group) %}
    {% do return(sqlbayes._moment_problem(group, negative=false)) %}
{% endmacro %}


{#
    The CTE `name`: statistics merged over everything but `keys`, by the formula of Chan, Golub and LeVeque,
    M2 = sum(M2_i + n_i (mean_i - mean)^2), which stays accurate far from zero. Plain counts just add up.
#}
{% macro _merged(name, relation, keys, filter, carried=[]) %}
{% set window = 'over (partition by ' ~ keys | join(', ') ~ ')' %}
{% set keys = keys + carried %}
{{ name }} as (
    select
        {{ keys | join(', ') }}, sum(n) as n, min(minimum) as minimum, max(maximum) as maximum,
        max(center) + sum(n * (mean - center)) / sum(n) as mean,
        case
            when min(minimum) = max(maximum) then 0
            else sum(m2 + n * (mean - center) * (mean - center))
        end as m2
    from (
        select
            stored.*,
            sum(n * mean) {{ window }}
                / sum(n) {{ window }} as center
        from {{ relation }} as stored
        where {{ filter }}
    ) as parts
    group by {{ keys | join(', ') }}
),
{% endmacro %}


{#
    CTEs ending in <group>_moments: for every class and feature, the class's row_count and n, mean and m2, which
    are the pooled ones if the class has no value. pooled_variance is the feature's own over all classes.
#}
{% macro _class_moments(group) %}
{{ sqlbayes._merged(group.cte ~ '_per_class', 'sqlbayes_statistics', ['segment', 'feature', 'class_text'], group.filter) }}
{{ sqlbayes._merged(group.cte ~ '_pooled', 'sqlbayes_statistics', ['segment', 'feature'], group.filter) }}
{{ group.cte }}_moments as (
    select
        pooled.segment, pooled.feature, classes.class_index,
        coalesce(own.n, 0) as row_count,
        coalesce(own.n, pooled.n) as n,
        coalesce(own.mean, pooled.mean) as mean,
        coalesce(own.m2, pooled.m2) as m2,
        pooled.m2 / pooled.n as pooled_variance
    from {{ group.cte }}_pooled as pooled
    inner join sqlbayes_classes as classes on classes.segment = pooled.segment
    left join {{ group.cte }}_per_class as own
        {{ sqlbayes._on('own', 'pooled', ['segment', 'feature']) }} and own.class_text = classes.class_text
),
{% endmacro %}


{# x * log_rate for a count x: NULL if x is negative, 0 if it is 0, and never an overflow or an underflow. #}
{% macro _count_term(x, log_rate) %}
    {% set bounds = sqlbayes._bounds() %}
    {% do return(
        'case when ' ~ x ~ ' > 1e-100 then case when ' ~ log_rate ~ ' < ' ~ bounds.impossible ~ ' then ' ~ log_rate
        ~ ' else least(' ~ x ~ ', 1e100) * ' ~ log_rate ~ ' end when ' ~ x ~ ' >= 0 then 0 end'
    ) %}
{% endmacro %}

{% macro _negative_count(x, match) %}
    {% do return(x ~ ' < 0') %}
{% endmacro %}
