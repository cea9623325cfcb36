{#
    Returns a row per distinct probability of `positive_class`, with the outcome of calling every row positive
    whose probability is at least that threshold: the four counts, the ROC rates, precision, recall and lift.
#}
{% macro threshold_curve(model, source, positive_class, weighted=true) %}
    {% set model = sqlbayes._begin('threshold_curve', model, kwargs, ['weighted']) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% elif positive_class is not defined %}
        {% do sqlbayes._error('threshold_curve needs positive_class, one of: ' ~ model.classes[:20] | join(', ') ~ '.') %}
    {% endif %}
    {% set plan = sqlbayes._judging(model, sqlbayes._source(source), weighted, log_odds=true) %}
    {% set partition = sqlbayes._partition_by(plan.parts[:1]) %}
    {% set running = 'over (' ~ partition ~ ' order by threshold desc rows between unbounded preceding and current row)' %}
    {% set precision = 'hits / (hits + alarms)' %}

    {% set query %}{% call sqlbayes._query('threshold_curve') %}
{{ sqlbayes._judged(plan) }}
-- Probabilities that differ by rounding alone make one threshold, and so do all that round to 0 or to 1.
sqlbayes_standings as (
    select
        {{ (plan.parts + ['min(probability) as threshold']) | join(', ') }},
        sum(weight * hit) as positives,
        sum(weight * (1 - hit)) as negatives
    from sqlbayes_judged
    where class_index = {{ sqlbayes._class_index(model, 'positive_class', positive_class) }}
    group by {{ (plan.parts + ['standing']) | join(', ') }}
),

sqlbayes_thresholds as (
    select {{ (plan.parts + ['threshold']) | join(', ') }}, sum(positives) as positives, sum(negatives) as negatives
    from sqlbayes_standings
    group by {{ (plan.parts + ['threshold']) | join(', ') }}
),

{{ sqlbayes._step('outcomes', 'thresholds', [
    'sum(positives) ' ~ running ~ ' as hits',
    'sum(negatives) ' ~ running ~ ' as alarms',
    'sum(positives) over (' ~ partition ~ ') as all_positives',
    'sum(negatives) over (' ~ partition ~ ') as all_negatives',
]) }}

select
    {{ sqlbayes._report_columns(model, 'outcomes', {
        'threshold': 'threshold',
        'true_positives': sqlbayes._as_count('hits', plan.weighted),
        'false_positives': sqlbayes._as_count('alarms', plan.weighted),
        'false_negatives': sqlbayes._as_count('all_positives - hits', plan.weighted),
        'true_negatives': sqlbayes._as_count('all_negatives - alarms', plan.weighted),
        'true_positive_rate': 'hits / nullif(all_positives, 0)',
        'false_positive_rate': 'alarms / nullif(all_negatives, 0)',
        'precision': precision,
        'recall': 'hits / nullif(all_positives, 0)',
        'lift': precision ~ ' * (all_positives + all_negatives) / nullif(all_positives, 0)',
    }) }}
from sqlbayes_outcomes as outcomes
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
