{#
    A snapshot stores its scorecard with a row for each number, whose kind is the name of the number's column. That
    starts with pooled_ for all segments together.
#}

{% macro _stored_points(model, group) %}
{% set names = ['points'] + group.coefficients %}
{% set kinds = names + (sqlbayes._each('pooled_#', names) if model.segments else []) %}
{% set filter -%}
    kind in ({{ sqlbayes._each("'#'", kinds) | join(', ') }})
        and feature in ({{ group.features | map(attribute='literal') | join(', ') }})
{%- endset %}
{% set key_names = sqlbayes._point_keys(model, group) %}
{% set keys = dict(zip(key_names, key_names)) %}
{% if group.type.is_coded %}
    {% do keys.update({'category': sqlbayes._category_of(group, filter)}) %}
{% endif %}
{% do keys.update({'segment': sqlbayes._stored_segment(model)} if model.segments else {}) %}
{% set pivoted = sqlbayes._each("max(case when kind like '%#' then value end) as #", names) %}
-- The scorecard that the model has stored for these features.
{{ group.cte }}_points as (
    select
        {{ sqlbayes._list(sqlbayes._aliased(keys) + (pivoted if group.coefficients else ['value as points'])) }}
    from sqlbayes_model
    where {{ filter }}
    {{ sqlbayes._group_by(range(1, keys | length + 1) | list) if group.coefficients }}
),
{% endmacro %}


{% macro _stored_segment(model) -%}
    case when kind like 'pooled%' then 'all' else {{ sqlbayes._segment_key(model.segments) }} end
{%- endmacro %}


{# CTEs ending in sqlbayes_stored_points, with kind, feature, category, value and the typed columns. #}
{% macro _points_to_store(model) %}
{% set segments = model.segments | map(attribute='sql') | list %}
{{ sqlbayes._scorecard(model) }}
sqlbayes_numbers as (
{% for group in model.groups %}
    {% set names = ['points'] + group.coefficients %}
    {% set category = sqlbayes._cast('category' if group.type.is_coded else 'null', 'text') %}
    {{ sqlbayes._unpivot(
        sqlbayes._points_of(model, group), model.scope + ['feature', category ~ ' as category', 'class_index'],
        {'name': sqlbayes._literals(names), 'value': names},
    ) }}
    {{ 'union all' if not loop.last }}
{% endfor %}
),

sqlbayes_stored_points as (
    select
        {{ "case when numbers.segment = 'all' then 'pooled_' || name else name end" if segments else 'name' }} as kind,
        {{ (['feature', 'category', 'class_label', 'value'] + segments) | join(', ') }}
    from sqlbayes_numbers as numbers
    inner join sqlbayes_classes as classes {{ sqlbayes._on('classes', 'numbers', model.scope + ['class_index']) }}
    {{ 'left join sqlbayes_segments as segments on segments.segment = numbers.segment' if segments }}
    where value is not null
),
{% endmacro %}
