{% set plan, examples = ref('plan'), ref('examples') %}
{% if execute %}
    {% set plan = read_document(plan) %}
{{ sqlbayes.split(examples, plan.label, name='sqlbayes_split', **trial_split(plan, examples)) }}
{% endif %}
