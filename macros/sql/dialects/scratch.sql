{#
    The learners' scratch tables. Where the engine has temporary tables they go with the connection, however a run
    ends. Elsewhere they stand beside the model, and a run that is killed leaves them for the next one to replace.
#}
{% macro _scratch_table(name) %}
    {% set name = sqlbayes._fold_case(name) %}
    {% do return(sqlbayes._quote(name) if sqlbayes._temporary()
        else api.Relation.create(database=this.database, schema=this.schema, identifier=name, type='table').render()) %}
{% endmacro %}


{% macro _drop(tables) %}
    {% for table in tables %}
        {% do run_query('drop table if exists ' ~ table) %}
    {% endfor %}
{% endmacro %}


{% macro _store(table, query) %}
    {% do sqlbayes._drop([table]) %}
    {% do sqlbayes._write('create ' ~ sqlbayes._temporary() ~ 'table ' ~ table ~ ' as\n' ~ query, table) %}
{% endmacro %}


{% macro _append(table, query) %}
    {% do sqlbayes._write('insert into ' ~ table ~ '\n' ~ query, table) %}
{% endmacro %}


{% macro _write(statement, table) %}
    {% do run_query(sqlbayes._show_newlines(statement)) %}
    {% if sqlbayes._engine().analyzes %}
        {% do run_query('analyze ' ~ table) %}
    {% endif %}
{% endmacro %}


{# dbt 2 does not keep one connection for the queries of a model. #}
{% macro _temporary() %}
    {% do return(sqlbayes._engine().temporary if dbt_version.startswith('1.') else '') %}
{% endmacro %}
