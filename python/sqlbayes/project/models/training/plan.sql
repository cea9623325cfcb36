{% if execute %}
    {% if request().published %}
        {% do refuse_to_replace(request().name, 'format_version') %}
        {% do refuse_to_replace(request().published.published_summary, 'sqlbayes_document') %}
    {% endif %}
{{ keep_document('plan', plan_columns()) }}
{% endif %}
