{# Returns a row per class: class_label, row_count and prior. #}
{% macro priors(model) %}
    {% set model = sqlbayes._begin('priors', model, kwargs, []) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}

    {% set query %}{% call sqlbayes._query('priors') %}
{{ sqlbayes._open_model(model) }}
select
    {{ sqlbayes._report_columns(model, 'segments', {
        'class_label': 'classes.class_label',
        'row_count': sqlbayes._as_count('classes.row_count', model.sample_weight or model.half_life),
        'prior': 'classes.prior',
    }) }}
from sqlbayes_classes as classes
{{ sqlbayes._own_segments(model, 'classes') }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
