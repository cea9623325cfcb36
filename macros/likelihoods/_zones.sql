{#
    <cte>_digest. Numbers are counted in fine zones, whose zone_id never falls as x rises. Only the few `contested`
    zones that a quantile falls in are read again, value by value; any other stands as its smallest value. The zones
    affect speed alone.
#}
{% macro _zoned_digest(training, cte, scope, indexes) %}
{% set keys = training.key_columns | join(', ') %}
{% set per_feature = scope | join(', ') %}
{% set zone_keys = scope + ['zone_id'] %}
{% set splits = sqlbayes._engine().cheap_scans %}
{% set apart = splits and sqlbayes._engine().materialized and indexes | length <= 32 %}
{# Each relation of zoned cells, with its slot. A constant is kept out of groupings and joins, which it would slow. #}
{% set zoned = zip(sqlbayes._each(cte ~ '_zoned_#', indexes), indexes) | list if apart else [(cte ~ '_zoned', 'cells.slot')] %}
-- Exact quantiles without a sort: count each number in fine zones, then reread only the zones that hold an edge.
{{ (sqlbayes._zoned_apart if apart else sqlbayes._zoned_together)(training, cte, indexes) }}

{{ cte }}_zone_counts as (
    {% for relation, slot in zoned %}
    select {{ keys }}, {{ slot }} as slot, zone_id, min(x) as low, max(x) as high, {{ training.total }} as n
    from {{ relation }} as cells
    group by {{ keys }}, {{ '' if apart else slot ~ ', ' }}zone_id
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

{{ cte }}_{{ 'whole_zones' if splits else 'zone_totals' }} as (
    select {{ zone_keys | join(', ') }}, min(low) as x, max(high) as high, sum(n) as n
    from {{ cte }}_zone_counts
    where low is not null
    group by {{ zone_keys | join(', ') }}
),
{% if splits %}
{{ sqlbayes._split_zones(training, cte, scope, zoned) }}
{% endif %}
{{ sqlbayes._bin_shares(cte ~ '_zone', per_feature, training.bins) }}

{% if not splits %}
-- A heavy zone with several values may hide a heavy value, and then no quantile of that feature can be placed yet.
{% endif %}
{{ cte }}_zones as (
    select
        {{ zone_keys | join(', ') }}, x,
        x < high and (
            floor(through + 1e-9) > floor(through - own + 1e-9)
            {% if not splits %}
            or max(case when x < high then heavy else 0 end) over (partition by {{ per_feature }}) = 1
            {% endif %}
        ) as is_contested
    from {{ cte }}_zone_shares
),

{{ cte }}_contested as (
    select {{ zone_keys | join(', ') }} from {{ cte }}_zones where is_contested
),

{{ cte }}_digest as (
    select {{ sqlbayes._each('cells.#', training.key_columns) | join(', ') }}, zones.slot, zones.x, cells.n
    from {{ cte }}_zone_counts as cells
    inner join {{ cte }}_zones as zones {{ sqlbayes._on('zones', 'cells', zone_keys) }}
    where not zones.is_contested
    union all
    {% if splits %}
    select * from {{ cte }}_split_cells
    union all
    {% endif %}
    {{ sqlbayes._reread(training, zoned, cte ~ '_contested') | trim }}
),
{% endmacro %}


{#
    <cte>_zoned: the cells of all features, each feature's range cut into 65,536 zones. The fourth root spreads skewed
    data, and halving keeps the difference from overflowing. The sign gives 0, the commonest heavy value, a zone to itself.
#}
{% macro _zoned_together(training, cte, indexes) %}
{{ sqlbayes._number_cells(training, cte ~ '_automatic_cells', indexes) }}
{{ cte }}_ranges as (
    select
        slot, min(x) * 5e-1 as half_minimum,
        coalesce(65536 / nullif(sqrt(sqrt(max(x) * 5e-1 - min(x) * 5e-1)), 0), 0) as stretch
    from {{ cte }}_automatic_cells
    group by slot
),

{{ cte }}_zoned as {{ sqlbayes._engine().inlined }}(
    select {{ sqlbayes._broadcast(['ranges']) }}
        cells.*, cast(sqrt(sqrt(x * 5e-1 - half_minimum)) * stretch as integer) + cast(sign(x) as integer) as zone_id
    from {{ cte }}_automatic_cells as cells
    inner join {{ cte }}_ranges as ranges on ranges.slot = cells.slot
),
{% endmacro %}


{#
    <cte>_zoned_<index>, a scan for each feature. A zone is the distance from an origin, rounded to 10 significant bits
    by Veltkamp's splitting: d (2^43 + 1) - (d (2^43 + 1) - d). The factor 1e-14 keeps that from overflowing.

    Any origin is right, so it comes from the first rows, and must be found only once. The quickest is 0 or, for
    numbers far from it, the near end of their bulk.
#}
{% macro _zoned_apart(training, cte, indexes) %}
{% set engine = sqlbayes._engine() %}
{% set carried = training.cell_columns | join(', ') %}
{% set splitter = sqlbayes._number(2 ** 43 + 1) %}
{% set quantile = 'percentile_disc(#) within group (order by x)' %}
-- A zone is the distance from an origin, rounded to 10 significant bits.
{% for index in indexes %}
{{ cte }}_origin_{{ index }} as {{ engine.materialized }}(
    select greatest({{ quantile.replace('#', '0.02') }},
        least({{ quantile.replace('#', '0.98') }}, 0)) * 1e-14 as origin
    from (
        select distinct x
        from (select value_{{ index }} as x from sqlbayes_examples where value_{{ index }} is not null limit 2000) as first_rows
    ) as first_values
),

{{ cte }}_zoned_{{ index }} as {{ engine.inlined }}(
    select {{ carried }}, x, d * {{ splitter }} - (d * {{ splitter }} - d) as zone_id
    from (
        select {{ carried }}, value_{{ index }} as x, value_{{ index }} * 1e-14 - origin as d
        from sqlbayes_examples
        cross join {{ cte }}_origin_{{ index }}
    ) as distances
),
{% endfor %}
{% endmacro %}


{#
    <cte>_zone_totals: <cte>_whole_zones, but with each value of a heavy zone as a zone of its own, which has no
    zone_id. <cte>_split_cells has those values' counts. Without this pass, a value that is common among close
    neighbours, such as a cap, has its whole feature sorted.
#}
{% macro _split_zones(training, cte, scope, zoned) %}
{% set per_feature = scope | join(', ') %}
-- A heavy zone with several values is taken apart first. Most features have none, and are not read for this.
{{ cte }}_weighed_zones as (
    select *, x < high and {{ sqlbayes._is_heavy(per_feature, training.bins) }} as is_split
    from {{ cte }}_whole_zones
),

{{ cte }}_split as (
    select {{ per_feature }}, zone_id from {{ cte }}_weighed_zones where is_split
),

{{ cte }}_split_cells as (
    {{ sqlbayes._reread(training, zoned, cte ~ '_split') | trim }}
),

{{ cte }}_zone_totals as (
    select {{ per_feature }}, zone_id, x, high, n from {{ cte }}_weighed_zones where not is_split
    union all
    select {{ per_feature }}, null, x, x, sum(n) from {{ cte }}_split_cells group by {{ per_feature }}, x
),
{% endmacro %}


{# A SELECT of the key columns, slot, x and n: the cells of the `zoned` relations that lie in the `chosen` zones. #}
{% macro _reread(training, zoned, chosen) %}
{% set keys = (sqlbayes._each('cells.#', training.key_columns) + ['chosen.slot', 'cells.x']) | join(', ') %}
{% set matched = sqlbayes._on('chosen', 'cells', (['fold'] if training.folds else []) + ['zone_id']) %}
    {% for relation, slot in zoned %}
    select {{ sqlbayes._broadcast(['chosen']) }}
        {{ keys }}, {{ training.total }} as n
    from {{ relation }} as cells
    inner join {{ chosen }} as chosen {{ matched }} and chosen.slot = {{ slot }}
    group by {{ keys }}
    {{ 'union all' if not loop.last }}
    {% endfor %}
{% endmacro %}
