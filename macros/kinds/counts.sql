{# The M columns are one multinomial: each adds x ln(p), with p = (its sum + alpha) / (all sums + alpha * M). #}
{% macro _counts() %}
    {% do return(sqlbayes._kind(
        cell='amount', points=sqlbayes._counts_points, shows='category_probabilities',
        information=sqlbayes._counts_information,
    )) %}
{% endmacro %}


{% macro _counts_points(model, group) %}
{% set keys = (model.scope + ['feature', 'class_index']) | join(', ') %}
{% set in_class = 'sum(sum(total)) over (' ~ sqlbayes._partition_by(model.scope + ['class_index']) ~ ')' %}
{% set alpha = sqlbayes._number(model.alpha) %}
{% set probability = sqlbayes._smoothed(model, 'sum(total)', in_class, group.features | length, alpha) %}
{{ group.cte }}_points as (
    select shares.*, {{ sqlbayes._cast(0, 'double') }} as points, {{ sqlbayes._log('probability') }} as slope
    from (
        select
            {{ keys }}, sum(total) as n,
            {{ probability }} as probability
        from {{ sqlbayes._statistics_of(model, group, {'total': 'n * mean'}, ['0']) }} as stored
        group by {{ keys }}
    ) as shares
),
{% endmacro %}


{# Each column's share of the information in one draw from the multinomial. #}
{% macro _counts_information(model, group) %}
    {% do return(sqlbayes._count_information(model, group, within=[], value='feature')) %}
{% endmacro %}
