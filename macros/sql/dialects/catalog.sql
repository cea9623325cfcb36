{# True if the relation is known to be a stored table, which gives every scan of one query the same rows. #}
{% macro _is_stored(relation) %}
    {% do return(adapter.dispatch('sqlbayes_is_stored', 'sqlbayes')(relation)) %}
{% endmacro %}

{% macro default__sqlbayes_is_stored(relation) %}
    {% do return(false) %}
{% endmacro %}


{# dbt's own look-up raises an error for a source whose name is in another case than the catalog's. #}
{% macro _is_base_table(relation) %}
    {% set schema, name = relation.schema, relation.identifier %}
    {% set query %}
        select distinct table_type
        from {{ relation.include(schema=false, identifier=false) }}.information_schema.tables
        where table_schema in ({{ sqlbayes._literals([schema, schema | lower, schema | upper]) | join(', ') }})
            and table_name in ({{ sqlbayes._literals([name, name | lower, name | upper]) | join(', ') }})
    {% endset %}
    {% do return(sqlbayes._run(query).rows | map('first') | list == ['BASE TABLE']) %}
{% endmacro %}

{% macro postgres__sqlbayes_is_stored(relation) %}
    {% do return(sqlbayes._is_base_table(relation)) %}
{% endmacro %}

{% macro snowflake__sqlbayes_is_stored(relation) %}
    {% do return(sqlbayes._is_base_table(relation)) %}
{% endmacro %}

{% macro trino__sqlbayes_is_stored(relation) %}
    {% do return(sqlbayes._is_base_table(relation)) %}
{% endmacro %}

{% macro duckdb__sqlbayes_is_stored(relation) %}
    {% do return(sqlbayes._duckdb_stored_columns(relation) | length > 0) %}
{% endmacro %}

{% macro bigquery__sqlbayes_is_stored(relation) %}
    {% set found = adapter.get_relation(relation.database, relation.schema, relation.identifier) %}
    {% do return(found is not none and found.is_table) %}
{% endmacro %}

{% macro spark__sqlbayes_is_stored(relation) %}
    {% for row in run_query('describe table extended ' ~ relation).rows %}
        {% if row[0] == 'Type' and row[1] in ['MANAGED', 'EXTERNAL'] %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}
