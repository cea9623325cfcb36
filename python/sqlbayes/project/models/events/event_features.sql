{% set examples = ref('event_examples') %}
{{ asked_history(examples, request().history.time) if execute }}
