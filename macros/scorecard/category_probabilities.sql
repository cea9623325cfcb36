{#
    Returns a row per class and category, bin or token, zeros included: feature, category, class_label, row_count
    and the smoothed probability, and for a bin its bin_lower and bin_upper.
#}
{% macro category_probabilities(model) %}
    {% do return(sqlbayes._parameter_table('category_probabilities', model, kwargs, {
        'feature': 'text', 'category': 'text', 'class_label': none, 'row_count': 'double', 'probability': 'double',
        'bin_lower': 'double', 'bin_upper': 'double',
    })) %}
{% endmacro %}
