{# For the export only. In SQLite a type belongs to a cell, not to its column, and every fraction is a double. #}

{% macro sqlite__sqlbayes_engine() %}
    {% do return({'double': 'real', 'integer': 'integer', 'text': 'text', 'fractions': 'double'}) %}
{% endmacro %}

{% macro sqlite__sqlbayes_is_fractional(expression) %}
    {% do return('typeof(' ~ expression ~ ") = 'real'") %}
{% endmacro %}

{% macro sqlite__sqlbayes_is_text(expression) %}
    {% do return('typeof(' ~ expression ~ ") = 'text'") %}
{% endmacro %}

{% macro sqlite__sqlbayes_exact(text) %}
    {% do return('(' ~ text ~ ' collate binary)') %}
{% endmacro %}

{% macro sqlite__sqlbayes_double_text(number) %}
    {# A cast keeps 15 digits and writes 1.0e-05. Without the flag !, printf stops at 16. #}
    {% set rounded = sqlbayes._each("printf('%#g', " ~ number ~ ')', ['.15', '.16', '!.17']) %}
    {% set read_back = sqlbayes._each('cast(# as real)', rounded[:2]) %}
    {% do return('coalesce(' ~ sqlbayes._case(number, read_back, rounded) ~ ', ' ~ rounded[2] ~ ')') %}
{% endmacro %}
