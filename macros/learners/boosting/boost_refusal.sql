{# Why `boost` would refuse this work, as {limit, allowed, needed}. None if it would not, or if no query can be run. #}
{% macro boost_refusal(model, source, sample=1000000) %}
    {% set model = sqlbayes._begin('boost_refusal', model, kwargs, ['sample']) %}
    {% if model is none or not sqlbayes._is_running() %}
        {% do return(none) %}
    {% endif %}
    {% set sample = sqlbayes._whole('sample', sample, 100) %}
    {% set model, source = sqlbayes._plain_model_and_source(model, source) %}
    {% do return(sqlbayes._boosting_size(model, sqlbayes._class_sizes(model, source), sample).refusal) %}
{% endmacro %}
