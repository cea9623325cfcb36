{# What the kinds have in common. #}

{#
    The group's rows of the model, with `columns` ({name: expression}), and a row of `blanks` for every feature and
    class, so that a class which has no statistics is still there. It is a relation without an alias.
#}
{% macro _statistics_of(model, group, columns, blanks, filter=none) -%}
    {%- set keys = model.scope + ['class_index'] -%}
    {%- set selected = (keys + sqlbayes._aliased(columns)) | join(', ') -%}
    {%- set blank_columns = keys + sqlbayes._aliased(dict(zip(columns, blanks))) -%}
    {%- set features = group.features | map(attribute='literal') | list -%}
    (
        select {{ selected }}, feature from sqlbayes_model where {{ group.filter }}{{ ' and ' ~ filter if filter }}
        union all
        {{ sqlbayes._unpivot('sqlbayes_classes', blank_columns, {'feature': features}) | trim | indent(4) }}
    )
{%- endmacro %}


{# A window over the rows of one feature, or of one of its classes or categories. #}
{% macro _per(model, column=none) %}
    {% set keys = model.scope + ['feature'] + ([column] if column else []) %}
    {% do return('over (partition by ' ~ keys | join(', ') ~ ')') %}
{% endmacro %}


{# A group's category as its rows are matched: text, or the number of a bin or pair. `filter` picks its rows. #}
{% macro _category_of(group, filter) -%}
    {%- if group.type.has_integer_code -%}
        {#- The CASE keeps a planner from casting other kinds' categories before it filters them out. -#}
        case when {{ filter }} then {{ sqlbayes._cast('category', 'integer') }} end
    {%- else -%}
        {{ sqlbayes._exact('category') }}
    {%- endif -%}
{%- endmacro %}


{#
    <group>_counts: n for each category and class that were seen together, and a row with no category for each class.
    `is_first` is 1 in one row of each category, and `total`, if wanted, is the category's count over all classes.
#}
{% macro _category_counts(model, group, with_totals=false, with_texts=false) %}
{% set keys = (model.scope + ['feature', 'category', 'class_index']) | join(', ') %}
{% set per_category = sqlbayes._per(model, 'category') %}
{% set first_class = 'min(class_index) ' ~ per_category %}
{% set columns = {'category': sqlbayes._category_of(group, group.filter), 'n': 'n'} %}
{% set filter = 'category is not null' if group.type.is_list and not with_texts else none %}
-- Each class also gets a row with no category. is_first marks one row of each category, so that they can be counted.
{{ group.cte }}_counts as (
    select {{ keys }}, sum(n) as n,{{ ' sum(sum(n)) ' ~ per_category ~ ' as total,' if with_totals }}
        case when category is not null and class_index = {{ first_class }} then 1 else 0 end as is_first
    from {{ sqlbayes._statistics_of(model, group, columns, ['null', '0'], filter) }} as stored
    group by {{ keys }}
),
{% endmacro %}


{# Additive smoothing: (n + alpha) / (the sum of n + alpha * size). With alpha = 0, 0/0 is 1 / size. #}
{% macro _smoothed(model, n, sum, size, alpha) -%}
    {%- if model.alpha -%}
        ({{ n }} + {{ alpha }}) / nullif({{ sum }} + {{ alpha }} * {{ size }}, 0)
    {%- else -%}
        coalesce({{ n }} / nullif({{ sum }}, 0), 1 / nullif({{ sqlbayes._cast(size, 'double') }}, 0))
    {%- endif -%}
{%- endmacro %}


{# The log of a smoothed probability, which is NULL for a feature that has no category. #}
{% macro _log_smoothed(model, probability) -%}
    {%- if model.alpha > 1e-100 -%}
        ln({{ probability }})
    {%- else -%}
        case
            when {{ probability }} > 0 then ln({{ probability }})
            when {{ probability }} = 0 then {{ sqlbayes._bounds().log_zero }}
        end
    {%- endif -%}
{%- endmacro %}


{#
    CTEs ending in <group>_moments: for every class and feature, the class's row_count and n, mean and m2, which
    are the pooled ones if the class has no value. pooled_variance is the feature's own over all classes.
#}
{% macro _class_moments(model, group) %}
{% set all = sqlbayes._per(model) %}
{% set columns = {'n': 'n', 'mean': 'mean', 'm2': 'm2', 'minimum': 'minimum', 'maximum': 'maximum'} %}
{% set pooled_m2 -%}
    case when min(minimum) {{ all }} = max(maximum) {{ all }} then 0
            else sum(m2 + n * (mean - center) * (mean - center)) {{ all }} end
{%- endset %}
{{ sqlbayes._merged(
    group.cte ~ '_merged', sqlbayes._statistics_of(model, group, columns, ['0', 'null', 'null', 'null', 'null']),
    model.scope + ['feature', 'class_index'],
) }}
{{ group.cte }}_moments as (
    select
        {{ (model.scope + ['feature', 'class_index']) | join(', ') }},
        n as row_count, coalesce(nullif(n, 0), whole) as n,
        case when n > 0 then mean else center end as mean,
        case when n > 0 then m2 else {{ pooled_m2 }} end as m2,
        {{ pooled_m2 }} / whole as pooled_variance
    from (
        select merged.*, sum(n) {{ all }} as whole, sum(n * mean) {{ all }} / nullif(sum(n) {{ all }}, 0) as center
        from {{ group.cte }}_merged as merged
    ) as centered
    where whole > 0
),
{% endmacro %}


{#
    The CTE `name`: statistics merged over everything but `keys`, by the formula of Chan, Golub and LeVeque,
    M2 = sum(M2_i + n_i (mean_i - mean)^2), which stays accurate far from zero. Plain counts just add up. A part whose
    n and M2 are negative is taken away, and what rounding leaves of it counts as 0. `carried` columns follow the keys.
#}
{% macro _merged(name, relation, keys, filter='true', carried=[]) %}
{% set window = 'over (partition by ' ~ keys | join(', ') ~ ')' %}
{% set spread = 'm2 + n * (mean - center) * (mean - center)' %}
{{ name }} as (
    select
        {{ (keys + carried) | join(', ') }}, min(minimum) as minimum, max(maximum) as maximum,
        case when sum(n) > 1e-12 * sum(abs(n)) then sum(n) else 0 end as n,
        max(center) + sum(n * (mean - center)) / nullif(sum(n), 0) as mean,
        case
            when min(minimum) = max(maximum) or sum({{ spread }}) < 1e-12 * sum(abs({{ spread }})) then 0
            else sum({{ spread }})
        end as m2
    from (
        select stored.*, sum(n * mean) {{ window }}
            / nullif(sum(n) {{ window }}, 0) as center
        from {{ relation }} as stored
        where {{ filter }}
    ) as parts
    group by {{ (keys + carried) | join(', ') }}
),
{% endmacro %}
