{# Labelled rows in order of a class's probability, from which the curves are read. #}

{#
    Select items on `positives` and `negatives`: their sums from the highest `score` down, as hits (true positives) and
    alarms (false positives), and their totals.
#}
{% macro _running_sums(keys, score) %}
    {% set partition = sqlbayes._partition_by(keys) %}
    {% set running -%}
        over ({{ partition }} order by {{ score }} desc rows between unbounded preceding and current row)
    {%- endset %}
    {% do return([
        'sum(positives) ' ~ running ~ ' as hits',
        'sum(negatives) ' ~ running ~ ' as alarms',
        'sum(positives) over (' ~ partition ~ ') as all_positives',
        'sum(negatives) over (' ~ partition ~ ') as all_negatives',
    ]) %}
{% endmacro %}


{# A select item: how many `negatives` have a lower `score`, with those of an equal one counted half. #}
{% macro _outranked(keys, score) -%}
    sum(negatives) over (
            {{ sqlbayes._partition_by(keys) }}
            order by {{ score }} rows between unbounded preceding and current row
        ) - negatives / 2 as outranked
{%- endmacro %}


{#
    CTEs ending in sqlbayes_outcomes, for a plan from `_judging` with log odds: a row per part, class (or its `positive`
    one) and distinct probability, as `threshold`, with positives, negatives, their `_running_sums` and the `lightest`
    weight. Probabilities that differ by rounding alone are one. So are all that round to 0 or to 1, unless rows are
    ranked `by_log_odds`.
#}
{% macro _outcomes(plan, by_log_odds=false) %}
{% set keys = (plan.parts + ['class_index', 'class_label']) | join(', ') %}
{{ sqlbayes._judged(plan) }}
sqlbayes_standings as (
    select
        {{ keys }}, standing, min(probability) as threshold, min(weight) as lightest,
        sum(weight * hit) as positives, sum(weight * (1 - hit)) as negatives
    from sqlbayes_judged
    {{ 'where class_index = ' ~ plan.positive if plan.positive }}
    group by {{ keys }}, standing
),

{% if not by_log_odds %}
sqlbayes_thresholds as (
    select {{ keys }}, threshold, min(lightest) as lightest, sum(positives) as positives, sum(negatives) as negatives
    from sqlbayes_standings
    group by {{ keys }}, threshold
),
{% endif %}
{{ sqlbayes._step(
    'outcomes', 'standings' if by_log_odds else 'thresholds',
    sqlbayes._running_sums(plan.parts[:1] + ['class_index'], 'standing' if by_log_odds else 'threshold'),
) }}
{% endmacro %}
