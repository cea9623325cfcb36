{#
    Test statistics, and approximations of -ln(p-value). Those on counts read the two samples' sizes from the columns
    old_size and new_size.
#}

{# For a two-sided z-test. -ln(p) is about z^2 / 2 + 1.5 for z from 3 to 5, which is where the verdict turns. #}
{% macro _normal_neg_log_p(z_squared) -%}
    {{ z_squared }} / 2 + 15e-1
{%- endmacro %}


{# Chernoff's bound on the upper tail of a chi-squared `statistic` with `degrees` of freedom. #}
{% macro _chi_squared_neg_log_p(statistic, degrees) -%}
    case
                when {{ statistic }} > {{ degrees }}
                    then ({{ statistic }} - {{ degrees }} - {{ degrees }} * ln({{ statistic }} / {{ degrees }})) / 2
                else 0
            end
{%- endmacro %}


{#
    The log likelihood ratio (LLR) of the counts `old` and `new` having a proportion each, against one for both. It is
    half the G statistic of their 2 x 2 table, and serves as -ln(p) as it stands, by Chernoff's bound.
#}
{% macro _two_proportion_llr(old, new) -%}
    ({{ sqlbayes._llr_term(old, new) }}
            + {{ sqlbayes._llr_term('old_size - ' ~ old, 'new_size - ' ~ new) }})
{%- endmacro %}


{# One row's part of the LLR of a k x 2 table: observed * ln(observed / expected), for both samples. #}
{% macro _llr_term(old, new) -%}
    {%- set pooled_share -%}
        greatest({{ old }} + {{ new }}, 1e-9) / (old_size + new_size)
    {%- endset -%}
    (({{ old }}) * ln(greatest({{ old }}, 1e-9) / old_size / ({{ pooled_share }}))
            + ({{ new }}) * ln(greatest({{ new }}, 1e-9) / new_size / ({{ pooled_share }})))
{%- endmacro %}
