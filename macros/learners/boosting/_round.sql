{#
    The queries of one round, as templates for `_each_class`. They read four tables:

    state    see `_first_state`. Its `change` is pending: the score is score + step * change.
    cells    see `_row_cells`            knots    see `_knots`
    points   cell, and each class's points, pending change, and `best`, its points after the best round so far
#}

{# CTEs ending in sqlbayes_chances: the state after a step, with each class's probability p and error, and the row's `surprise`. #}
{% macro _chances(job, state, step, condition='true') %}
{% set plan = job.all %}
sqlbayes_scores as (
    select
        {{ sqlbayes._row(['row_key', 'row_id', 'observations', 'actual', 'weight', 'judged', 'variance'] + job.by_class
            + sqlbayes._each_class(plan, 'change@') + sqlbayes._each_class(plan, 'score@ + ' ~ step ~ ' * change@ as score@')) }}
    from {{ state }}
    where {{ condition }}
    {{ sqlbayes._fence() }}
),
{{ sqlbayes._softmax(plan) }}
{# PostgreSQL stops at a product that underflows. #}
{{ sqlbayes._step('shares', 'softmax', sqlbayes._each_class(plan, 'case when gap@ < 50 then odds@ / total else 0 end as p@')) }}
{{ sqlbayes._step('chances', 'shares', sqlbayes._each_class(plan, 'case when actual = # then 1 else 0 end - p@ as error@')) }}
{% endmacro %}


{#
    CTEs ending in sqlbayes_smoothed, each cell's correction d at each level, and sqlbayes_levels, which has for each level
    and class the `gain` of those corrections, the `scale` at which they are taken, and the `noise` in their fit.
    Rows count by their `factor`: see `_subsample`.
#}
{% macro _corrections(job, state, step, cells, knots, factor='1') %}
{% set plan, by_class = job.free, job.by_class %}
{% set x, square = (' * x', ' * x * x') if job.has_numbers else ('', '') %}
{% set ridged = '(sum(share * h@) + ' ~ job.method.ridge ~ ')' %}
{% set times = '' if factor == '1' else ' * ' ~ factor %}
{{ sqlbayes._chances(job, state, step, 'weight' ~ times ~ ' > 0') }}
sqlbayes_slopes as (
    select {{ sqlbayes._row(['row_key'] + by_class + sqlbayes._each_class(
        plan, 'counted * error@ as g@, counted * p@ * (1 - p@) as h@, counted_variance * error@ * error@ as v@',
    )) }}
    from (
        select chances.*, weight{{ times }} as counted, variance{{ times }} as counted_variance from sqlbayes_chances as chances
    ) as weighed
    {{ sqlbayes._fence() }}
),

sqlbayes_sums as {{ sqlbayes._materialized() }}(
    select {{ sqlbayes._row(['cell'] + by_class + sqlbayes._each_class(
        plan, 'sum(g@' ~ x ~ ') as g@, sum(h@' ~ square ~ ') as h@, sum(v@' ~ square ~ ') as v@',
    )) }}
    from {{ cells }} as cells
    inner join sqlbayes_slopes as slopes on slopes.row_key = cells.row_key
    group by {{ (['cell'] + by_class) | join(', ') }}
),

sqlbayes_steps as {{ sqlbayes._materialized() }}(
    select
        {{ sqlbayes._row(['term', 'level', 'knot'] + by_class + sqlbayes._each_class(
            plan, 'sum(share * g@) as g@, sum(share * g@) / ' ~ ridged ~ ' as d@, max(penalty) * sum(share * share * v@) / ' ~ ridged ~ ' as noise@',
        )) }}
    from {{ knots }} as knots
    inner join sqlbayes_sums as sums on sums.cell = knots.cell
    group by {{ (['term', 'level', 'knot'] + by_class) | join(', ') }}
),

sqlbayes_smoothed as {{ sqlbayes._materialized() }}(
    select {{ sqlbayes._row(['knots.level', 'cell'] + by_class + sqlbayes._each_class(plan, 'sum(share * d@) as d@')) }}
    from {{ knots }} as knots
    inner join sqlbayes_steps as steps on steps.knot = knots.knot
    group by {{ (['knots.level', 'cell'] + by_class) | join(', ') }}
),

sqlbayes_fits as (
    select {{ sqlbayes._row(['term', 'fits.level'] + sqlbayes._each('fits.#', by_class) + sqlbayes._each_class(
        plan, 'fit@, noise@, case when fit@ > 1e-9 and curve@ > 0 then fit@ / curve@ else 0 end as best@',
    )) }}
    from (
        select {{ sqlbayes._row(['term', 'level'] + by_class + sqlbayes._each_class(plan, 'sum(d@ * g@ - noise@) as fit@, sum(noise@) as noise@'), 12) }}
        from sqlbayes_steps
        group by {{ (['term', 'level'] + by_class) | join(', ') }}
    ) as fits
    inner join (
        select {{ sqlbayes._row(['level'] + sqlbayes._each('sums.#', by_class) + sqlbayes._each_class(plan, 'sum(d@ * d@ * h@) as curve@'), 12) }}
        from sqlbayes_smoothed as smoothed
        inner join sqlbayes_sums as sums {{ sqlbayes._on('sums', 'smoothed', ['cell'] + by_class) }}
        group by {{ (['level'] + sqlbayes._each('sums.#', by_class)) | join(', ') }}
    ) as curves {{ sqlbayes._on('curves', 'fits', ['level'] + by_class) }}
),

{% set vote = 'power(fit@ * best@, ' ~ job.method.sharpness ~ ')' %}
sqlbayes_levels as {{ sqlbayes._materialized() }}(
    select {{ sqlbayes._row(['term', 'level'] + by_class + sqlbayes._each_class(
        plan, 'noise@, fit@ * best@ as gain@, coalesce(best@ * ' ~ vote ~ ' / nullif(sum(' ~ vote ~ ') over (partition by ' ~ (['term'] + by_class) | join(', ') ~ '), 0), 0) as scale@',
    )) }}
    from sqlbayes_fits
    where {{ sqlbayes._all_classes(plan, 'best@') }} > 0
),
{% endmacro %}


{# The next table of points. `last` has the `step` that the round before took, whether that `is_best`, and the `momentum` that it leaves. #}
{% macro _next_points(job, tables, last) %}
    {% set plan, keys = job.free, ['cell'] + job.by_class %}
    {% set sums = sqlbayes._each(sqlbayes._cast('sum(#@)', 'double') ~ ' as #@', ['points', 'best', 'change']) | join(', ') %}
    {% set moved = 'points@ + ' ~ last.step ~ ' * change@' %}
    {% set query %}{% call sqlbayes._query('points') %}
{{ sqlbayes._corrections(job, tables.state, last.step, tables.cells, tables.knots) }}
sqlbayes_parts as (
    select {{ sqlbayes._row(sqlbayes._each('smoothed.#', keys) + sqlbayes._each_class(plan, '0e0 as points@, 0e0 as best@, scale@ * d@ as change@')) }}, 0e0 as noise
    from sqlbayes_smoothed as smoothed
    inner join sqlbayes_levels as levels {{ sqlbayes._on('levels', 'smoothed', ['level'] + job.by_class) }}
    union all
    select {{ sqlbayes._row(['term'] + job.by_class + sqlbayes._each_class(plan, '0, 0, 0')) }}, {{ sqlbayes._all_classes(plan, 'scale@ * noise@') }}
    from sqlbayes_levels
    {% if tables.points %}
    union all
    select {{ sqlbayes._row(keys + sqlbayes._each_class(
        plan, moved ~ ', ' ~ (moved if last.is_best else 'best@') ~ ', ' ~ last.momentum ~ ' * change@',
    )) }}, 0
    from {{ tables.points }}
    {% endif %}
),

select
    {{ sqlbayes._row(keys + sqlbayes._each_class(plan, sums), 4) }},
    sum(noise) as noise
from sqlbayes_parts
group by {{ keys | join(', ') }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# The next state: the last `step` is taken, and the new table of points gives the pending changes. #}
{% macro _next_state(job, tables, step) %}
    {% set keys = ['row_key'] + job.by_class %}
    {% set fixed = dict(job.all, classes=job.all.classes[:job.all.classes | length - job.free.classes | length]) %}
    {% set selected = sqlbayes._each('state.#', keys) + ['row_id', 'observations', 'actual', 'weight', 'judged', 'variance']
        + sqlbayes._each_class(job.all, 'score@ + ' ~ step ~ ' * state.change@ as score@')
        + (sqlbayes._each_class(fixed, 'state.change@') if fixed.classes else []) + sqlbayes._each_class(job.free, 'coalesce(changes.change@, 0) as change@') %}
select {{ sqlbayes._row(selected) }}
from {{ tables.state }} as state
left join (
    select {{ sqlbayes._broadcast(['points']) }}
        {{ sqlbayes._row(keys + sqlbayes._each_class(job.free, 'sum(change@' ~ (' * x' if job.has_numbers else '') ~ ') as change@')) }}
    from {{ tables.cells }} as cells
    inner join {{ tables.points }} as points on points.cell = cells.cell
    group by {{ keys | join(', ') }}
) as changes {{ sqlbayes._on('changes', 'state', keys) }}
{% endmacro %}


{# Newton's step along the pending changes, less the part of their fit that is noise. #}
{% macro _step_size(job, tables) %}
    {% set plan = job.all %}
    {% set query %}{% call sqlbayes._query('step') %}
{{ sqlbayes._chances(job, tables.state, 0, 'weight > 0') }}
{{ sqlbayes._step('centered', 'chances', [sqlbayes._across(plan, 'sum', 'p@ * change@') ~ ' as mean']) }}
select
    coalesce(sum(weight * ({{ sqlbayes._all_classes(plan, 'error@ * change@') }})), 0) - (select coalesce(sum(noise), 0) from {{ tables.points }}) as fit,
    coalesce(sum(weight * ({{ sqlbayes._all_classes(plan, 'p@ * (change@ - mean) * (change@ - mean)') }})), 0) as curve
from sqlbayes_centered
    {% endcall %}{% endset %}
    {% set fit, curve = run_query(query).rows[0] | map('float') | list %}
    {% do return(job.method.step * fit / curve if fit > 1e-9 and curve > 0 else 0) %}
{% endmacro %}


{#
    The mean log loss after a step, clipped as `evaluate` clips it: of the rows that are `fitted`, `held_out`, and `compared`
    with the tuned model. Rounds are ranked by `doubted`, which adds one held-out row of a wrong class, since a few rows
    that are all right are no ground for certainty.
#}
{% macro _losses(job, state, step) %}
    {% set weights = {'fitted': 'weight', 'held_out': 'judged', 'compared': 'judged * ' ~ job.compared} %}
    {% set surprise = sqlbayes._case('actual', sqlbayes._each_class(job.all, '#'), sqlbayes._each_class(job.all, 'gap@')) %}
    {% set query %}{% call sqlbayes._query('losses') %}
{{ sqlbayes._chances(job, state, sqlbayes._number(step)) }}
{{ sqlbayes._step('doubts', 'softmax', [sqlbayes._across(job.all, 'sum', 'least(gap@, 100)') ~ ' / ' ~ (job.all.classes | length - 1) ~ ' as doubt']) }}
sqlbayes_surprises as (
    select row_id, observations, weight, judged, doubt, least({{ surprise }} + ln(total), 36.04365338911715e0) as surprise
    from sqlbayes_doubts
    {{ 'where class_index = actual' if job.by_class }}
    {{ sqlbayes._fence() }}
),
select
    {% for name, weight in weights.items() %}
    sum({{ weight }} * surprise) / nullif(sum({{ weight }}), 0) as {{ name }},
    {% endfor %}
    (sum(judged * surprise) + sum(judged * doubt) / greatest(sum(judged), 1)) / nullif(sum(judged), 0) as doubted
from sqlbayes_surprises
    {% endcall %}{% endset %}
    {% do return(sqlbayes._numbers_of(query)[0]) %}
{% endmacro %}
