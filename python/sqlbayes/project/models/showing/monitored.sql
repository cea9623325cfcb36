{% if execute %}
    {% do download(data_table()) %}
{% endif %}
select 1 as done
