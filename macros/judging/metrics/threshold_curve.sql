{#
    Returns a row per distinct probability of `positive_class`, with the outcome of calling every row positive
    whose probability is at least that threshold: the four counts, the ROC rates, precision, recall and lift.
#}
{% macro threshold_curve(model, source, positive_class, weighted=true) %}
    {% set model = sqlbayes._begin('threshold_curve', model, kwargs, ['weighted']) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set deciding = sqlbayes._required_class('threshold_curve', model, positive_class) %}
    {% set plan = sqlbayes._judging(model, sqlbayes._source(source), weighted, log_odds=true, deciding=deciding) %}
    {% set precision = 'hits / (hits + alarms)' %}

    {% set query %}{% call sqlbayes._query('threshold_curve') %}
{{ sqlbayes._outcomes(plan) }}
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
