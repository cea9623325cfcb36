{#
    The CTEs and closing SELECT of `evaluate`, for a plan from `_judging`. A label that the model lacks matches no
    class: such rows are `strangers`, each a miss with a probability of zero.
#}
{% macro _metrics(plan) %}
{% set parts = plan.parts %}
{% set per_class = parts + ['class_index'] %}
{% set epsilon = sqlbayes._number(2.220446049250313e-16) %}
{% set clipped = '-ln(least(greatest(#, ' ~ epsilon ~ '), 1 - ' ~ epsilon ~ '))' %}
{% set strangers = '(sums.row_count - known)' %}
{% set own, for_class = {
    'precision': 'correct / nullif(predicted, 0)', 'recall': 'correct / nullif(support, 0)', 'f1': '2 * correct / nullif(support + predicted, 0)',
    'average_precision': 'average_precision', 'ks': 'ks',
} if plan.positive else {}, [] %}
{% for name, value in own.items() %}
    {% do for_class.append(sqlbayes._pivot(value, plan.positive) ~ ' as class_' ~ name) %}
{% endfor %}
{{ sqlbayes._judged(plan) }}
sqlbayes_standings as (
    select
        {{ per_class | join(', ') }}, standing,
        sum(weight * hit) as positives,
        sum(weight * (1 - hit)) as negatives,
        sum(case when is_chosen then weight else 0 end) as predicted,
        sum(case when is_chosen then weight * hit else 0 end) as correct,
        sum(case when hit = 1 then weight * {{ clipped.replace('#', 'probability') }} else 0 end) as loss,
        sum(case when hit = 1 then weight * {{ clipped.replace('#', 'prior') }} else 0 end) as baseline_loss,
        sum(case when is_usual then weight * hit else 0 end) as baseline_correct,
        sum(case when abs(probability - hit) > 1e-50 then weight * power(probability - hit, 2) else 0 end) as squared_error
    from sqlbayes_judged
    group by {{ per_class | join(', ') }}, standing
),

-- AUC is the share of pairs of a positive and a negative in which the positive stands higher. Ties count half.
{{ sqlbayes._step('outranked', 'standings', [
    'sum(negatives) over (\n            ' ~ sqlbayes._partition_by(parts[:1] + ['class_index'])
    ~ ' order by standing rows between unbounded preceding and current row\n        ) - negatives / 2 as outranked',
] + (sqlbayes._running_sums(parts[:1] + ['class_index'], 'standing') if plan.positive else [])) }}

sqlbayes_class_metrics as (
    select
        {{ per_class | join(', ') }},
        sum(positives) as support,
        sum(predicted) as predicted,
        sum(correct) as correct,
        sum(loss) as loss,
        sum(baseline_loss) as baseline_loss,
        sum(baseline_correct) as baseline_correct,
        sum(squared_error) as squared_error,
        {% if plan.positive %}
        sum(positives * hits / (hits + alarms)) / nullif(sum(positives), 0) as average_precision,
        max(abs(hits / nullif(all_positives, 0) - alarms / nullif(all_negatives, 0))) as ks,
        {% endif %}
        sum(positives * outranked) / nullif(sum(positives) * sum(negatives), 0) as auc
    from sqlbayes_outranked
    group by {{ per_class | join(', ') }}
),

sqlbayes_metric_sums as (
    select
        {{ sqlbayes._list(parts + [
            'sum(predicted) as row_count',
            'sum(support) as known',
            'count(*) as classes',
            'count(case when support = 0 and predicted > 0 then 1 end) as only_predicted',
            'sum(correct) as correct',
            'sum(correct / nullif(support, 0)) as recalls',
            'sum(2 * correct / nullif(support + predicted, 0)) as f1s',
            'sum(loss) as loss',
            'sum(squared_error) as squared_error',
            'avg(auc) as roc_auc',
            'sum(baseline_correct) as baseline_correct',
            'sum(baseline_loss) as baseline_loss',
        ] + for_class) }}
    from sqlbayes_class_metrics
    {{ sqlbayes._group_by(parts) }}
),

sqlbayes_label_counts as (
    select {{ (parts[:1] + ['nullif(count(distinct actual_text), 0) as labels']) | join(', ') }}
    from sqlbayes_rows
    {{ sqlbayes._group_by(parts[:1]) }}
),

select
    {{ sqlbayes._sliced_columns(plan.slices, 'sums', dict(
        {'fold': 'cast(sums.held_out as integer)'} if plan.model.folded else {},
        row_count=sqlbayes._as_count('coalesce(sums.row_count, 0)', plan.weighted),
        accuracy='correct / sums.row_count',
        balanced_accuracy='coalesce(recalls, 0) / labels',
        macro_f1='f1s / (labels + only_predicted)',
        log_loss='(loss - ' ~ strangers ~ ' * ln(' ~ epsilon ~ ')) / sums.row_count',
        brier_score='(squared_error + ' ~ strangers ~ ') / sums.row_count / case when classes <= 2 then 2 else 1 end',
        roc_auc='roc_auc',
        baseline_accuracy='baseline_correct / sums.row_count',
        baseline_log_loss='(baseline_loss - ' ~ strangers ~ ' * ln(' ~ epsilon ~ ')) / sums.row_count',
        **sqlbayes._references(own, 'class_@')
    )) }}
from sqlbayes_metric_sums as sums
{{ 'inner join sqlbayes_label_counts as counted on counted.part = sums.part' if parts else 'cross join sqlbayes_label_counts as counted' }}
{% endmacro %}
