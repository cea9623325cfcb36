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
        {% set column = (table ~ '.' if table else '') ~ sqlbayes._output_name(name) %}
        {% do columns.append({'sql': column, 'family': 'unknown'}) %}
    {% endfor %}
    {% do return(sqlbayes._show_newlines(sqlbayes._fold_of(columns, folds, seed))) %}
{% endmacro %}
