{# The held-out rows in order of a probability. Weighted rows count as (sum of w)^2 / (sum of w^2) rows. #}

{#
    CTEs ending in sqlbayes_rungs, for the judged rows and classes that meet `condition`: a row per distinct
    probability, as `cutoff`, with the `flagged` weight at or above it, its `hits`, and the `total` weight and its
    `squares` in the rows that are `sought`.
#}
{% macro _rungs(plan, condition, sought) %}
{% set running = 'over (order by cutoff desc rows between unbounded preceding and current row)' %}
{{ sqlbayes._judged(plan) }}
sqlbayes_levels as (
    select
        min(probability) as cutoff, count(*) as size,
        sum(weight) as weight, sum(weight * weight) as squares, sum(weight * hit) as hits
    from sqlbayes_judged
    where {{ condition }}
    group by {{ sqlbayes._nearest_whole(sqlbayes._log('probability') ~ ' * 1e10') }}
),

sqlbayes_rungs as (
    select
        cutoff,
        sum(size) {{ running }} as place,
        sum(levels.weight) {{ running }} as flagged,
        sum(levels.squares) {{ running }} as flagged_squares,
        sum(hits) {{ running }} as hits, sought.total, sought.squares
    from sqlbayes_levels as levels
    cross join (
        select sum(weight) as total, sum(weight * weight) as squares from sqlbayes_rows where {{ sought }}
    ) as sought
),
{% endmacro %}


{#
    Rungs from the highest `cutoff` down, about 2% of the rows above or of the hits below apart. At or above it are
    `size` rows, of which the share `wrong` are no hit. Of the `sought` rows, which meet that condition, the share
    `missed` are below it.
#}
{% macro _ladder(plan, condition, sought) %}
    {% set query %}{% call sqlbayes._query('ladder') %}
{{ sqlbayes._rungs(plan, condition, sought) }}
select
    min(cutoff) as cutoff,
    max(flagged) * max(flagged) / max(flagged_squares) as size,
    1 - max(hits) / max(flagged) as wrong,
    coalesce(max(total * total / squares), 0) as sought,
    coalesce(1 - max(hits / total), 1) as missed
from sqlbayes_rungs
group by floor(50 * ln(place)), floor(50 * ln(1 + greatest(total - hits, 0) * total / squares))
    {% endcall %}{% endset %}
    {% do return(sqlbayes._held_out_numbers(plan, query ~ ' order by 1 desc')) %}
{% endmacro %}


{#
    Split conformal prediction: the highest probability below which so few true classes fall that a fresh row's is at or
    above it with the chance `coverage`. It comes as a pair, like the `_learned_cutoffs`.
#}
{% macro _conformal_cutoff(plan, bounds) %}
    {% set query %}{% call sqlbayes._query('coverage') %}
{{ sqlbayes._rungs(plan, 'hit = 1', 'true') }}
select
    max(case when covered >= {{ sqlbayes._number(bounds.coverage - 1e-12) }} then cutoff end) as cutoff,
    max(covered) as best, max(size) as size
from (
    select cutoff, total * total / squares as size, hits / total / (1 + squares / (total * total)) as covered
    from sqlbayes_rungs
) as shares
having count(*) > 0
    {% endcall %}{% endset %}
    {% set found = sqlbayes._held_out_numbers(plan, query) %}
    {% if found[0].cutoff is none %}
        {% do return((none, sqlbayes._unmet(plan, 'coverage', bounds, found[0].best, found))) %}
    {% endif %}
    {% do return((found[0].cutoff, none)) %}
{% endmacro %}


{% macro _held_out_numbers(plan, query) %}
    {% set rows = sqlbayes._numbers_of(plan.source.opening ~ query) %}
    {% if not rows %}
        {% do sqlbayes._error(
            plan.source.name ~ " has no labelled row to learn a cut-off on. Check that it is loaded and has the label '"
            ~ plan.model.label ~ "'."
        ) %}
    {% endif %}
    {% do return(rows) %}
{% endmacro %}
