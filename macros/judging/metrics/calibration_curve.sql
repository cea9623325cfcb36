{#
    Returns a row per class and bin of its probability that holds any rows: class_label, bin, bin_lower,
    bin_upper, row_count, predicted_rate and observed_rate. A 'uniform' bin includes its upper end. A 'quantile' one
    holds about as many rows as each other, and its ends are their lowest and highest probability.
#}
{% macro calibration_curve(model, source, positive_class=none, bins=10, weighted=true, strategy='uniform') %}
    {% set options = ['positive_class', 'bins', 'weighted', 'strategy'] %}
    {% set model = sqlbayes._begin('calibration_curve', model, kwargs, options) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set bins = sqlbayes._whole('bins', bins, 1, 1000) %}
    {% set is_uniform = sqlbayes._choice('strategy', strategy, ['uniform', 'quantile']) == 'uniform' %}
    {% set deciding = {'positive_class': positive_class} %}
    {% set plan = sqlbayes._judging(model, sqlbayes._source(source), weighted, log_odds=true, deciding=deciding) %}
    {% set keys = (plan.parts + ['class_index', 'class_label', 'slot']) | join(', ') %}
    {# The share of the other rows that are below a probability, as interpolated quantiles count it. #}
    {% set per_class = sqlbayes._partition_by(plan.parts[:1] + ['class_index']) %}
    {% set quantile -%}
        coalesce(
            (all_positives + all_negatives - hits - alarms)
                / nullif(all_positives + all_negatives - least(min(lightest) over ({{ per_class }}), 1), 0),
            0
        )
    {%- endset %}
    {% set position = sqlbayes._cast('threshold' if is_uniform else quantile, 'double') %}
    {% set slot %}greatest(ceil({{ position }} * {{ bins }} - 1e-11) - 1, 0) as slot{% endset %}

    {% set query %}{% call sqlbayes._query('calibration_curve') %}
{{ sqlbayes._outcomes(plan) }}
{{ sqlbayes._step('slotted', 'outcomes', [slot]) }}
sqlbayes_rates as (
    select
        {{ keys }}, min(threshold) as lowest, max(threshold) as highest, sum(positives + negatives) as n,
        sum(case when threshold > 1e-200 then (positives + negatives) * threshold else 0 end)
            / sum(positives + negatives) as predicted_rate,
        sum(positives) / sum(positives + negatives) as observed_rate
    from sqlbayes_slotted
    group by {{ keys }}
),

select
    {{ sqlbayes._report_columns(model, 'rates', {
        'class_label': 'class_label',
        'bin': 'cast(slot as integer)',
        'bin_lower': sqlbayes._cast('slot', 'double') ~ ' / ' ~ bins if is_uniform else 'lowest',
        'bin_upper': sqlbayes._cast('slot + 1', 'double') ~ ' / ' ~ bins if is_uniform else 'highest',
        'row_count': sqlbayes._as_count('n', plan.weighted),
        'predicted_rate': 'predicted_rate',
        'observed_rate': 'observed_rate',
    }) }}
from sqlbayes_rates as rates
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
