{# Two ways to a feature's mutual information with the label. Each gives CTEs ending in <group>_information. #}

{# From counts of each `value` and class `within` one distribution: the sum of p(x, c) ln(p(x, c) / (p(x) p(c))). #}
{% macro _count_information(model, group, within=['feature'], value='category') %}
{% set keys, within = (model.scope + ['feature']) | join(', '), model.scope + within %}
{{ group.cte }}_information as (
    select {{ keys }}, sum(n / grand_total * ln(n / total * grand_total / class_total)) as importance
    from (
        select
            {{ keys }}, n,
            sum(n) over ({{ sqlbayes._partition_by(within + [value]) }}) as total,
            sum(n) over ({{ sqlbayes._partition_by(within + ['class_index']) }}) as class_total,
            sum(n) over ({{ sqlbayes._partition_by(within) }}) as grand_total
        from {{ group.cte }}_points
        where n > 0
    ) as margins
    group by {{ keys }}
),
{% endmacro %}


{#
    As H(class) - E[H(class | x)], where x follows the fitted distributions. The expectation is a sum over 49 places
    per class: `point` gives one, for z from -6 to 6, and `mass` weighs it.
#}
{% macro _integrated_information(model, group, point, mass) %}
{% set keys = (model.scope + ['feature']) | join(', ') %}
{% set own = sqlbayes._formula_of(['points'] + group.coefficients, 'own') %}
{{ group.cte }}_present as (
    select fitted.*, row_count / sum(row_count) {{ sqlbayes._per(model) }} as share
    from {{ group.cte }}_points as fitted
    where row_count > 0 and points is not null
),

{{ group.cte }}_places as (
    select present.*, slot, z, {{ point }} as x
    from {{ group.cte }}_present as present
    cross join (
        select slot, {{ sqlbayes._cast('slot', 'double') }} / 4 as z from ({{ sqlbayes._integers(-24, 24) }}) as slots
    ) as steps
),

{{ group.cte }}_joint as (
    select
        {{ sqlbayes._each('places.#', model.scope + ['feature', 'slot', 'mass', 'share']) | join(', ') }},
        places.class_index as origin,
        ln(own.share) + coalesce({{ group.type.term('places.x', own, {}) }}, 0) as score
    from (select placed.*, {{ mass }} as mass from {{ group.cte }}_places as placed) as places
    inner join {{ group.cte }}_present as own {{ sqlbayes._on('own', 'places', model.scope + ['feature']) }}
    where places.mass > 0
),

{{ group.cte }}_entropies as (
    select
        {{ keys }}, origin, max(share) as share, max(mass) as mass,
        ln(sum(exp(-gap))) + sum(gap * exp(-gap)) / sum(exp(-gap)) as entropy
    from (
        select joint.*, max(score) over (partition by {{ keys }}, origin, slot) - score as gap
        from {{ group.cte }}_joint as joint
    ) as gaps
    where gap < 50
    group by {{ keys }}, origin, slot
),

{{ group.cte }}_information as (
    select {{ keys }}, sum(share * (-ln(share) - entropy)) as importance
    from (
        select {{ keys }}, max(share) as share, sum(mass * entropy) / sum(mass) as entropy
        from {{ group.cte }}_entropies
        group by {{ keys }}, origin
    ) as expected
    group by {{ keys }}
),
{% endmacro %}
