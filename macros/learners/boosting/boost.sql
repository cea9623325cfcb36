{#
    Returns a model table: a snapshot of `model` whose points are fitted by boosting to `source`, the training data,
    with up to `pairs` pairs of features. If validation rows prefer the tuned model, the plain one or the priors, it is
    that one.
#}
{% macro boost(model, source, pairs=30, rounds=40, sample=1000000, key=none) %}
    {% set model = sqlbayes._begin('boost', model, kwargs, ['pairs', 'rounds', 'sample', 'key']) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set pairs, rounds = sqlbayes._whole('pairs', pairs, 0, 100), sqlbayes._whole('rounds', rounds, 1, 1000) %}
    {% set sample = sqlbayes._whole('sample', sample, 100) %}
    {% set task = sqlbayes._learning_task('boost', model, source, key, [
        'dictionary', 'cells', 'knots', 'pairs', 'pair_knots', 'state_0', 'state_1', 'points_0', 'points_1',
    ]) %}
    {% if task is none %}
        {% do return(sqlbayes._unbuilt('boost needs dbt run or dbt build')) %}
    {% endif %}
    {% set learned = none if flags.EMPTY else sqlbayes._boost_or_tune(task, pairs, rounds, sample) %}
    {% do return(sqlbayes._snapshot('boost', task.model, learned)) %}
{% endmacro %}


{# Tunes and boosts on the same folds, and returns what `_snapshot` is to store of the better model. #}
{% macro _boost_or_tune(task, pairs, rounds, sample) %}
    {% set class_sizes = sqlbayes._class_sizes(task.model, task.source) %}
    {% set size = sqlbayes._boosting_size(task.model, class_sizes, sample) %}
    {% do sqlbayes._refuse_oversized(task.model, size) %}
    {% set rows = sqlbayes._deal(task, class_sizes, 5, sample) %}
    {% set job = sqlbayes._boosting_job(task, size, rows, pairs, rounds) %}

    {% set tuned = sqlbayes._tuning(task, rows, job.compared_rows, job.validation_folds) %}
    {% set run = sqlbayes._run_boosting(job) if job.fitted_classes.classes and tuned.losses else none %}
    {% set is_better = run and run.best.round and run.best.comparison_loss < tuned.expected_loss %}
    {% set learned = sqlbayes._boosted_points(job, run) if is_better else sqlbayes._tuned_points(task.model, tuned) %}
    {% do sqlbayes._drop(task.scratch.values()) %}
    {% set kept = 'boosted' if is_better else tuned.kept %}
    {% do sqlbayes._log_choice(task.model, tuned.losses, kept, run.best if run else none) %}
    {% do return(learned) %}
{% endmacro %}
