{#
    A Gaussian kernel density for each class, with Silverman's bandwidth: its standard deviation times (3n / 4)^(-1/5).
    Rows are counted on a fine grid, so batches add up, and each stands at the middle of its bin.
#}
{% macro _kernel() %}
    {% do return(sqlbayes._kind(
        cell='bin', points=sqlbayes._kernel_points, edges=sqlbayes._kernel_edges, fineness=20, fold_coarsening=8,
    )) %}
{% endmacro %}


{# Quantiles where values are dense, even steps to half their range beyond them, and both ends of the widest gaps. #}
{% macro _kernel_edges(features, values, scope) %}
{% set keys = scope | join(', ') %}
{{ sqlbayes._quantile_edges(values, scope, 256) }}
    union distinct
    select {{ keys }}, low + (high / 192 - low / 192) * (step - 96)
    from (
        select {{ keys }}, min(x) as low, max(x) as high from {{ values }} where abs(x) < 1e150 group by {{ keys }}
    ) as ranges
    cross join (select slot as step from ({{ sqlbayes._integers(0, 384) }}) as slots) as steps
    union distinct
    select {{ keys }}, case when side = 0 then below + abs(below) / 1e12 + gap / 1e15 else x end
    from (
        select
            gaps.*, x / 2 - below / 2 as gap,
            row_number() over (partition by {{ keys }} order by x / 2 - below / 2 desc, x) as place
        from (
            select {{ keys }}, x, lag(x) over (partition by {{ keys }} order by x) as below from {{ values }}
        ) as gaps
        where below is not null
    ) as widest
    cross join (select slot as side from ({{ sqlbayes._integers(0, 1) }}) as slots) as sides
    where place <= 32
{% endmacro %}


{% macro _kernel_points(model, group) %}
{% set keys, fold = (model.scope + ['feature']) | join(', '), ['fold'] if model.folded else [] %}
{% set per_class, per_bin = sqlbayes._per(model, 'class_index'), sqlbayes._per(model, 'category') %}
{% set z_squared = sqlbayes._scaled_square('cells.x - kernels.x', '(1 / width)') %}
{% set root_of_two_pi = '2.5066282746310002e0' %}
{{ sqlbayes._bin_bounds(model, group.cte ~ '_grid', group) }}
{{ group.cte }}_cells as (
    select
        {{ sqlbayes._each('classes.#', model.scope + ['class_index']) | join(', ') }},
        grid.feature, grid.category, coalesce(counted.n, 0) as n,
        bin_upper / 2 - bin_lower / 2 as reach,
        least(greatest(coalesce(bin_lower / 2 + bin_upper / 2, bin_lower, bin_upper), -1e150), 1e150) as x
    from {{ group.cte }}_grid as grid
    inner join sqlbayes_classes as classes {{ sqlbayes._on('classes', 'grid', fold) }}
    left join (
        select {{ keys }}, {{ sqlbayes._category_of(group, group.filter) }} as category, class_index, sum(n) as n
        from sqlbayes_model where {{ group.filter }} group by {{ range(1, model.scope | length + 4) | join(', ') }}
    ) as counted {{ sqlbayes._on('counted', 'classes', model.scope + ['class_index']) }}
        and counted.feature = grid.feature and counted.category = grid.category
),

-- A kernel is never narrower than its bin.
{{ group.cte }}_kernels as (
    select {{ keys }}, class_index, x, n, size, greatest(
        sqrt(sum(n * (x - mean) * (x - mean)) {{ per_class }} / case when size > 2 then size - 1 else size / 2 end)
            * power(75e-2 * size, -2e-1),
        coalesce(2 * reach, 0), 1e-150
    ) as width
    from (
        select cells.*, sum(n) {{ per_class }} as size, sum(n * x) {{ per_class }} / sum(n) {{ per_class }} as mean
        from {{ group.cte }}_cells as cells
        where n > 0
    ) as used
),

{{ group.cte }}_densities as (
    select
        {{ sqlbayes._each('cells.#', model.scope + ['feature', 'category', 'class_index']) | join(', ') }},
        max(size) as size, max(reach) as reach,
        sum(case when abs(cells.x - kernels.x) < 8 * width and reach is not null
            then kernels.n / size / width * exp(-{{ z_squared }} / 2)
            else 0
        end) / {{ root_of_two_pi }} as density
    from {{ group.cte }}_cells as cells
    left join {{ group.cte }}_kernels as kernels
        {{ sqlbayes._on('kernels', 'cells', model.scope + ['feature', 'class_index']) }}
    group by {{ range(1, model.scope | length + 4) | join(', ') }}
),

-- All classes share a floor, so far from the data none is favoured.
-- A class without values takes the density of the others.
{{ group.cte }}_points as (
    select
        {{ keys }}, category, class_index, coalesce(2 * size * density * reach, 0) as n,
        ln(coalesce(1e-12 / nullif(sum(reach) {{ per_class }}, 0), 1)
            + case
                when size > 0 then density
                else coalesce(sum(size * density) {{ per_bin }} / sum(size) {{ per_bin }}, 0)
            end) as points
    from {{ group.cte }}_densities
    union all
    select {{ keys }}, null, class_index, 0, 0 from {{ group.cte }}_cells where category = 0
),
{% endmacro %}
