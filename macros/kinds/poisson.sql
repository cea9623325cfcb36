{# ln P(x | class) = x ln(rate) - rate, with rate = (sum + alpha) / n. The term -ln(x!) is the same for all classes. #}
{% macro _poisson() %}
    {% do return(sqlbayes._kind(
        cell='amount', points=sqlbayes._poisson_points, shows='poisson_rates',
        information=sqlbayes._poisson_information,
    )) %}
{% endmacro %}


{% macro _poisson_points(model, group) %}
{% set rate = 'mean + ' ~ sqlbayes._number(model.alpha) ~ ' / n' %}
{{ sqlbayes._class_moments(model, group) }}
{{ group.cte }}_points as (
    select moments.*, {{ rate }} as rate, -({{ rate }}) as points, {{ sqlbayes._log(rate) }} as slope
    from {{ group.cte }}_moments as moments
),
{% endmacro %}


{# The places are evenly spaced whole numbers around the rate. Few engines have ln(x!), so it is Stirling's series. #}
{% macro _poisson_information(model, group) %}
    {% set minus_log_mass -%}
        ((x + 3.5) * ln(x + 4) - (x + 4) + 1 / (12 * (x + 4)) - 1 / (360 * power(x + 4, 3))
            - ln(x + 1) - ln(x + 2) - ln(x + 3) + rate - x * slope)
    {%- endset %}
    {% set mass -%}
        case when x < 0 then 0 when rate > 1e6 then exp(-z * z / 2) else {{ sqlbayes._odds(minus_log_mass, 60) }} end
    {%- endset %}
    {% set point = 'floor(rate) + 4 * z * greatest(ceil(sqrt(rate) / 4), 1)' %}
    {% do return(sqlbayes._integrated_information(model, group, point, mass)) %}
{% endmacro %}
