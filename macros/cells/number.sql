{# A number earns points - (scale * (x - center))^2, a parabola. #}
{% macro _number_type() %}
    {% do return(sqlbayes._cell_type(
        reads='number', can_vanish=true, coefficients=['center', 'scale'],
        value=sqlbayes._number_value, term=sqlbayes._number_term, shown=sqlbayes._number_shown,
    )) %}
{% endmacro %}


{% macro _number_value(column, feature, dialect) %}
    {% do return(sqlbayes._number_of(column.sql, column.family, dialect)) %}
{% endmacro %}


{% macro _number_term(x, formula, found) -%}
    {{ formula.points }} - {{ sqlbayes._scaled_square(x ~ ' - ' ~ formula.center, formula.scale) }}
{%- endmacro %}


{% macro _number_shown(feature) %}
    {% do return(sqlbayes._text_of(sqlbayes._shown_column(feature), 'double')) %}
{% endmacro %}
