{# Choosing the edges between a feature's bins, from its training values. #}


{#
    A SELECT of the `scope` and `edge`: the exact weighted quantiles of `values` (the scope, x, n and their `whole`).
    An edge is an observed value, chosen by rank, and so does not depend on the column's offset or scale.

    A heavy value holds a bin's worth of the weight, and takes one bin. The others share the bins that are left, and
    `size` is the weight of one of those. 1e-9 keeps rounding in the sums from moving an edge.
#}
{% macro _quantile_edges(values, scope, bins) %}
{% set keys = scope | join(', ') %}
{% set in_order = 'partition by ' ~ keys ~ ' order by x' %}
{% set all = 'over (' ~ in_order ~ ' rows between unbounded preceding and unbounded following)' %}
{% set is_heavy = sqlbayes._fills_a_bin('n', bins) %}
{% set light %}case when {{ is_heavy }} then 0 else n end{% endset %}
    select {{ keys }}, x as edge
    from (
        select
            {{ keys }}, x, n, whole, lag(n) over ({{ in_order }}) as n_before,
            sum({{ light }}) over ({{ in_order }} rows between unbounded preceding and current row) as through,
            nullif(sum({{ light }}) {{ all }}, 0)
                / greatest({{ bins }} - sum(case when {{ is_heavy }} then 1 else 0 end) {{ all }}, 1) as size
        from {{ values }}
    ) as ranked
    -- A value starts a bin if it is enough for one by itself, or if the value before it filled one.
    where n_before is not null and (
        {{ sqlbayes._fills_a_bin('greatest(n, n_before)', bins) }} or n / size + 1e-9 >= 1
        or floor((through - n) / size + 1e-9) > floor((through - n - n_before) / size + 1e-9)
    )
{% endmacro %}


{% macro _fills_a_bin(weight, bins) -%}
    {{ weight }} * {{ bins }} / whole + 1e-9 >= 1
{%- endmacro %}


{#
    A SELECT of the `scope` and `edge` that give each special code a bin: a value that recurs and lies beyond a gap,
    among the ten at either end. The edge above one is half way to the next value, so that a new lowest number is not
    taken for it.
#}
{% macro _special_edges(features, values, scope) %}
{% set keys = scope | join(', ') %}
{% set slots, counts = features | map(attribute='index') | list, features | map(attribute='bins') | list %}
{% set own, in_order = 'partition by ' ~ keys, 'partition by ' ~ keys ~ ' order by x' %}
{% set recurs = 'seen + 1e-9 >= 5' %}
    select {{ keys }}, case when side = 0 then x else x / 2 + above / 2 end as edge
    from (
        select marked.*, lead(is_special) over ({{ in_order }}) as is_next_special
        from (
            select
                gaps.*,
                case when {{ recurs }} and (
                    place <= max(case when ends_low then place end) over ({{ own }})
                    or place >= min(case when starts_high then place end) over ({{ own }})
                ) then 1 else 0 end as is_special
            from (
                select
                    {{ keys }}, x, n, whole, seen, place, above,
                    place <= least(10, size / 2e0) and (
                        (x < 0 and above >= 0 and place <= size / 1e1)
                        or above / 6 - x / 6 >= least(spacing, coalesce(far_above / 4 - above / 4, spacing))
                    ) as ends_low,
                    size - place < least(10, size / 2e0)
                        and x / 6 - below / 6 >= least(spacing, coalesce(below / 4 - far_below / 4, spacing))
                        as starts_high
                from (
                    select
                        {{ keys }}, x, n, whole, seen,
                        row_number() over ({{ in_order }}) as place, count(*) over ({{ own }}) as size,
                        lag(x) over ({{ in_order }}) as below, lag(x, 3) over ({{ in_order }}) as far_below,
                        lead(x) over ({{ in_order }}) as above, lead(x, 3) over ({{ in_order }}) as far_above,
                        -- Halved, as the distances that it is compared with are, so that none overflows.
                        (max(x) over ({{ own }}) / 2 - min(x) over ({{ own }}) / 2)
                            / count(*) over ({{ own }}) as spacing
                    from {{ values }}
                    where slot in ({{ slots | join(', ') }})
                        and slot in (select slot from {{ values }} where {{ recurs }})
                ) as placed
                where place <= 11 or size - place <= 10
            ) as gaps
        ) as marked
    ) as codes
    cross join (select slot as side from ({{ sqlbayes._integers(0, 1) }}) as slots) as sides
    -- A heavy value has its bin already.
    where is_special = 1 and n * {{ sqlbayes._case('slot', slots, counts) }} / whole + 1e-9 < 1
        and ((side = 0 and place > 1) or (side = 1 and is_next_special = 0))
{% endmacro %}
