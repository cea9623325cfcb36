{#
    Exact weighted quantile edges without sorting the rows. From <cte>_automatic_cells (slot, x) it makes:

    <cte>_digest      the cells, compressed so that they give the same edges and the same counts per bin
    <cte>_quantiles   the edges

    An edge is always an observed value, chosen by rank, and so does not depend on the column's offset or scale.
#}
{% macro _quantile_edges(training, cte, scope) %}
{% set keys = training.key_columns | join(', ') %}
{% set per_feature = scope | join(', ') %}
{% if training.folds and not sqlbayes._engine().materialized %}
{# Scoring follows in the same query, and this engine would plan the zones again at every use of the model. #}
{{ cte }}_digest as (
    select {{ keys }}, slot, x, {{ training.total }} as n
    from {{ cte }}_automatic_cells
    where x is not null
    group by {{ keys }}, slot, x
),
{% else %}
{{ sqlbayes._zoned_digest(training, cte, scope) }}
{% endif %}

{{ cte }}_value_totals as (
    select {{ per_feature }}, x, sum(n) as n from {{ cte }}_digest group by {{ per_feature }}, x
),
{{ sqlbayes._bin_shares(cte ~ '_value', per_feature, training.bins) }}

-- A value starts a bin if it is enough for one by itself, or if the value before it filled one.
{{ cte }}_quantiles as (
    select {{ per_feature }}, x as edge
    from (
        select
            {{ per_feature }}, x, own, heavy,
            lag(heavy + floor(through + 1e-9) - floor(through - own + 1e-9))
                over (partition by {{ per_feature }} order by x) as filled_before
        from {{ cte }}_value_shares
    ) as steps
    where filled_before is not null and (filled_before > 0 or heavy = 1 or own + 1e-9 >= 1)
),
{% endmacro %}


{#
    <cte>_digest. Each feature's range is cut into 65,536 zones, which are counted. Only the few `contested` zones
    that a quantile falls in are read again, value by value; any other stands as its smallest value. The zones
    affect speed alone.
#}
{% macro _zoned_digest(training, cte, scope) %}
{% set keys = training.key_columns | join(', ') %}
{% set qualified_keys = sqlbayes._each('cells.#', training.key_columns) | join(', ') %}
{% set per_feature = scope | join(', ') %}
{% set zone_keys = scope[:-1] + ['zone_id'] %}
-- Exact quantiles without a sort: count each number in fine zones, then reread only the zones that hold an edge.
{{ cte }}_ranges as (
    select
        {{ per_feature }}, min(x) * 5e-1 as half_minimum, slot * 100000 + 1 as first_zone,
        coalesce(65536 / nullif(sqrt(sqrt(max(x) * 5e-1 - min(x) * 5e-1)), 0), 0) as stretch
    from {{ cte }}_automatic_cells
    group by {{ per_feature }}
),

{#
    The fourth root spreads skewed data over the zones, and halving keeps the difference from overflowing. The sign
    gives 0, the commonest heavy value, a zone to itself.
#}
{{ cte }}_zoned as {{ sqlbayes._engine().inlined }}(
    select {{ sqlbayes._broadcast(['ranges']) }}
        cells.*,
        first_zone + cast(sqrt(sqrt(x * 5e-1 - half_minimum)) * stretch as integer) + cast(sign(x) as integer) as zone_id
    from {{ cte }}_automatic_cells as cells
    inner join {{ cte }}_ranges as ranges {{ sqlbayes._on('ranges', 'cells', scope) }}
),

{{ cte }}_zone_counts as (
    select {{ keys }}, zone_id, min(x) as low, max(x) as high, {{ training.total }} as n
    from {{ cte }}_zoned
    group by {{ keys }}, zone_id
    having min(x) is not null
),

{{ cte }}_zone_totals as (
    select
        {{ zone_keys | join(', ') }}, cast(floor(zone_id / 1e5) as integer) as slot,
        min(low) as x, max(high) as high, sum(n) as n
    from {{ cte }}_zone_counts
    group by {{ zone_keys | join(', ') }}
),
{{ sqlbayes._bin_shares(cte ~ '_zone', per_feature, training.bins) }}

-- A heavy zone with several values may hide a heavy value, and then no quantile of that feature can be placed yet.
{{ cte }}_zones as (
    select
        {{ zone_keys | join(', ') }}, slot, x,
        x < high and (
            floor(through + 1e-9) > floor(through - own + 1e-9)
            or max(case when x < high then heavy else 0 end) over (partition by {{ per_feature }}) = 1
        ) as is_contested
    from {{ cte }}_zone_shares
),

{{ cte }}_digest as (
    select {{ qualified_keys }}, zones.slot, zones.x, cells.n
    from {{ cte }}_zone_counts as cells
    inner join {{ cte }}_zones as zones {{ sqlbayes._on('zones', 'cells', zone_keys) }}
    where not zones.is_contested
    union all
    select {{ sqlbayes._broadcast(['contested']) }}
        {{ qualified_keys }}, cells.slot, cells.x, {{ training.total }} as n
    from {{ cte }}_zoned as cells
    inner join (select {{ zone_keys | join(', ') }} from {{ cte }}_zones where is_contested) as contested
        {{ sqlbayes._on('contested', 'cells', zone_keys) }}
    group by {{ qualified_keys }}, cells.slot, cells.x
),
{% endmacro %}


{#
    <name>_shares from <name>_totals (x, n). A `heavy` value holds a bin's worth of the weight and takes one bin. The
    others share the bins that are left: in units of those, `own` is a value's weight and `through` the running total.
    Callers add 1e-9 before rounding down, so that rounding in the sums cannot move an edge.
#}
{% macro _bin_shares(name, per_feature, bins) %}
{% set whole = 'over (partition by ' ~ per_feature ~ ')' %}
{% set running = 'over (partition by ' ~ per_feature ~ ' order by x rows between unbounded preceding and current row)' %}
{% set light = 'n * (1 - heavy)' %}
-- A heavy value takes a bin to itself. The weights of the others, own and through, are in units of the bins left.
{{ name }}_shares as (
    select
        weighed.*,
        {{ light }} * per_unit as own,
        per_unit * sum({{ light }})
            {{ running }} as through
    from (
        select
            flagged.*,
            coalesce(greatest({{ bins }} - sum(heavy) {{ whole }}, 1)
                / nullif(sum({{ light }}) {{ whole }}, 0), 0) as per_unit
        from (
            select totals.*, case when n * {{ bins }} / sum(n) {{ whole }} + 1e-9 >= 1 then 1 else 0 end as heavy
            from {{ name }}_totals as totals
        ) as flagged
    ) as weighed
),
{% endmacro %}
