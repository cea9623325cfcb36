{# Sends, for each table of events: where it is, its columns, and the commonest values of those that are text. #}
{% if execute %}
    {% set asked, survey = request(), [] %}
    {% for events in asked.surveyed %}
        {% set table, texts = find_table(events.table), {} %}
        {% set columns = sqlbayes.describe_table(table) if table else {} %}
        {% for name, column in columns.items() if asked.top_values and column.family == 'text' %}
            {% set found = none if name in events.key else commonest_values(table, name, asked.top_values) %}
            {% do texts.update({name: found} if found else {}) %}
        {% endfor %}
        {% do survey.append({
            'database': table.database, 'schema': table.schema, 'identifier': table.identifier,
            'columns': columns | list, 'texts': texts,
        } if table else none) %}
    {% endfor %}
    {% do send('survey', survey) %}
{% endif %}
select 1 as done
