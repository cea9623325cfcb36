{#
    Returns an expression from 0 to folds - 1 that depends only on the `key` column (or columns) and the seed, and
    is the same on every warehouse. `table` is the alias to qualify the columns with.
#}
{% macro fold(key, folds=5, seed=0, table=none) %}
    {% if not execute %}
        {% do return('0') %}
    {% endif %}
    {% do sqlbayes._refuse_unknown('fold', kwargs, ['folds', 'seed', 'table']) %}
    {% set columns = [] %}
    {% for name in sqlbayes._names('key', key) %}
        {% do columns.append({'sql': (table ~ '.' if table else '') ~ sqlbayes._output_name(name), 'family': 'unknown'}) %}
    {% endfor %}
    {% do return(sqlbayes._show_newlines(sqlbayes._fold_of(columns, folds, seed))) %}
{% endmacro %}


{% macro _fold_of(columns, folds, seed) %}
    {% if not columns %}
        {% do sqlbayes._error('key must name the column, or columns, that identify a row.') %}
    {% endif %}
    {% set texts = [] %}
    {% for column in columns %}
        {% do texts.append('coalesce(' ~ sqlbayes._text_of(column.sql, column.family) ~ ", '')") %}
    {% endfor %}
    {% set hashed = sqlbayes._hash_integer("'" ~ sqlbayes._whole('seed', seed) ~ ":' || " ~ texts | join(" || '|' || ")) %}
    {% do return('cast(mod(' ~ hashed ~ ', ' ~ sqlbayes._whole('folds', folds, 2, 1000000) ~ ') as integer)') %}
{% endmacro %}
