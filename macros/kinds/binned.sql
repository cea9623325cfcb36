{# A number's bin, between quantiles of the training rows, is treated as a category. #}
{% macro _binned() %}
    {% do return(sqlbayes._kind(
        cell='bin', points=sqlbayes._categorical_points, edges=sqlbayes._binned_edges, shows='category_probabilities',
    )) %}
{% endmacro %}


{% macro _binned_edges(features, values, scope) %}
    {% set counts = features | map(attribute='bins') | list %}
    {% set slots = features | map(attribute='index') | list %}
    {% set bins = counts[0] if counts | min == counts | max else sqlbayes._case('slot', slots, counts) %}
    {% do return(sqlbayes._quantile_edges(values, scope, bins)) %}
{% endmacro %}
