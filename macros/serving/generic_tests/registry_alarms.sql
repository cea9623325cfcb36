{# Fails, with its row of `versions`, if a registry's latest candidate was rejected and no pin has come since. #}
{% test candidate_promoted(model) %}
{% if sqlbayes._open_registry('candidate_promoted', model, {}) %}
{{ sqlbayes._versions(model, 'false' if flags.EMPTY else "is_latest and kind = 'rejected'") }}
{% else %}
{{ sqlbayes._unbuilt() }}
{% endif %}
{% endtest %}


{#
    Fails, with its row of `versions`, if the serving version is more than `days` old. If none serves it fails with a
    row of NULLs.
#}
{% test max_model_age(model, days) %}
{% if sqlbayes._open_registry('max_model_age', model, {}) %}
select serving.*
from (select 1 as one) as once
left join ({{ sqlbayes._versions(model, 'is_serving') }}) as serving on true
    {% if flags.EMPTY %}
where false
    {% else %}
where created_at is null or created_at < {{ sqlbayes._started_at(sqlbayes._real('days', days, 0, 100000)) }}
    {% endif %}
{% else %}
{{ sqlbayes._unbuilt() }}
{% endif %}
{% endtest %}
