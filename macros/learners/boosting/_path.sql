{#
    Runs the rounds, first on single features and then with pairs. Returns the best `round` on the held-out rows and its
    losses (see `_losses`), the `model` with the pairs that any path chose, and the `run`, whose tables hold the points.
#}
{% macro _boosting_path(job) %}
    {% set scratch, method = job.scratch, job.method %}
    {% do sqlbayes._store(scratch.dictionary, sqlbayes._learned_cells(job, job.model)) %}
    {% do sqlbayes._store(scratch.cells, sqlbayes._row_cells(job, job.model, scratch.dictionary)) %}
    {% do sqlbayes._store(scratch.knots, sqlbayes._knots(job, job.model, scratch.dictionary)) %}
    {% do sqlbayes._store(scratch.state_0, sqlbayes._first_state(job)) %}
    {% set start = dict(sqlbayes._losses(job, scratch.state_0, 0), round=0) %}
    {% set run = {
        'tables': {'cells': scratch.cells, 'knots': scratch.knots, 'state': scratch.state_0, 'points': none},
        'turn': 0, 'now': start, 'best': start, 'step': 0, 'is_best': false,
    } %}

    {% set can_pair = job.pairs and job.model.features | selectattr('cell', 'in', ['category', 'bin']) | list | length > 1 %}
    {% set is_going = sqlbayes._rounds(job, run, (job.rounds * method.single_share) | round(0, 'ceil') | int if can_pair else job.rounds) %}
    {% set singles = run.now.round %}
    {% set model = sqlbayes._add_pairs(job, run) if can_pair and singles < job.rounds else job.model %}
    {% if model.pairs or (is_going and singles < job.rounds) %}
        {% do sqlbayes._rounds(job, run, job.rounds - singles) %}
    {% endif %}
    {% do return(dict(run.best, model=model, run=run)) %}
{% endmacro %}


{# Up to `count` rounds, which update `run`. False if they ended early, for want of progress on the fitted rows or the held-out ones. #}
{% macro _rounds(job, run, count) %}
    {% set lowest = namespace(loss=none, round=run.now.round) %}
    {% for number in range(count) %}
        {% set step, turn = sqlbayes._number(run.step), 1 - run.turn %}
        {% set state, points = job.scratch['state_' ~ turn], job.scratch['points_' ~ turn] %}
        {% do sqlbayes._store(points, sqlbayes._next_points(job, run.tables, {
            'step': step, 'is_best': run.is_best, 'momentum': sqlbayes._number(job.method.momentum if number else 0),
        })) %}
        {% do run.tables.update({'points': points}) %}
        {% do sqlbayes._store(state, sqlbayes._next_state(job, run.tables, step)) %}
        {% do run.tables.update({'state': state}) %}
        {% do run.update({'turn': turn, 'step': 0, 'is_best': false}) %}

        {% set taken = sqlbayes._line_search(job, run) %}
        {% if taken is none %}
            {% do return(false) %}
        {% endif %}
        {% set now = dict(taken, round=run.now.round + 1) %}
        {% set is_best = now.doubted < run.best.doubted - 1e-12 %}
        {% do run.update({'now': now, 'step': taken.step, 'is_best': is_best, 'best': now if is_best else run.best}) %}
        {% do log(
            'sqlbayes: round ' ~ now.round ~ ' of ' ~ job.model.name ~ ': log loss ' ~ now.fitted | round(5) ~ ', held out ' ~ now.held_out | round(5), info=true,
        ) %}
        {% if lowest.loss is none or now.doubted < lowest.loss - 1e-12 %}
            {% set lowest.loss = now.doubted %}
            {% set lowest.round = now.round %}
        {% elif now.round - lowest.round >= job.method.patience %}
            {% do return(false) %}
        {% endif %}
    {% endfor %}
    {% do return(true) %}
{% endmacro %}


{# The `step`, halved until the loss falls, with the losses after it; or none if it falls too little. #}
{% macro _line_search(job, run) %}
    {% set whole = sqlbayes._step_size(job, run.tables) %}
    {% for halvings in range(20 if whole else 0) %}
        {% set losses = sqlbayes._losses(job, run.tables.state, whole / 2 ** halvings) %}
        {% if losses.fitted < run.now.fitted %}
            {% do return(dict(losses, step=whole / 2 ** halvings) if losses.fitted <= run.now.fitted * (1 - job.method.tolerance) else none) %}
        {% endif %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{# A template for a cell's points in the table of a `run`: as they are now, or after its best round. #}
{% macro _points_in(run, best) %}
    {% do return('best@' if best and not run.is_best else '(points@ + ' ~ sqlbayes._number(run.step) ~ ' * change@)') %}
{% endmacro %}


{# {slot: how far the feature's points move a row's score from its average, on average}, for the last path. #}
{% macro _strengths(job, run, best) %}
    {% set plan, keys = job.free, (['term', 'slot'] + job.by_class) | join(', ') %}
    {% set points, listed = sqlbayes._points_in(run, best), job.model.features | selectattr('cell', 'in', ['tokens', 'number', 'amount']) %}
    {% set mean = 'sum(mass * ' ~ points ~ ') over (partition by ' ~ keys ~ ') / sum(mass) over (partition by ' ~ keys ~ ')' %}
    {% set is_listed = 'slot in (' ~ ([0] + listed | map(attribute='index') | list) | join(', ') ~ ')' %}
    {% set counted = '(weight + judged) * ' ~ sqlbayes._subsample(job.rows, 100000) %}
    {% set query %}{% call sqlbayes._query('strengths') %}
sqlbayes_counted as (
    select row_key, max({{ counted }}) / sum(max({{ counted }})) over () as share
    from {{ run.tables.state }}
    where mod(row_key, {{ job.copies }}) = {{ job.paths - 1 }} and {{ counted }} > 0
    group by row_key
),

sqlbayes_masses as (
    select cell, sum(share{{ ' * abs(x)' if job.has_numbers }}) as mass
    from {{ run.tables.cells }} as cells
    inner join sqlbayes_counted as counted on counted.row_key = cells.row_key
    group by cell
),

sqlbayes_moves as (
    select slot, mass, {{ sqlbayes._row(sqlbayes._each_class(plan, points ~ ' - case when ' ~ is_listed ~ ' then 0 else ' ~ mean ~ ' end as move@')) }}
    from sqlbayes_masses as masses
    inner join {{ run.tables.points }} as points on points.cell = masses.cell
    inner join {{ job.scratch.dictionary }} as cells on cells.cell = masses.cell
    where mass > 0
),

select slot, sum(mass * ({{ sqlbayes._all_classes(plan, 'abs(move@)') }})) / {{ job.all.classes | length }} as strength from sqlbayes_moves group by slot
    {% endcall %}{% endset %}
    {% set strengths = {} %}
    {% for slot, strength in run_query(query).rows %}
        {% do strengths.update({slot | int: strength | float | round(9)}) %}
    {% endfor %}
    {% do return(strengths) %}
{% endmacro %}
