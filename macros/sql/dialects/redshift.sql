{# dbt falls back from Redshift's adapter to PostgreSQL's helpers, so each one that Redshift cannot run is replaced. #}

{% macro redshift__sqlbayes_engine() %}
    {# Redshift's text and bare varchar hold 256 bytes. #}
    {% do return({
        'text': 'varchar(65535)', 'singles': ['real'], 'max_columns': 1000, 'max_name': 127,
        'statement_bytes': 16000000, 'collects_arrays': false, 'names_types': false, 'has_private_tables': true,
    }) %}
{% endmacro %}

{% macro redshift__sqlbayes_literal(text) %}
    {% do return(sqlbayes._backslash_quoted(text, "'")) %}
{% endmacro %}

{% macro redshift__sqlbayes_fail(message) %}
    {# Text cannot be cast to a boolean here. #}
    {% do return('(cast(' ~ message ~ ' as integer) = 0)') %}
{% endmacro %}

{% macro redshift__sqlbayes_hash_integer(text) %}
    {% do return('strtol(left(md5(' ~ text ~ '), 15), 16)') %}
{% endmacro %}

{% macro redshift__sqlbayes_integers(first, last) %}
    {# There is no generate_series, and no VALUES list in a FROM clause. #}
    {% set selects = sqlbayes._each('select # as slot union all', range(first, last)) %}
    {% do return(sqlbayes._fill(selects + ['select ' ~ last ~ ' as slot'])) %}
{% endmacro %}

{% macro redshift__sqlbayes_exact(text) %}
    {% do return('collate(' ~ text ~ ", 'case_sensitive')") %}
{% endmacro %}


{% macro redshift__sqlbayes_is_single(expression) %}
    {% do return(sqlbayes.default__sqlbayes_is_single(expression)) %}
{% endmacro %}


{% macro redshift__sqlbayes_bucket_of(expressions, count) %}
    {% do return(sqlbayes.default__sqlbayes_bucket_of(expressions, count)) %}
{% endmacro %}


{% macro redshift__sqlbayes_byte_order(text) %}
    {% do return(sqlbayes.default__sqlbayes_byte_order(text)) %}
{% endmacro %}

{% macro redshift__sqlbayes_lower(text) %}
    {% do return(sqlbayes.default__sqlbayes_lower(text)) %}
{% endmacro %}

{% macro redshift__sqlbayes_unpivot(relation, carried, columns, rescan) %}
    {% do return(sqlbayes.default__sqlbayes_unpivot(relation, carried, columns, rescan)) %}
{% endmacro %}

{% macro redshift__sqlbayes_is_stored(relation) %}
    {% do return(sqlbayes.default__sqlbayes_is_stored(relation)) %}
{% endmacro %}


{% macro redshift__sqlbayes_boolean_text(truth) %}
    {% do return('case when ' ~ truth ~ " then 'true' when not " ~ truth ~ " then 'false' end") %}
{% endmacro %}


{# No function names a column's type. #}
{% macro redshift__sqlbayes_is_fractional(expression) %}
    {% do return(sqlbayes.default__sqlbayes_is_fractional(expression)) %}
{% endmacro %}

{% macro redshift__sqlbayes_type_of(expression) %}
    {% do sqlbayes._unsupported('find the types of a new batch or of an ephemeral model', 'type_of') %}
{% endmacro %}

{% macro redshift__sqlbayes_replace_all(text, pattern, replacement) %}
    {% do return(sqlbayes.default__sqlbayes_replace_all(text, pattern, replacement)) %}
{% endmacro %}

{% macro redshift__sqlbayes_chance(step) %}
    {% do return('random() * ' ~ step ~ ' < 1') %}
{% endmacro %}


{% macro redshift__sqlbayes_rewrite_table(scratch, table, query) %}
    {# Here TRUNCATE commits the transaction. #}
    {% do sqlbayes.default__sqlbayes_rewrite_table(scratch, table, query) %}
{% endmacro %}

{% macro redshift__sqlbayes_drop_tables(relations) %}
    {% do sqlbayes.postgres__sqlbayes_drop_tables(relations) %}
{% endmacro %}
