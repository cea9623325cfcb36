{% if execute %}
    {% if request().published %}
        {% do refuse_to_replace(request().name, 'format_version') %}
        {% do refuse_to_replace(request().published.published_summary, 'sqlbayes_document') %}
    {% endif %}
    {% set plan = plan_columns() %}
    {% for column in plan.columns if column.kind and column.name in request().get('categories', []) %}
        {% do column.update(reason='its type is categorical') %}
    {% endfor %}
{{ keep_document('plan', plan) }}
{% endif %}
