{# Fails if the latest date or time in a column is more than `days` old, or if there is none. #}
{% test max_age(model, column_name, days) %}
{% if execute %}
{% set limit = sqlbayes._epoch_seconds(sqlbayes._started_at(sqlbayes._real('days', days, 0, 100000))) %}
{% set query %}
select latest
from (select max({{ column_name }}) as latest from (select * from {{ model }}) as source) as newest
    {% if flags.EMPTY %}
where false
    {% else %}
where latest is null or {{ sqlbayes._epoch_seconds('latest') }} < {{ limit }}
    {% endif %}
{% endset %}
{% set source = sqlbayes._best_seen(model, 'max_age') %}
{{ sqlbayes._alarm('no ' ~ column_name ~ ' of ' ~ source.name ~ ' is in the last ' ~ days ~ ' days', query, source) }}
{% else %}
{{ sqlbayes._unbuilt() }}
{% endif %}
{% endtest %}
