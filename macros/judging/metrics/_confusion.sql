{# CTEs ending in sqlbayes_confusion: the plan's parts, actual_class, predicted_class, their texts, hit and n. #}
{% macro _confusion(plan) %}
{% set parts = sqlbayes._each('#, ', plan.parts) | join %}
{{ sqlbayes._judged(plan) }}
sqlbayes_confusion as (
    select
        {{ parts }}actual as actual_class, actual_text, class_label as predicted_class, class_text, hit,
        sum(weight) as n
    from sqlbayes_judged
    where is_chosen
    group by {{ parts }}actual, actual_text, class_label, class_text, hit
),
{% endmacro %}
