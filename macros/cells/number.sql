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


{# The number that a reason shows. Those that `history` computes are rounded, so that 40.400694444 reads 40.4. #}
{% macro _readable_number(column, feature) %}
    {% set x = sqlbayes._number_of(column.sql, column.family) %}
    {% if not sqlbayes._is_named_as_computed(feature.name) %}
        {% do return(x) %}
    {% endif %}
    {% set hundred, myriad = sqlbayes._doubles([100, 10000]) %}
    {% set rounded -%}
        case
            when abs({{ x }}) between 1 and 1e12 then {{ sqlbayes._nearest_whole(x ~ ' * 100') }} / {{ hundred }}
            when abs({{ x }}) between 1e-3 and 1 then {{ sqlbayes._nearest_whole(x ~ ' * 10000') }} / {{ myriad }}
            else {{ x }}
        end
    {%- endset %}
    {% do return(rounded) %}
{% endmacro %}


{% macro _number_shown(feature) %}
    {% do return(sqlbayes._text_of(sqlbayes._shown_column(feature), 'double')) %}
{% endmacro %}
