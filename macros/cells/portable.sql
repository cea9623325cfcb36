{# Cells as texts that every engine spells alike, so that a hash of them draws the same rows everywhere. #}


{# A finite double as text that every engine spells alike, to be hashed. Engines print fractions differently. #}
{% macro _portable_text(x) %}
    {% set whole -%}
        case when abs({{ x }}) >= 9e15 or {{ x }} <> floor(least(greatest({{ x }}, -9e15), 9e15))
            then sign({{ x }}) * floor((ln(abs({{ x }})) + 800) * 1e8) else {{ x }} end
    {%- endset %}
    {% do return(sqlbayes._cast(sqlbayes._cast(whole, 'integer'), 'text')) %}
{% endmacro %}


{# A column's cell as text that depends neither on the engine nor on the connection's time zone. #}
{% macro _portable_cell(column) %}
    {% if sqlbayes._is_moment(column) %}
        {% do return(sqlbayes._portable_text('floor(' ~ sqlbayes._epoch_seconds(column.sql) ~ ')')) %}
    {% elif sqlbayes._other_sort(column.type or '') == 'list' %}
        {% do return(sqlbayes._tag_text(column.sql, none)) %}
    {% endif %}
    {% do return(sqlbayes._text_of(column.sql, column.family)) %}
{% endmacro %}
