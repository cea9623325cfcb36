{# ln P(x | class) = -ln(2 pi variance) / 2 - (x - mean)^2 / (2 variance). #}
{% macro _gaussian() %}
    {% do return(sqlbayes._kind(
        cell='number', points=sqlbayes._gaussian_points, shows='gaussians', information=sqlbayes._gaussian_information,
    )) %}
{% endmacro %}


{% macro _gaussian_points(model, group) %}
{% set variance = 'm2 / n' if model.variance == 'population'
    else 'case when n > 1 + 1e-12 then m2 / (n - 1) else 0 end' %}
{% set spread -%}
    case when variance > 0 then variance when pooled_variance > 0 then greatest(1e-30 * pooled_variance, 1e-300) end
{%- endset %}
{{ sqlbayes._class_moments(model, group) }}
-- A constant feature has no points, and so is skipped. Without var_smoothing, a constant class is a spike.
{{ group.cte }}_points as (
    select
        variances.*, mean as center,
        -5e-1 * ln({{ sqlbayes._number(6.283185307179586) }} * {{ spread }}) as points,
        1 / sqrt(2 * {{ spread }}) as scale
    from (
        select moments.*, {{ variance }} + {{ sqlbayes._number(model.var_smoothing) }} * pooled_variance as variance
        from {{ group.cte }}_moments as moments
    ) as variances
),
{% endmacro %}


{% macro _gaussian_information(model, group) %}
    {% do return(sqlbayes._integrated_information(
        model, group, point='center + z * sqrt(5e-1) / scale', mass='exp(-z * z / 2)',
    )) %}
{% endmacro %}
