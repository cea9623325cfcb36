{# An amount is a number of 0 or more, such as a count. It earns points + slope * x, a line. #}
{% macro _amount_type() %}
    {% do return(sqlbayes._cell_type(
        reads='number', is_nonnegative=true, can_vanish=true, coefficients=['slope'], offset_column='slope',
        value=sqlbayes._number_value, term=sqlbayes._amount_term, is_unseen=sqlbayes._is_negative,
        shown=sqlbayes._number_shown, evidence=sqlbayes._amount_evidence,
    )) %}
{% endmacro %}


{# It never overflows or underflows, and a negative amount is skipped. #}
{% macro _amount_term(x, formula, found) -%}
    {{ formula.points }} + case
            when {{ x }} > 1e-100 then case
                when {{ formula.slope }} < {{ sqlbayes._bounds().impossible }} then {{ formula.slope }}
                else least({{ x }}, 1e100) * {{ formula.slope }}
            end
            when {{ x }} >= 0 then 0
        end
{%- endmacro %}


{% macro _is_negative(x, match) -%}
    {{ x }} < 0
{%- endmacro %}


{% macro _amount_evidence(x) -%}
    least({{ x }}, 1e100)
{%- endmacro %}
