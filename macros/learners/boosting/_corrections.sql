{#
    The weak learner. For every term (a feature or a pair) it takes a Newton step at each of four levels of smoothing,
    and weights the levels by their gain. The gradient is that of the log likelihood, so that it is added.

    Its CTEs end in sqlbayes_cell_corrections and sqlbayes_levels. A row counts `factor` times: see `_subsample`.
#}
{% macro _corrections(job, run, cells, knots, factor='1') %}
{{ sqlbayes._gradients_of_rows(job, run, factor) }}
{{ sqlbayes._gradients_summed_by_cell(job, cells) }}
{{ sqlbayes._newton_steps_at_knots(job, knots) }}
{{ sqlbayes._corrections_interpolated_to_cells(job, knots) }}
{{ sqlbayes._slope_and_curvature_of_levels(job) }}
{{ sqlbayes._levels_weighted_by_gain(job) }}
{% endmacro %}


{# `variance` estimates that of the gradient, and so tells how much of a correction is noise. #}
{% macro _gradients_of_rows(job, run, factor) %}
{% set classes, times = job.fitted_classes, '' if factor == '1' else ' * ' ~ factor %}
{{ sqlbayes._softmax_after_step(job, run.state, sqlbayes._number(run.step), 'training_weight' ~ times ~ ' > 0') }}
{{ sqlbayes._residuals(job.all_classes) }}
sqlbayes_row_gradients as (
    select
        {{ sqlbayes._and_class(job, 'row_key') }},
        {{ sqlbayes._for_classes(classes, 'weight * residual@ as gradient@') }},
        {{ sqlbayes._for_classes(classes, 'weight * p@ * (1 - p@) as hessian@') }},
        {{ sqlbayes._for_classes(classes, 'squared_weight * residual@ * residual@ as variance@') }}
    from (
        select residuals.*, training_weight{{ times }} as weight, variance_weight{{ times }} as squared_weight
        from sqlbayes_residuals as residuals
    ) as weighted
    {{ sqlbayes._fence() }}
),
{% endmacro %}


{% macro _gradients_summed_by_cell(job, cells) %}
{% set keys, times_x = sqlbayes._and_class(job, 'cell'), ' * x' if job.has_numbers else '' %}
{% set sums %}
        sum(gradient@{{ times_x }}) as gradient@,
        sum(hessian@{{ times_x }}{{ times_x }}) as hessian@,
        sum(variance@{{ times_x }}{{ times_x }}) as variance@
{% endset %}
sqlbayes_cell_gradients as {{ sqlbayes._materialized() }}(
    select {{ keys }}, {{ sqlbayes._for_classes(job.fitted_classes, sums) }}
    from {{ cells }} as cells
    inner join sqlbayes_row_gradients as gradients on gradients.row_key = cells.row_key
    group by {{ keys }}
),
{% endmacro %}


{# `noise` is the slope that the correction would show by chance alone. #}
{% macro _newton_steps_at_knots(job, knots) %}
{% set keys, ridge = sqlbayes._and_class(job, 'term, level, knot'), job.method.ridge %}
{% set newton_step %}
        sum(share * gradient@) as gradient@,
        sum(share * gradient@) / (sum(share * hessian@) + {{ ridge }}) as correction@,
        max(penalty) * sum(share * share * variance@) / (sum(share * hessian@) + {{ ridge }}) as noise@
{% endset %}
sqlbayes_knot_corrections as {{ sqlbayes._materialized() }}(
    select {{ keys }}, {{ sqlbayes._for_classes(job.fitted_classes, newton_step) }}
    from {{ knots }} as knots
    inner join sqlbayes_cell_gradients as gradients on gradients.cell = knots.cell
    group by {{ keys }}
),
{% endmacro %}


{% macro _corrections_interpolated_to_cells(job, knots) %}
{% set keys = sqlbayes._and_class(job, 'knots.level, cell') %}
sqlbayes_cell_corrections as {{ sqlbayes._materialized() }}(
    select {{ keys }}, {{ sqlbayes._for_classes(job.fitted_classes, 'sum(share * correction@) as correction@') }}
    from {{ knots }} as knots
    inner join sqlbayes_knot_corrections as corrections on corrections.knot = knots.knot
    group by {{ keys }}
),
{% endmacro %}


{# Along a level's corrections the likelihood is about a parabola, whose top is at `best_step`. #}
{% macro _slope_and_curvature_of_levels(job) %}
{% set classes, level_keys = job.fitted_classes, sqlbayes._and_class(job, 'term, level') %}
{% set curvature_keys = 'level, gradients.class_index' if job.by_class else 'level' %}
{% set best_step %}case when slope@ > 1e-9 and curvature@ > 0 then slope@ / curvature@ else 0 end{% endset %}
sqlbayes_slopes as (
    select
        {{ level_keys }},
        {{ sqlbayes._for_classes(classes, 'sum(correction@ * gradient@ - noise@) as slope@, sum(noise@) as noise@') }}
    from sqlbayes_knot_corrections
    group by {{ level_keys }}
),

sqlbayes_curvatures as (
    select
        {{ curvature_keys }},
        {{ sqlbayes._for_classes(classes, 'sum(correction@ * correction@ * hessian@) as curvature@') }}
    from sqlbayes_cell_corrections as corrections
    inner join sqlbayes_cell_gradients as gradients
        {{ sqlbayes._on('gradients', 'corrections', ['cell'] + job.by_class) }}
    group by {{ curvature_keys }}
),

sqlbayes_best_steps as (
    select
        term, slopes.level, {{ 'slopes.class_index,' if job.by_class }}
        {{ sqlbayes._for_classes(classes, 'slope@, noise@, ' ~ best_step ~ ' as best_step@') }}
    from sqlbayes_slopes as slopes
    inner join sqlbayes_curvatures as curvatures {{ sqlbayes._on('curvatures', 'slopes', ['level'] + job.by_class) }}
),
{% endmacro %}


{# A level's corrections are taken at `scale`: its best step, times its share of the term's votes. #}
{% macro _levels_weighted_by_gain(job) %}
{% set classes, term = job.fitted_classes, sqlbayes._and_class(job, 'term') %}
{% set vote %}power(slope@ * best_step@, {{ job.method.sharpness }}){% endset %}
{% set columns %}
        noise@, slope@ * best_step@ as gain@,
        coalesce(best_step@ * {{ vote }} / nullif(sum({{ vote }}) over (partition by {{ term }}), 0), 0) as scale@
{% endset %}
sqlbayes_levels as {{ sqlbayes._materialized() }}(
    select {{ term }}, level, {{ sqlbayes._for_classes(classes, columns) }}
    from sqlbayes_best_steps
    where {{ sqlbayes._all_classes(classes, 'best_step@') }} > 0
),
{% endmacro %}
