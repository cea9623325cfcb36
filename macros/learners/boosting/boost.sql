{#
    Returns a model table: a snapshot of `model` whose points are fitted by boosting to `source`, the training data, with
    up to `pairs` pairs of features. If held-out rows prefer the tuned model, the plain one or the priors, it is that one.
#}
{% macro boost(model, source, pairs=30, rounds=40, sample=1000000, key=none) %}
    {% set model = sqlbayes._begin('boost', model, kwargs, ['pairs', 'rounds', 'sample', 'key']) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set options = {
        'pairs': sqlbayes._whole('pairs', pairs, 0, 100), 'rounds': sqlbayes._whole('rounds', rounds, 1, 1000),
        'sample': sqlbayes._whole('sample', sample, 100),
    } %}
    {% set lesson = sqlbayes._lesson('boost', model, source, key) %}
    {% if lesson is none %}
        {% do return(sqlbayes._unbuilt('boost needs dbt run or dbt build')) %}
    {% endif %}
    {% do return(sqlbayes._snapshot('boost', lesson.model, none if flags.EMPTY else sqlbayes._boosting(lesson, options))) %}
{% endmacro %}


{# Runs the passes, and returns what the snapshot is to store: see `_snapshot`. #}
{% macro _boosting(lesson, options) %}
    {% set sizes = sqlbayes._class_sizes(lesson.model, lesson.source) %}
    {% set job = sqlbayes._boosting_job(lesson.model, sizes, options) %}
    {% if job.refusal and job.refusal.limit == 'points' %}
        {% do sqlbayes._error(
            'boost fits at most ' ~ job.refusal.allowed ~ ' points here, and the bins, classes and segments of '
            ~ job.model.name ~ ' need ' ~ job.refusal.needed ~ '. Fit it with fewer of them, or use tune.'
        ) %}
    {% elif job.refusal %}
        {% do sqlbayes._error(
            'boost fits at most 300 million cells of rows by features by classes, and ' ~ job.model.name
            ~ ' has more. Pass a sample below ' ~ job.row_limit ~ ', or use tune.'
        ) %}
    {% endif %}
    {% set rows = sqlbayes._deal(lesson, sizes, 5, options.sample) %}
    {% set job = dict(sqlbayes._with_paths(job, rows), rows=rows, scratch=lesson.scratch) %}

    {# Tuning has few numbers to fit, so a part of the rows is enough to fit them and to compare the models. #}
    {% set compared = [sqlbayes._evidence_limit(lesson.model), 30000] | min %}
    {% set tuned = sqlbayes._tuning(lesson, rows, compared, job.judged_folds) %}
    {% set can_boost = job.free.classes and tuned.losses %}
    {% set boosted = sqlbayes._boosting_path(dict(job, compared=sqlbayes._subsample(rows, compared))) if can_boost else none %}
    {% set is_better = boosted and boosted.round and boosted.compared < tuned.expected %}
    {% set learned = sqlbayes._boosted_points(job, boosted) if is_better else sqlbayes._tuned_points(lesson.model, tuned) %}
    {% do sqlbayes._drop(lesson.scratch.values()) %}
    {% do sqlbayes._log_choice(lesson.model, tuned.losses, 'boosted' if is_better else tuned.kept, boosted) %}
    {% do return(learned) %}
{% endmacro %}
