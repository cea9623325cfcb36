{# A number's bin, between quantiles of the training rows, is treated as a category. #}
{% macro _binned() %}
    {% do return(dict(sqlbayes._categorical(), cell='bin', edges=sqlbayes._binned_edges)) %}
{% endmacro %}


{% macro _binned_edges(features, values, scope) %}
    {% set counts = features | map(attribute='bins') | list %}
    {% set bins = counts[0] if counts | min == counts | max else sqlbayes._case('slot', features | map(attribute='index') | list, counts) %}
    {% do return(sqlbayes._quantile_edges(values, scope, bins)) %}
{% endmacro %}
