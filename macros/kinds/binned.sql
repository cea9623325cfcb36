{# A number's bin, between quantiles of the training rows, is treated as a category. #}
{% macro _binned() %}
    {% do return(dict(sqlbayes._categorical(), cell='bin', edges=sqlbayes._binned_edges)) %}
{% endmacro %}


{% macro _binned_edges(training, values, scope) %}
    {% do return(sqlbayes._quantile_edges(values, scope, training.bins)) %}
{% endmacro %}
