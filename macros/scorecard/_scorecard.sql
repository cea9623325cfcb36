{#
    CTEs ending in `_points_of(model, group)` for each group: the model's scope, feature, class_index, points and the
    group's coefficients, and for codes a category. docs/architecture.md says how they make a cell's points.

    A snapshot stores them. Otherwise the kind derives them, and a model that `applies_tuning` applies its weights and
    offsets to those.
#}
{% macro _scorecard(model) %}
{% for group in model.groups %}
    {% if model.stores_points %}
{{ sqlbayes._stored_points(model, group) }}
    {% else %}
{{ group.points(model, group) }}
{{ sqlbayes._weighted_points(model, group) if model.applies_tuning }}
    {% endif %}
{% endfor %}
{% endmacro %}


{% macro _points_of(model, group) %}
    {% do return(group.cte ~ ('_weighted' if model.applies_tuning else '_points')) %}
{% endmacro %}


{# The columns that identify a row of a group's scorecard. #}
{% macro _point_keys(model, group) %}
    {% do return(model.scope + ['feature'] + (['category'] if group.type.is_coded else []) + ['class_index']) %}
{% endmacro %}


{#
    `model.weights` and `model.offsets` are the CTEs of a model that is being tuned. An offset comes with each known
    cell or token, and with each unit of an amount. A tuned model of format 1 has its weights in its table, and no such
    offsets.
#}
{% macro _weighted_points(model, group) %}
{% set selected = sqlbayes._each('plain.#', sqlbayes._point_keys(model, group)) %}
{# A place and a count are not points, and the scale is squared when it is used. #}
{% set factors = {'center': '', 'required': '', 'scale': ' * sqrt(weights.value)'} %}
{% for name in ['points'] + group.coefficients %}
    {% set offset = ' + offsets.value' if model.offsets and name == group.type.offset_column else '' %}
    {% do selected.append('plain.' ~ name ~ factors.get(name, ' * weights.value') ~ offset ~ ' as ' ~ name) %}
{% endfor %}
{{ group.cte }}_weighted as (
    select
        {{ sqlbayes._list(selected) }}
    from {{ group.cte }}_points as plain
    {% if model.weights %}
    inner join {{ model.weights }} as weights on weights.feature = plain.feature
    inner join {{ model.offsets }} as offsets {{ sqlbayes._on('offsets', 'plain', ['feature', 'class_index']) }}
    {% else %}
    inner join sqlbayes_model as weights on weights.kind = 'weight' and weights.feature = plain.feature
    {% endif %}
),
{% endmacro %}
