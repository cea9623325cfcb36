{# Cutting numbers into bins. A bin is the count of its feature's edges at or below the number. #}

{% macro _bin_type() %}
    {% do return(sqlbayes._cell_type(
        reads='number', is_coded=true, is_binned=true, has_integer_code=true, missing_code=-1, can_pair=true,
        value=sqlbayes._bin_value, term=sqlbayes._code_term, is_unseen=sqlbayes._is_new_code,
        code_literal=sqlbayes._integer_literal,
    )) %}
{% endmacro %}


{% macro _bin_value(column, feature, dialect) %}
    {% do return(sqlbayes._edge_number_of(column.sql, column.family, dialect=dialect)) %}
{% endmacro %}


{% macro _integer_literal(code) %}
    {% do return(code | int | string) %}
{% endmacro %}


{#
    CTEs ending in `name`: the rows of `relation` with the bin of each of `features`. `edges` is a relation of
    (feature, value), which has a `fold` too if the rows have.
#}
{% macro _binned_rows(name, relation, features, edges, by_fold=false) %}
{% set fold = ['fold'] if by_fold else [] %}
{# An index is long, and a join would copy it to every row. #}
{% set search = sqlbayes._bin_search(features, edges, indexed=not by_fold) %}
{{ name }}_edges as (
    select
        {{ sqlbayes._list(fold + search.lists) }}
    from {{ search.source }}
    {{ sqlbayes._group_by(fold) }}
),

{{ name }} as {{ sqlbayes._inlined() }}(
    select {{ sqlbayes._broadcast(['edges']) }}
        {{ sqlbayes._list(['cells.*'] + search.bins) }}
    from {{ relation }} as cells
    {{ 'left' if by_fold else 'cross' }} join {{ name }}_edges as edges{{ ' on edges.fold = cells.fold' if by_fold }}
    {{ sqlbayes._fence() }}
),
{% endmacro %}


{# The relation of a model table's edges. Every batch repeats them. #}
{% macro _stored_edges(table, by_fold=false) %}
    {% do return('(select distinct ' ~ ('fold, ' if by_fold else '') ~ 'feature, value from ' ~ table ~ " as stored where kind = 'edge') as stored") %}
{% endmacro %}


{# The CTE `name`: feature, category, bin_lower and bin_upper for every bin of a feature that has edges, and its `fold`. #}
{% macro _bin_bounds(model, name, group) %}
{% set fold = 'fold, ' if model.folded else '' %}
{% set in_order = 'over (partition by ' ~ fold ~ 'feature order by value)' %}
{{ name }} as (
    select
        {{ fold }}feature, place - slot as category,
        case when slot = 0 then value end as bin_lower,
        case when slot = 0 then next_value else value end as bin_upper
    from (
        select stored.*, row_number() {{ in_order }} as place, lead(value) {{ in_order }} as next_value
        from {{ sqlbayes._stored_edges('sqlbayes_model', model.folded) }}
        where feature in ({{ group.features | map(attribute='literal') | join(', ') }})
    ) as edges
    inner join ({{ sqlbayes._integers(0, 1) }}) as slots on slot = 0 or place = 1
),
{% endmacro %}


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
{% set heavy = '# * ' ~ bins ~ ' / whole + 1e-9 >= 1' %}
{% set light = 'case when ' ~ heavy.replace('#', 'n') ~ ' then 0 else n end' %}
    select {{ keys }}, x as edge
    from (
        select
            {{ keys }}, x, n, whole, lag(n) over ({{ in_order }}) as n_before,
            sum({{ light }}) over ({{ in_order }} rows between unbounded preceding and current row) as through,
            nullif(sum({{ light }}) {{ all }}, 0)
                / greatest({{ bins }} - sum(case when {{ heavy.replace('#', 'n') }} then 1 else 0 end) {{ all }}, 1) as size
        from {{ values }}
    ) as ranked
    -- A value starts a bin if it is enough for one by itself, or if the value before it filled one.
    where n_before is not null and (
        {{ heavy.replace('#', 'greatest(n, n_before)') }} or n / size + 1e-9 >= 1
        or floor((through - n) / size + 1e-9) > floor((through - n - n_before) / size + 1e-9)
    )
{% endmacro %}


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
