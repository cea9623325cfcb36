{#
    Returns a model table: a snapshot of `model` whose points are fitted by boosting to `source`, the training data, with
    up to `pairs` pairs of features. If held-out rows prefer the tuned or the plain model, it is that one.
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
    {% set rows = sqlbayes._deal(lesson, sizes, 5, options.sample) %}
    {% set job = dict(job, rows=rows, scratch=lesson.scratch) %}

    {# Tuning has few numbers to fit, so a part of the rows is enough to fit them and to compare the models. #}
    {% set tuned = sqlbayes._tuning(lesson, rows, sqlbayes._every_nth(job, [sqlbayes._evidence_limit(lesson.model), 30000] | min), job.judged_folds) %}
    {% set boosted = sqlbayes._boosting_path(dict(job, compared=tuned.condition)) if job.free.classes else none %}
    {% set is_better = boosted and boosted.round and boosted.compared < [tuned.loss, tuned.given_loss] | min %}
    {% set learned = sqlbayes._boosted_points(job, boosted) if is_better else sqlbayes._tuned_points(lesson.model, tuned) %}
    {% do sqlbayes._drop(lesson.scratch.values()) %}
    {% do log(
        'sqlbayes: the held-out log loss of ' ~ lesson.model.name ~ ' is ' ~ tuned.given_loss | round(4) ~ ', ' ~ tuned.loss | round(4) ~ ' when tuned'
        ~ (', and ' ~ boosted.compared | round(4) ~ ' after round ' ~ boosted.round if boosted else '')
        ~ '. It keeps the ' ~ ('boosted' if is_better else 'tuned' if tuned.is_better else 'plain') ~ ' model.', info=true,
    ) %}
    {% do return(learned) %}
{% endmacro %}


{# A condition on row_id that about `wanted` of the sampled rows meet. #}
{% macro _every_nth(job, wanted) %}
    {% do return('mod(row_id, ' ~ ((job.row_count / [wanted, 1] | max) | round(0, 'ceil') | int) ~ ') = 0') %}
{% endmacro %}
