{# Two ways to a feature's mutual information with the label. Each gives CTEs ending in <group>_information. #}

{# Mutual information from the raw counts: the sum of p(x, c) ln(p(x, c) / (p(x) p(c))). #}
{% macro _count_information(model, group, within='segment, feature') %}
{{ group.cte }}_margins as (
    select
        segment, feature, n, total,
        sum(n) over (partition by {{ within }}, class_index) as class_total,
        sum(n) over (partition by {{ within }}) as grand_total
    from {{ group.cte }}_grid
),

{{ group.cte }}_information as (
    select segment, feature, sum(n / grand_total * ln(n / total * grand_total / class_total)) as importance
    from {{ group.cte }}_margins
    where n > 0
    group by segment, feature
),
{% endmacro %}


{#
    Mutual information as H(class) - E[H(class | x)], where x follows the fitted distributions. The expectation is
    a sum over 49 points per class: `point` places one, for z from -6 to 6, and `mass` weighs it.
#}
{% macro _integrated_information(model, group, point, mass) %}
{% set own = {} %}
{% for name in group.likelihood.columns(model, group).by_feature %}
    {% do own.update({name: 'own.' ~ name}) %}
{% endfor %}
{% set at_point = 'over (partition by segment, feature, origin, slot)' %}
{{ group.cte }}_present as (
    select fitted.*, row_count / sum(row_count) over (partition by segment, feature) as share
    from {{ group.cte }}_by_feature as fitted
    where row_count > 0
),

{{ group.cte }}_points as (
    select present.*, slot, z, {{ point }} as x
    from {{ group.cte }}_present as present
    cross join (select slot, {{ sqlbayes._cast('slot', 'double') }} / 4 as z from ({{ sqlbayes._integers(-24, 24) }}) as slots) as steps
),

{{ group.cte }}_joint as (
    select
        points.segment, points.feature, points.class_index as origin, points.slot, points.mass, points.share,
        ln(own.share) + coalesce({{ group.likelihood.term(group, 'points.x', own, {}) }}, 0) as score
    from (select placed.*, {{ mass }} as mass from {{ group.cte }}_points as placed) as points
    inner join {{ group.cte }}_present as own {{ sqlbayes._on('own', 'points', ['segment', 'feature']) }}
    where points.mass > 0
),

{{ group.cte }}_entropies as (
    select
        segment, feature, origin, max(share) as share, max(mass) as mass,
        ln(sum(exp(-gap))) + sum(gap * exp(-gap)) / sum(exp(-gap)) as entropy
    from (select joint.*, max(score) {{ at_point }} - score as gap from {{ group.cte }}_joint as joint) as gaps
    where gap < 50
    group by segment, feature, origin, slot
),

{{ group.cte }}_information as (
    select segment, feature, sum(share * (-ln(share) - entropy)) as importance
    from (
        select segment, feature, max(share) as share, sum(mass * entropy) / sum(mass) as entropy
        from {{ group.cte }}_entropies
        group by segment, feature, origin
    ) as expected
    group by segment, feature
),
{% endmacro %}
