{# A boosted model's scorecard, which several charts read. #}
{% set outline = ref('outline') %}
{% if execute and read_document(outline).boosted %}
{{ sqlbayes.scorecard(model_table()) }}
{% else %}
select 1 as unused
{% endif %}
