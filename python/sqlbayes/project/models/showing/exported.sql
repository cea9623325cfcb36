{% if execute %}
    {% set asked = request() %}
    {% set exported = sqlbayes.export(model_table(), asked.dialect, asked.keep, asked.positive_class, asked.scale) %}
    {% do send('exported', dict(exported, adapter=adapter.type())) %}
{% endif %}
select 1 as done
