{% if execute %}
    {% set asked = request() %}
    {% if asked.published %}
        {% do refuse_to_replace(asked.published.published_override, 'format_version') %}
        {% do refuse_to_replace(asked.published.published_override_summary, 'sqlbayes_document') %}
    {% endif %}
{{ sqlbayes.override(model_table(), asked.positive_class, asked.rules) }}
{% endif %}
