{#
    The queries of one round. They read four tables, in which @ marks a column that each class has:

    state    for each row: its weights, score@ and direction@. See `_first_state_query`.
    points   for each cell: points@, direction@, and best_points@, which it had after the best round so far
    cells    the cells of each row. See `_cells_of_rows_query`.
    knots    how a cell is smoothed with its neighbours. See `_knots_query`.
#}

{# The next table of points: the last step is taken, and the corrections and the momentum make a new direction. #}
{% macro _next_points_query(job, run, momentum) %}
    {% set classes, keys = job.fitted_classes, sqlbayes._and_class(job, 'cell') %}
    {% set carried_over %}
        {{ sqlbayes._latest_points(run) }}, {{ sqlbayes._best_points(run) }},
        {{ sqlbayes._number(momentum) }} * direction@
    {% endset %}
    {% set query %}{% call sqlbayes._query('points') %}
{{ sqlbayes._corrections(job, run, job.scratch.cells, job.scratch.knots) }}
sqlbayes_parts as (
    select
        cell, {{ 'corrections.class_index,' if job.by_class }}
        {{ sqlbayes._for_classes(classes, '0e0 as points@, 0e0 as best_points@, scale@ * correction@ as direction@') }},
        0e0 as noise, 0e0 as gain
    from sqlbayes_cell_corrections as corrections
    inner join sqlbayes_levels as levels {{ sqlbayes._on('levels', 'corrections', ['level'] + job.by_class) }}
    union all
    -- The first cell of a term keeps its noise, for the size of the step, and its gain.
    select
        {{ sqlbayes._and_class(job, 'term') }},
        {{ sqlbayes._for_classes(classes, '0, 0, 0') }},
        {{ sqlbayes._all_classes(classes, 'scale@ * noise@') }}, {{ sqlbayes._all_classes(classes, 'gain@') }}
    from sqlbayes_levels
    {% if run.points %}
    union all
    select {{ keys }}, {{ sqlbayes._for_classes(classes, carried_over) }}, 0, 0
    from {{ run.points }}
    {% endif %}
),
{{ sqlbayes._parts_summed(job) }}
{{ sqlbayes._directions_in_order(job, run) if job.signs }}
select * from sqlbayes_{{ 'in_order' if job.signs else 'proposed' }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# From sqlbayes_parts to sqlbayes_proposed, a table of points. #}
{% macro _parts_summed(job) %}
{% set classes, keys = job.fitted_classes, sqlbayes._and_class(job, 'cell') %}
sqlbayes_proposed as (
    select
        {{ keys }},
        {{ sqlbayes._for_classes(classes, sqlbayes._cast('sum(points@)', 'double') ~ ' as points@') }},
        {{ sqlbayes._for_classes(classes, sqlbayes._cast('sum(best_points@)', 'double') ~ ' as best_points@') }},
        {{ sqlbayes._for_classes(classes, sqlbayes._cast('sum(direction@)', 'double') ~ ' as direction@') }},
        sum(noise) as noise, max(gain) as gain
    from sqlbayes_parts
    group by {{ keys }}
),
{% endmacro %}


{# The next state: the last step is taken, and a row's direction is the sum of its cells' in the new `points`. #}
{% macro _next_state_query(job, run, points) %}
    {% set all, fitted, keys = job.all_classes, job.fitted_classes, sqlbayes._and_class(job, 'row_key') %}
    {% set unfitted = dict(all, classes=all.classes[:all.classes | length - fitted.classes | length]) %}
    {% set score %}score@ + {{ sqlbayes._number(run.step) }} * state.direction@ as score@{% endset %}
    {% set direction %}sum(direction@{{ ' * x' if job.has_numbers }}) as direction@{% endset %}
select
    state.row_key, {{ 'state.class_index,' if job.by_class }}
    row_id, observations, actual, training_weight, validation_weight, variance_weight,
    {{ sqlbayes._for_classes(all, score) }},
    {% if unfitted.classes %}
    {{ sqlbayes._for_classes(unfitted, 'state.direction@') }},
    {% endif %}
    {{ sqlbayes._for_classes(fitted, 'coalesce(directions.direction@, 0) as direction@') }}
from {{ run.state }} as state
left join (
    select {{ sqlbayes._broadcast(['points']) }}
        {{ keys }}, {{ sqlbayes._for_classes(fitted, direction) }}
    from {{ job.scratch.cells }} as cells
    inner join {{ points }} as points on points.cell = cells.cell
    group by {{ keys }}
) as directions {{ sqlbayes._on('directions', 'state', ['row_key'] + job.by_class) }}
{% endmacro %}


{# The learning rate times Newton's step along the direction, whose slope is taken less its noise. 0 if none is left. #}
{% macro _newton_step_size(job, run) %}
    {% set classes = job.all_classes %}
    {% set slope = sqlbayes._all_classes(classes, 'residual@ * direction@') %}
    {% set curvature = sqlbayes._all_classes(classes, 'p@ * (direction@ - mean) * (direction@ - mean)') %}
    {% set query %}{% call sqlbayes._query('step') %}
{{ sqlbayes._softmax_after_step(job, run.state, 0, 'training_weight > 0') }}
{{ sqlbayes._residuals(classes) }}
{{ sqlbayes._step('centered', 'residuals', [sqlbayes._across(classes, 'sum', 'p@ * direction@') ~ ' as mean']) }}
select
    coalesce(sum(training_weight * ({{ slope }})), 0)
        - (select coalesce(sum(noise), 0) from {{ run.points }} as points) as slope,
    coalesce(sum(training_weight * ({{ curvature }})), 0) as curvature
from sqlbayes_centered
    {% endcall %}{% endset %}
    {% set slope, curvature = run_query(query).rows[0] | map('float') | list %}
    {% do return(job.method.learning_rate * slope / curvature if slope > 1e-9 and curvature > 0 else 0) %}
{% endmacro %}


{#
    Mean log losses after a step, clipped as `evaluate` clips them. One over no rows is none.

    training_loss, validation_loss   of the rows that each path fits, and of those that it holds out
    comparison_loss   of the validation rows on which the tuned model was measured too
    stopping_loss     the validation loss with one more row, of a wrong class, since a few rows that are all right are
                      no ground for certainty. It ranks the rounds.
#}
{% macro _losses_after_step(job, state, step) %}
    {% set classes = job.all_classes %}
    {% set gap = sqlbayes._case('actual', sqlbayes._each_class(classes, '#'), sqlbayes._each_class(classes, 'gap@')) %}
    {% set loss_if_wrong -%}
        {{ sqlbayes._across(classes, 'sum', 'least(gap@, 100)') }} / {{ classes.classes | length - 1 }} as loss_if_wrong
    {%- endset %}
    {% set comparison_weight = 'validation_weight * ' ~ sqlbayes._subsample(job.rows, job.compared_rows) %}
    {% set query %}{% call sqlbayes._query('losses') %}
{{ sqlbayes._softmax_after_step(job, state, sqlbayes._number(step)) }}
{{ sqlbayes._step('wrong_classes', 'softmax', [loss_if_wrong]) }}
sqlbayes_row_losses as (
    select
        row_id, observations, training_weight, validation_weight, loss_if_wrong,
        {{ sqlbayes._clipped_loss(gap ~ ' + ln(total)') }} as loss
    from sqlbayes_wrong_classes
    {{ 'where class_index = actual' if job.by_class }}
    {{ sqlbayes._fence() }}
),

select
    sum(training_weight * loss) / nullif(sum(training_weight), 0) as training_loss,
    sum(validation_weight * loss) / nullif(sum(validation_weight), 0) as validation_loss,
    sum({{ comparison_weight }} * loss) / nullif(sum({{ comparison_weight }}), 0) as comparison_loss,
    (sum(validation_weight * loss) + sum(validation_weight * loss_if_wrong) / greatest(sum(validation_weight), 1))
        / nullif(sum(validation_weight), 0) as stopping_loss
from sqlbayes_row_losses
    {% endcall %}{% endset %}
    {% do return(sqlbayes._numbers_of(query)[0]) %}
{% endmacro %}


{# CTEs ending in sqlbayes_softmax: the rows of the `state` that meet a `condition`, after a step. #}
{% macro _softmax_after_step(job, state, step, condition='true') %}
{% set score %}direction@, score@ + {{ step }} * direction@ as score@{% endset %}
sqlbayes_scores as (
    select
        {{ sqlbayes._and_class(job, 'row_key') }},
        row_id, observations, actual, training_weight, validation_weight, variance_weight,
        {{ sqlbayes._for_classes(job.all_classes, score) }}
    from {{ state }}
    where {{ condition }}
    {{ sqlbayes._fence() }}
),
{{ sqlbayes._softmax(job.all_classes) }}
{% endmacro %}


{# From sqlbayes_softmax to sqlbayes_residuals, which adds each class's probability p and its residual y - p. #}
{% macro _residuals(classes) %}
{# A tiny probability counts as 0, since PostgreSQL stops at a product that underflows. #}
{% set probabilities = sqlbayes._each_class(classes, 'case when gap@ < 50 then odds@ / total else 0 end as p@') %}
{% set residuals = sqlbayes._each_class(classes, 'case when actual = # then 1 else 0 end - p@ as residual@') %}
{{ sqlbayes._step('probabilities', 'softmax', probabilities) }}
{{ sqlbayes._step('residuals', 'probabilities', residuals) }}
{% endmacro %}


{# Templates for a cell's points in the table `run.points`: after the latest round, and after the best. #}
{% macro _latest_points(run) -%}
    (points@ + {{ sqlbayes._number(run.step) }} * direction@)
{%- endmacro %}

{% macro _best_points(run) %}
    {% do return(sqlbayes._latest_points(run) if run.is_best else 'best_points@') %}
{% endmacro %}
