{# Naming and reading the columns of a result. #}

{# A quoted name that, if plain and lower-case, can be selected without quotes on any warehouse. #}
{% macro _output_name(name) %}
    {% do return(sqlbayes._quote(sqlbayes._assumed_spelling(name))) %}
{% endmacro %}


{#
    A select list: the `slices` ({name: column}) of the table `alias`, and then `columns` ({name: expression}). A slice
    whose name is among those gets the prefix segment_.
#}
{% macro _sliced_columns(slices, alias, columns) %}
    {% set items = [] %}
    {% for name, column in slices.items() %}
        {% set shown = 'segment_' ~ name if name | lower in columns else name %}
        {% do items.append(alias ~ '.' ~ column ~ ' as ' ~ sqlbayes._output_name(shown)) %}
    {% endfor %}
    {% do return(sqlbayes._list(items + sqlbayes._aliased(columns), 4)) %}
{% endmacro %}


{# A total of weights, as a whole number unless there are weights. #}
{% macro _as_count(expression, weighted) %}
    {% do return(expression if weighted else sqlbayes._cast(expression, 'integer')) %}
{% endmacro %}


{# `fetch` for a query whose columns are all numbers: floats, or none for NULL. #}
{% macro _numbers_of(query) %}
    {% set records = sqlbayes.fetch(query) %}
    {% for record in records %}
        {% for name, cell in record.items() | list %}
            {% do record.update({name: none if cell is none else cell | float}) %}
        {% endfor %}
    {% endfor %}
    {% do return(records) %}
{% endmacro %}


{#
    The names of a query's columns, after an `opening` WITH clause. dbt 2 names none in an empty result, and dbt 1's
    schema of a query lists the fields of a struct as columns.
#}
{% macro _column_names(query, opening='') %}
    {% set empty = opening ~ sqlbayes._show_newlines('select * from (' ~ query ~ ') as results limit 0') %}
    {% if dbt_version.startswith('1.') %}
        {% do return(run_query(empty).column_names | list) %}
    {% endif %}
    {% do return(adapter.get_column_schema_from_query(empty) | map(attribute='name') | list) %}
{% endmacro %}


{# SQL that stands in for a query that cannot be written yet. It cannot be built, even as a view. #}
{% macro _unbuilt(reason='the model is not built yet; use dbt build') %}
    {% do return('select * from ' ~ sqlbayes._quote('sqlbayes: ' ~ reason)) %}
{% endmacro %}


{# Whether this dbt command runs the SQL that it compiles. #}
{% macro _is_running() %}
    {% do return(execute and flags.WHICH not in ['compile', 'generate', 'parse', 'list', 'ls']) %}
{% endmacro %}
