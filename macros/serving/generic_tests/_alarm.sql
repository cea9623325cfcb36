{#
    The query of a test, whose failing rows are also logged, since dbt only counts them. Each row is a line that starts
    with the `subject`. `source` is the table that the query reads, if it is the user's. A query that finds no row
    here is not run a second time.
#}
{% macro _alarm(subject, query, source=none, columns=none) %}
    {% if not sqlbayes._is_running() or flags.EMPTY %}
        {% do return(query) %}
    {% endif %}
    {% set opening = source.opening if source else '' %}
    {% set rows = sqlbayes.fetch(opening ~ 'select * from (\n' ~ query ~ '\n) as failures limit 21') %}
    {% for row in rows[:20] %}
        {% set figures = [] %}
        {% for name, value in row.items() if value is not none and (columns is none or name in columns) %}
            {% set shown = value | round(4) if value is float else value %}
            {% do figures.append(name ~ ' = ' ~ (shown | int if shown is float and shown % 1 == 0 else shown)) %}
        {% endfor %}
        {% do log('sqlbayes: ' ~ subject ~ ': ' ~ (figures | join(', ') or 'there is nothing to measure'), info=true) %}
    {% endfor %}
    {% do log('sqlbayes: ' ~ subject ~ ': and more', info=true) if rows | length > 20 %}
    {% if rows %}
        {% do return(query) %}
    {% endif %}
    {% do return('-- This found no row while dbt compiled it.\nselect * from (\n' ~ query ~ '\n) as passed limit 0') %}
{% endmacro %}
