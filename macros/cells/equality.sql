{#
    The one rule of equality: two categories, classes or segments are the same value if these texts have the same
    bytes. A number has one spelling whatever its type (1, 1.0 and 1.00 all give '1'), and NaN and infinities give
    NULL. `truth` is how the model spells true and false, if it does: as 'words' or as 'digits'.
#}
{% macro _text_of(expression, family, truth=none, dialect=none) %}
    {% set text = sqlbayes._plain_text(expression, family, dialect) %}
    {% set spelled = sqlbayes._exact(text, dialect) if family in ['text', 'other', 'unknown'] else text %}
    {% if family == 'unknown' %}
        {% set is_fractional = sqlbayes._is_fractional(expression, dialect) %}
        {% set number = sqlbayes._number_text(expression, sqlbayes._fraction_family(dialect), dialect) %}
        {% set either = 'case when ' ~ is_fractional ~ ' then ' ~ number ~ ' else ' ~ text ~ ' end' %}
        {% set spelled = sqlbayes._exact(either, dialect) %}
    {% elif sqlbayes._may_be_fractional(family) %}
        {% set spelled = sqlbayes._number_text(expression, family, dialect) %}
    {% endif %}
    {% set words, digits = ["'true'", "'false'"], ["'1'", "'0'"] %}
    {% if truth == 'words' and (family == 'unknown' or sqlbayes._is_numeric(family)) %}
        {% do return('coalesce(' ~ sqlbayes._case(spelled, digits, words) ~ ', ' ~ spelled ~ ')') %}
    {% elif truth == 'digits' and family in ['unknown', 'boolean'] %}
        {% do return('coalesce(' ~ sqlbayes._case(spelled, words, digits) ~ ', ' ~ spelled ~ ')') %}
    {% endif %}
    {% do return(spelled) %}
{% endmacro %}


{% macro _number_text(expression, family, dialect=none) -%}
    {%- set text = sqlbayes._cast(expression, 'text', dialect) -%}
    {#- Going through text keeps a 32-bit 0.1 at 0.1, and is a valid cast from any type. -#}
    {%- set number = expression if family == 'double' else sqlbayes._cast(text, 'double', dialect) -%}
    {%- set whole = sqlbayes._cast(sqlbayes._cast(number, 'integer', dialect), 'text', dialect) -%}
    {%- set shortest = sqlbayes._double_text(number, dialect) -%}
    case
    {%- if family in ['fraction', 'unknown'] %}
        {#- A decimal with more than the 15 digits that a double is sure to hold keeps them all. #}
        {%- set trimmed %}regexp_replace({{ text }}, '[.]?0*$', ''){% endset %}
            when {{ text }} like '%.%' and lower({{ text }}) not like '%e%'
                and length(regexp_replace(replace({{ trimmed }}, '.', ''), '^-?0*', '')) > 15
                then {{ trimmed }}
    {%- endif %}
            when abs({{ number }}) < 9e15 then case when {{ number }} = floor({{ number }})
                then {{ whole }} else {{ shortest }} end
            when {{ sqlbayes._is_finite(number, dialect) }} then {{ shortest if family == 'double' else text }}
        end
{%- endmacro %}


{# A user's 'true' or '1', and 'false' or '0', as `truth` spells it. Any other text stays. #}
{% macro _respelled(text, truth) %}
    {% set spellings = {'words': {'1': 'true', '0': 'false'}, 'digits': {'true': '1', 'false': '0'}} %}
    {% do return(spellings.get(truth, {}).get(text, text)) %}
{% endmacro %}


{# How a stored label or segment of this family spells true and false. #}
{% macro _truth_of(family) %}
    {% do return('words' if family == 'boolean' else 'digits' if sqlbayes._is_numeric(family) else none) %}
{% endmacro %}
