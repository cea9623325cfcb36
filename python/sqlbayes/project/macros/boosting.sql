{# `boost`, or else a failure from which Python learns the limit that the data is past. #}
{% macro boost_within_limits(model, rows) %}
    {% set refusal = sqlbayes.boost_refusal(model, rows) if execute else none %}
    {% if refusal %}
        {% do send('boost_refusal', refusal) %}
        {% do fail('the data is too large to boost.') %}
    {% endif %}
    {% do return(sqlbayes.boost(model, rows)) %}
{% endmacro %}
