{# Returns a row per poisson feature and class: feature, class_label, row_count and the smoothed rate. #}
{% macro poisson_rates(model) %}
    {% do return(sqlbayes._parameter_table('poisson_rates', model, kwargs, {
        'feature': 'text', 'class_label': none, 'row_count': 'double', 'rate': 'double',
    })) %}
{% endmacro %}
