{# P(value | class) = (n + alpha) / (n_class + alpha * M), over the M values seen in any class. #}
{% macro _categorical() %}
    {% do return(sqlbayes._kind(
        cell='category', points=sqlbayes._categorical_points, shows='category_probabilities',
    )) %}
{% endmacro %}


{% macro _categorical_points(model, group) %}
{% set class_total = 'sum(n) ' ~ sqlbayes._per(model, 'class_index') %}
{% set values_seen = 'sum(is_first) ' ~ sqlbayes._per(model) %}
{% set probability = sqlbayes._smoothed(model, 'n', class_total, values_seen, sqlbayes._number(model.alpha)) %}
{{ sqlbayes._category_counts(model, group) }}
-- Points are the log of a smoothed share. The row with no category serves any value that the class never had.
{{ group.cte }}_points as (
    select {{ (model.scope + ['feature', 'category', 'class_index']) | join(', ') }},
        {{ 'n, ' ~ probability ~ ' as probability,' if model.is_shown }}
        {{ sqlbayes._log_smoothed(model, probability) }} as points
    from {{ group.cte }}_counts
),
{% endmacro %}
