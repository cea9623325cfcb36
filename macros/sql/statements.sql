{# Sending a statement of our own, within the warehouse's limit on its size. #}

{% macro _run(statement) %}
    {% do return(run_query(sqlbayes._show_newlines(statement))) %}
{% endmacro %}


{# True if the warehouse takes the `query` with `more` bytes, and the few words that dbt puts around a statement. #}
{% macro _is_short_enough(query, more=0) %}
    {% set limit = sqlbayes._statement_limit() %}
    {% do return(not limit or sqlbayes._bytes_of(query) + more + 2000 <= limit) %}
{% endmacro %}


{# The length of a text in UTF-8. Percent-encoding spells each byte that is not a plain character as %XX. #}
{% macro _bytes_of(text) %}
    {% do return(modules.re.sub('%..', '_', text | urlencode) | length) %}
{% endmacro %}
