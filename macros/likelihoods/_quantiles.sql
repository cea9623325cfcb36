{#
    Exact weighted quantile edges without sorting the rows. For the features with these `indexes` it makes:

    <cte>_digest      the cells, compressed so that they give the same edges and the same counts per bin
    <cte>_quantiles   the edges

    An edge is always an observed value, chosen by rank, and so does not depend on the column's offset or scale.
#}
{% macro _quantile_edges(training, cte, scope, indexes) %}
{% set keys = training.key_columns | join(', ') %}
{% set per_feature = scope | join(', ') %}
{% if training.folds and not sqlbayes._engine().materialized %}
{# Scoring follows in the same query, and this engine would plan the zones again at every use of the model. #}
{{ sqlbayes._number_cells(training, cte ~ '_automatic_cells', indexes) }}
{{ cte }}_digest as (
    select {{ keys }}, slot, x, {{ training.total }} as n
    from {{ cte }}_automatic_cells
    where x is not null
    group by {{ keys }}, slot, x
),
{% else %}
{{ sqlbayes._zoned_digest(training, cte, scope, indexes) }}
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
            select totals.*, case when {{ sqlbayes._is_heavy(per_feature, bins) }} then 1 else 0 end as heavy
            from {{ name }}_totals as totals
        ) as flagged
    ) as weighed
),
{% endmacro %}


{% macro _is_heavy(per_feature, bins) %}
    {% do return('n * ' ~ bins ~ ' / sum(n) over (partition by ' ~ per_feature ~ ') + 1e-9 >= 1') %}
{% endmacro %}
