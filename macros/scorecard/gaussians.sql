{# Returns a row per gaussian feature and class: feature, class_label, row_count, mean and variance, floor included. #}
{% macro gaussians(model) %}
    {% do return(sqlbayes._parameter_table('gaussians', model, kwargs, {
        'feature': 'text', 'class_label': none, 'row_count': 'double', 'mean': 'double', 'variance': 'double',
    })) %}
{% endmacro %}
