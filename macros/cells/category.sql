{# A category's code is its text. It earns the points of that code's row. #}
{% macro _category_type() %}
    {% do return(sqlbayes._cell_type(
        reads='category', is_coded=true, missing_code=sqlbayes._missing_code(), can_pair=true,
        value=sqlbayes._category_value, term=sqlbayes._code_term, is_unseen=sqlbayes._is_new_code,
        code_literal=sqlbayes._literal,
    )) %}
{% endmacro %}


{% macro _category_value(column, feature, dialect) -%}
    {%- set text = sqlbayes._text_of(column.sql, column.family, feature.truth, dialect) -%}
    {%- if feature.missing -%}
        coalesce({{ text }}, '{{ sqlbayes._missing_code() }}')
    {%- else -%}
        {{ text }}
    {%- endif -%}
{%- endmacro %}


{# Under unseen='smooth' there is a `formula`, whose points go to a new code. #}
{% macro _code_term(x, formula, found) -%}
    {%- if formula -%}
        case when {{ x }} is not null then coalesce({{ found.points }}, {{ formula.points }}) end
    {%- else -%}
        {{ found.points }}
    {%- endif -%}
{%- endmacro %}


{% macro _is_new_code(x, match) -%}
    {{ match }} is null and {{ x }} is not null
{%- endmacro %}
