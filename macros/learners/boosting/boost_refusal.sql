{# Why `boost` would refuse this work, as {limit, allowed, needed}. None if it would not, or if no query can be run. #}
{% macro boost_refusal(model, source, sample=1000000) %}
    {% set model = sqlbayes._begin('boost_refusal', model, kwargs, ['sample']) %}
    {% if model is none or not sqlbayes._is_running() %}
        {% do return(none) %}
    {% endif %}
    {% set faded = sqlbayes._faded_source(model, sqlbayes._source(source)) %}
    {% set model = dict(sqlbayes._as_counted(model), priors=none, sample_weight=faded.sample_weight) %}
    {% set sizes = sqlbayes._class_sizes(model, faded.source) %}
    {% do return(sqlbayes._boosting_job(model, sizes, {'sample': sqlbayes._whole('sample', sample, 100)}).refusal) %}
{% endmacro %}
