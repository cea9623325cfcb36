{# Fails, with its row of `versions`, if a registry's latest candidate was rejected and no pin has come since. #}
{% test candidate_promoted(model) %}
{% if sqlbayes._open_registry('candidate_promoted', model, {}) %}
{% set query = sqlbayes._versions(model, 'false' if flags.EMPTY else "is_latest and kind = 'rejected'") %}
{{ sqlbayes._alarm(model.identifier ~ ' rejected its latest candidate', query, columns=['version', 'reason']) }}
{% else %}
{{ sqlbayes._unbuilt() }}
{% endif %}
{% endtest %}


{#
    Fails, with its row of `versions`, if the serving version was promoted or pinned more than `days` ago. If none
    serves it fails with a row of NULLs.
#}
{% test max_model_age(model, days) %}
{% if sqlbayes._open_registry('max_model_age', model, {}) %}
{% set query %}
select serving.*
from (
    select max(created_at) as serving_since
    from {{ sqlbayes._records(sqlbayes._model_table(model)) }} as records
    where kind <> 'rejected'
) as latest
left join ({{ sqlbayes._versions(model, 'is_serving') }}) as serving on true
    {% if flags.EMPTY %}
where false
    {% else %}
where created_at is null or serving_since < {{ sqlbayes._started_at(sqlbayes._real('days', days, 0, 100000)) }}
    {% endif %}
{% endset %}
{% set subject = model.identifier ~ ' has promoted nothing for ' ~ days ~ ' days' %}
{{ sqlbayes._alarm(subject, query, columns=['version', 'created_at']) }}
{% else %}
{{ sqlbayes._unbuilt() }}
{% endif %}
{% endtest %}
