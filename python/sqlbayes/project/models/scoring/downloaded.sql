{% set results = ref('results') %}
{% if execute %}
    {% do download(results) %}
{% endif %}
select 1 as done
