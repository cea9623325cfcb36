-- The table is replaced only when everything else has succeeded.
-- depends_on: {{ ref('unseen_sent') }}
{% set results = ref('results') %}
{% if execute %}
    {% do send('row_count', sqlbayes.fetch('select count(*) as n from ' ~ results)[0].n | int) %}
{% endif %}
select * from {{ results }}
