{#
    Returns a row per group of about equal size, from the highest scores for `positive_class` down: score_group,
    row_count, positives, positive_rate, lift, cumulative_capture and min_probability. Tied rows go to the group of the
    first of them.
#}
{% macro lift_table(model, source, positive_class, groups=10, weighted=true) %}
    {% set model = sqlbayes._begin('lift_table', model, kwargs, ['groups', 'weighted']) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set groups = sqlbayes._whole('groups', groups, 1, 1000) %}
    {% set deciding = sqlbayes._required_class('lift_table', model, positive_class) %}
    {% set plan = sqlbayes._judging(model, sqlbayes._source(source), weighted, log_odds=true, deciding=deciding) %}
    {% set keys = (plan.parts + ['slot']) | join(', ') %}
    {% set slot -%}
        least(
            floor((hits + alarms - positives - negatives) * {{ groups }} / (all_positives + all_negatives) + 1e-11) + 1,
            {{ groups }}
        ) as slot
    {%- endset %}

    {% set query %}{% call sqlbayes._query('lift_table') %}
{{ sqlbayes._outcomes(plan, by_log_odds=true) }}
{{ sqlbayes._step('slotted', 'outcomes', [slot]) }}
sqlbayes_groups as (
    select
        {{ keys }}, sum(positives + negatives) as n, sum(positives) as found, min(threshold) as threshold,
        max(hits) / nullif(max(all_positives), 0) as capture,
        max(all_positives) / max(all_positives + all_negatives) as base_rate
    from sqlbayes_slotted
    group by {{ keys }}
),

select
    {{ sqlbayes._report_columns(model, 'grouped', {
        'score_group': 'cast(slot as integer)',
        'row_count': sqlbayes._as_count('n', plan.weighted),
        'positives': sqlbayes._as_count('found', plan.weighted),
        'positive_rate': 'found / n',
        'lift': 'found / n / nullif(base_rate, 0)',
        'cumulative_capture': 'capture',
        'min_probability': 'threshold',
    }) }}
from sqlbayes_groups as grouped
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
