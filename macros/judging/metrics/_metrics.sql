{#
    The CTEs and closing SELECT of `evaluate`, for a plan from `_judging`. A label that the model lacks matches no
    class: such rows are `strangers`, each a miss with a probability of zero.
#}
{% macro _metrics(plan) %}
{{ sqlbayes._class_metrics(plan) }}
{{ sqlbayes._metrics_over_classes(plan) }}
{% endmacro %}


{# The log loss of a `probability`. As in scikit-learn, one of 1 counts as machine epsilon less. #}
{% macro _probability_loss(probability) %}
    {% set bounded %}least(greatest({{ probability }}, 1e-300), 1 - 2.220446049250313e-16){% endset %}
    {% do return(sqlbayes._clipped_loss('-ln(' ~ bounded ~ ')')) %}
{% endmacro %}


{# CTEs ending in sqlbayes_class_metrics, a row per part and class. #}
{% macro _class_metrics(plan) %}
{% set per_class = plan.parts + ['class_index'] %}
{% set ranking_keys = plan.parts[:1] + ['class_index'] %}
{% set outranked = sqlbayes._outranked(ranking_keys, 'standing') %}
{% set running_sums = sqlbayes._running_sums(ranking_keys, 'standing') if plan.positive else [] %}
{{ sqlbayes._judged(plan) }}
sqlbayes_standings as (
    select
        {{ per_class | join(', ') }}, standing,
        sum(weight * hit) as positives,
        sum(weight * (1 - hit)) as negatives,
        sum(case when is_chosen then weight else 0 end) as predicted,
        sum(case when is_chosen then weight * hit else 0 end) as correct,
        sum(case when hit = 1 then weight * {{ sqlbayes._probability_loss('probability') }} else 0 end) as loss,
        sum(case when hit = 1 then weight * {{ sqlbayes._probability_loss('prior') }} else 0 end) as baseline_loss,
        sum(case when is_usual then weight * hit else 0 end) as baseline_correct,
        sum(
            case when abs(probability - hit) > 1e-50 then weight * power(probability - hit, 2) else 0 end
        ) as squared_error
    from sqlbayes_judged
    group by {{ per_class | join(', ') }}, standing
),

-- AUC is the share of pairs of a positive and a negative in which the positive stands higher. Ties count half.
{{ sqlbayes._step('outranked', 'standings', [outranked] + running_sums) }}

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
{% endmacro %}


{# From sqlbayes_class_metrics to the closing SELECT. #}
{% macro _metrics_over_classes(plan) %}
{% set parts = plan.parts %}
{% set of_positive_class = {
    'precision': 'correct / nullif(predicted, 0)',
    'recall': 'correct / nullif(support, 0)',
    'f1': '2 * correct / nullif(support + predicted, 0)',
    'average_precision': 'average_precision',
    'ks': 'ks',
} if plan.positive else {} %}
{% set strangers = '(sums.row_count - known)' %}
{% set strangers_loss = strangers ~ ' * ' ~ sqlbayes._clipped_loss(sqlbayes._bounds().widest) %}
{% set columns = {'fold': 'cast(sums.held_out as integer)'} if plan.model.folded else {} %}
{% do columns.update({
    'row_count': sqlbayes._as_count('coalesce(sums.row_count, 0)', plan.weighted),
    'accuracy': 'correct / sums.row_count',
    'balanced_accuracy': 'coalesce(recalls, 0) / labels',
    'macro_f1': 'f1s / (labels + only_predicted)',
    'log_loss': '(loss + ' ~ strangers_loss ~ ') / sums.row_count',
    'brier_score': '(squared_error + ' ~ strangers ~ ') / sums.row_count / case when classes <= 2 then 2 else 1 end',
    'roc_auc': 'roc_auc',
    'baseline_accuracy': 'baseline_correct / sums.row_count',
    'baseline_log_loss': '(baseline_loss + ' ~ strangers_loss ~ ') / sums.row_count',
}) %}
{% for name in of_positive_class %}
    {% do columns.update({name: 'class_' ~ name}) %}
{% endfor %}
sqlbayes_metric_sums as (
    select
        {{ sqlbayes._each('#,', parts) | join(' ') }}
        sum(predicted) as row_count,
        sum(support) as known,
        count(*) as classes,
        count(case when support = 0 and predicted > 0 then 1 end) as only_predicted,
        sum(correct) as correct,
        sum(correct / nullif(support, 0)) as recalls,
        sum(2 * correct / nullif(support + predicted, 0)) as f1s,
        sum(loss) as loss,
        sum(squared_error) as squared_error,
        avg(auc) as roc_auc,
        sum(baseline_correct) as baseline_correct,
        sum(baseline_loss) as baseline_loss
        {%- for name, value in of_positive_class.items() %},
        {{ sqlbayes._pivot(value, plan.positive) }} as class_{{ name }}
        {%- endfor %}
    from sqlbayes_class_metrics
    {{ sqlbayes._group_by(parts) }}
),

sqlbayes_label_counts as (
    select {{ (parts[:1] + ['nullif(count(distinct actual_text), 0) as labels']) | join(', ') }}
    from sqlbayes_rows
    {{ sqlbayes._group_by(parts[:1]) }}
),

select
    {{ sqlbayes._sliced_columns(plan.slices, 'sums', columns) }}
from sqlbayes_metric_sums as sums
{% if parts %}
inner join sqlbayes_label_counts as counted on counted.part = sums.part
{% else %}
cross join sqlbayes_label_counts as counted
{% endif %}
{% endmacro %}


{# `evaluate`'s figures over all segments together, for a `_visible` source. #}
{% macro _overall_metrics(model, source) %}
    {% set query %}{% call sqlbayes._query('evaluate') %}
{{ sqlbayes._metrics(dict(sqlbayes._judging(model, source, log_odds=true), parts=[], slices={})) }}
    {% endcall %}{% endset %}
    {% do return(sqlbayes._numbers_of(sqlbayes._show_newlines(source.opening) ~ query)[0]) %}
{% endmacro %}
