{# For writing and running queries around the other macros. #}

{% macro quote(name) %}
    {% do return(sqlbayes._show_newlines(sqlbayes._quote(name))) %}
{% endmacro %}


{% macro literal(text) %}
    {% do return(sqlbayes._show_newlines(sqlbayes._literal(text))) %}
{% endmacro %}


{# Returns a query's rows as mappings that JSON can hold, by lower-case names. #}
{% macro fetch(query) %}
    {% if not execute %}
        {% do return([]) %}
    {% endif %}
    {% set table, records = sqlbayes._run(query), [] %}
    {% set names = table.column_names | map('lower') | list %}
    {% for row in table.rows %}
        {% set record = {} %}
        {% for cell in row %}
            {% set exact = cell is none or cell is string or cell is boolean or cell is integer %}
            {% set value = cell if exact else (cell | float if cell is number else cell | string) %}
            {% do record.update({names[loop.index0]: value}) %}
        {% endfor %}
        {% do records.append(record) %}
    {% endfor %}
    {% do return(records) %}
{% endmacro %}
