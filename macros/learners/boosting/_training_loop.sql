{#
    Boosts in two stages: first on single features, and then with pairs too, and with cells merged into any bands.
    Returns the run: see `_start_run`.
#}
{% macro _run_boosting(job) %}
    {% set run = sqlbayes._start_run(job) %}
    {% set coded = sqlbayes._kept_features(job) | selectattr('type.can_pair') | list %}
    {% set can_pair = job.max_pairs and coded | length > 1 %}
    {% set has_bands = job.constraints and job.constraints.max_bands and coded %}
    {% set unpaired_rounds = (job.max_rounds * job.method.share_unpaired) | round(0, 'ceil') | int %}
    {% set is_improving = sqlbayes._run_stage(job, run, unpaired_rounds if can_pair or has_bands else job.max_rounds) %}

    {% set rounds_left = job.max_rounds - run.latest.round %}
    {% do sqlbayes._merge_into_bands(job, run) if has_bands %}
    {% if can_pair and rounds_left %}
        {% do run.update({'model': sqlbayes._add_pairs(job, run)}) %}
    {% endif %}
    {% if run.model.pairs or ((is_improving or has_bands) and rounds_left) %}
        {% do sqlbayes._run_stage(job, run, rounds_left) %}
    {% endif %}
    {% do return(run) %}
{% endmacro %}


{# Up to `rounds` rounds, which update the `run`. False if they stopped early. #}
{% macro _run_stage(job, run, rounds) %}
    {% set lowest = namespace(loss=none, round=run.latest.round) %}
    {% for number in range(rounds) %}
        {% set momentum = job.method.momentum if number else 0 %}
        {% do sqlbayes._store_next_state(job, run, sqlbayes._changes(job, run, momentum), momentum) %}
        {% set losses = sqlbayes._line_search(job, run) %}
        {% if losses is none %}
            {% do return(false) %}
        {% endif %}
        {% do sqlbayes._record_round(job, run, losses) %}

        {% if lowest.loss is none or run.latest.stopping_loss < lowest.loss * (1 - job.method.tolerance) %}
            {% set lowest.loss = run.latest.stopping_loss %}
            {% set lowest.round = run.latest.round %}
        {% elif run.latest.round - lowest.round >= job.method.patience
            or (not job.constraints and run.latest.stopping_loss > job.method.overfit * lowest.loss) %}
            {% do return(false) %}
        {% endif %}
    {% endfor %}
    {% do return(true) %}
{% endmacro %}


{#
    Stores the tables that the first round reads, and returns the run: what changes from round to round.

    model            the job's model and, once they are chosen, the pairs of all paths
    state            the current table of the rows and the points: see _round.sql
    turn             0 or 1. Each state is written from the one before, so two tables take turns.
    step             how far to go along its `direction`. The next round's queries add it in, which saves a pass.
    latest, best     the `round` and its losses (see `_losses_after_step`), for the last round and for the best
    priors           the same before the first round
    is_best          true if that step leads to the best round
    is_banded        true once cells are merged into bands
#}
{% macro _start_run(job) %}
    {% set scratch = job.scratch %}
    {% set is_fitted = sqlbayes._is_chosen(job, job.chosen) if job.chosen else 'true' %}
    {% do sqlbayes._store(scratch, 'dictionary', sqlbayes._cells_to_fit_query(job, job.model, is_fitted)) %}
    {% do sqlbayes._store(scratch, 'cells', sqlbayes._cells_of_rows_query(job, job.model, scratch.dictionary)) %}
    {% do sqlbayes._store(scratch, 'knots', sqlbayes._knots_query(job, job.model, scratch.dictionary)) %}
    {% do sqlbayes._store(scratch, 'state_0', sqlbayes._first_state_query(job)) %}
    {% set priors = dict(sqlbayes._losses_after_step(job, scratch.state_0, sqlbayes._given_step(0)), round=0) %}
    {% do return({
        'model': job.model, 'state': scratch.state_0, 'turn': 0, 'step': 0,
        'latest': priors, 'best': priors, 'priors': priors, 'is_best': false, 'is_banded': false,
    }) %}
{% endmacro %}


{# Takes the last round's step, and stores a new direction. See `_next_state_query`. #}
{% macro _store_next_state(job, run, ctes, momentum=0) %}
    {% set turn = 1 - run.turn %}
    {% do sqlbayes._store(job.scratch, 'state_' ~ turn, sqlbayes._next_state_query(job, run, ctes, momentum)) %}
    {% do run.update({'state': job.scratch['state_' ~ turn], 'turn': turn, 'step': 0, 'is_best': false}) %}
{% endmacro %}


{% macro _record_round(job, run, losses) %}
    {% set latest = dict(losses, round=run.latest.round + 1) %}
    {% set is_best = latest.stopping_loss < run.best.stopping_loss - 1e-12 %}
    {% set best = latest if is_best else run.best %}
    {% do run.update({'step': losses.step, 'latest': latest, 'best': best, 'is_best': is_best}) %}
    {% do log(
        'sqlbayes: round ' ~ latest.round ~ ' of ' ~ job.model.name ~ ': log loss ' ~ latest.training_loss | round(5)
        ~ ', held out ' ~ latest.validation_loss | round(5),
        info=true,
    ) %}
{% endmacro %}
