{#
    Returns a row per period and model_version of stored `scores`: row_count, mean_probability and flagged_share, and
    over the rows whose label is in `outcomes` by now, labelled_count, positive_rate, log_loss, roc_auc, precision and
    recall.
#}
{% macro monitor(
    scores, outcomes, key, time, label, positive_class, period='week', sample_weight=none, by=[], prefix=''
) %}
    {% if not execute %}
        {% do return('') %}
    {% endif %}
    {% do sqlbayes._refuse_unknown('monitor', kwargs, [
        'scores', 'outcomes', 'key', 'time', 'label', 'positive_class', 'period', 'sample_weight', 'by', 'prefix',
    ]) %}
    {% if positive_class is not defined or positive_class is none %}
        {% do sqlbayes._error('monitor needs positive_class: the class whose probability the scores hold.') %}
    {% endif %}
    {% set key, calendar = sqlbayes._key_names('key', key), sqlbayes._periods(period) %}
    {% set scores, outcomes = sqlbayes._best_seen(scores, 'monitor'), sqlbayes._best_seen(outcomes, 'monitor') %}
    {% set slices = sqlbayes._segment_columns(scores, sqlbayes._names('by', by), role='by') %}
    {% set slice_columns = sqlbayes._segment_column_names(slices | length) %}
    {% set parts = ['period_number', 'model_version'] + slice_columns %}
    {% set columns = {
        'period': sqlbayes._as_of(calendar, sqlbayes._period_start(calendar, 'period_number')),
        'model_version': 'model_version',
        'row_count': sqlbayes._as_count('row_count', sample_weight),
        'mean_probability': 'probabilities / row_count',
        'flagged_share': 'flagged / row_count',
        'labelled_count': sqlbayes._as_count('positives + negatives', sample_weight),
        'positive_rate': 'positives / nullif(positives + negatives, 0)',
        'log_loss': 'loss / nullif(positives + negatives, 0)',
        'roc_auc': 'ordered_pairs / nullif(positives * negatives, 0)',
        'precision': 'hits / nullif(hits + alarms, 0)',
        'recall': 'hits / nullif(positives, 0)',
    } %}
    {% set loss = sqlbayes._probability_loss('case when hit = 1 then probability else 1 - probability end') %}

    {% set query %}{% call sqlbayes._query('monitor') %}
{{ sqlbayes._scores_with_labels(
    scores, outcomes, key, time, label, positive_class, calendar, sample_weight, slices, prefix
) }}
sqlbayes_standings as (
    select
        {{ parts | join(', ') }}, probability,
        sum(weight) as row_count,
        sum(weight * flag) as flagged,
        sum(case when hit = 1 then weight else 0 end) as positives,
        sum(case when hit = 0 then weight else 0 end) as negatives,
        sum(case when hit = 1 then weight * flag else 0 end) as hits,
        sum(case when hit = 0 then weight * flag else 0 end) as alarms,
        sum(case when hit is null then 0 else weight * {{ loss }} end) as loss
    from sqlbayes_labelled
    group by {{ parts | join(', ') }}, probability
),

-- AUC is the share of pairs of a positive and a negative in which the positive stands higher. Ties count half.
{{ sqlbayes._step('outranked', 'standings', [sqlbayes._outranked(parts, 'probability')]) }}
sqlbayes_periods as (
    select
        {{ parts | join(', ') }},
        sum(row_count) as row_count,
        sum(case when probability > 1e-200 then row_count * probability else 0 end) as probabilities,
        sum(flagged) as flagged,
        sum(positives) as positives,
        sum(negatives) as negatives,
        sum(hits) as hits,
        sum(alarms) as alarms,
        sum(loss) as loss,
        sum(positives * outranked) as ordered_pairs
    from sqlbayes_outranked
    group by {{ parts | join(', ') }}
),

select
    {{ sqlbayes._sliced_columns(dict(zip(sqlbayes._names('by', by), slice_columns)), 'periods', columns) }}
from sqlbayes_periods as periods
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# The `_calendar` of a period: 'day', 'week' (from Monday), 'month' or a duration. #}
{% macro _periods(period) %}
    {% set word = period | trim | lower if period is string else none %}
    {% if word and word not in ['day', 'week', 'month'] and not modules.re.match('[0-9]', word) %}
        {% do sqlbayes._error(
            "period must be 'day', 'week', 'month' or a duration such as '14 days', not '" ~ period ~ "'."
        ) %}
    {% endif %}
    {% do return(sqlbayes._calendar('1 ' ~ word if word in ['day', 'week'] else period, none, none, 'period')) %}
{% endmacro %}
