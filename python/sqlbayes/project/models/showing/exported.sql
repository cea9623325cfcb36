{% if execute %}
    {% set exported = sqlbayes.export(model_table(), request().dialect, request().keep) %}
    {% do send('exported', dict(exported, adapter=adapter.type())) %}
{% endif %}
select 1 as done
