{#
    Returns a row per class and equal-width bin of its probability that holds any rows: class_label, bin, bin_lower,
    bin_upper, row_count, predicted_rate and observed_rate. A bin includes its upper end.
#}
{% macro calibration_curve(model, source, positive_class=none, bins=10, weighted=true) %}
    {% set model = sqlbayes._begin('calibration_curve', model, kwargs, ['positive_class', 'bins', 'weighted']) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set bins = sqlbayes._whole('bins', bins, 1, 1000) %}
    {% set plan = sqlbayes._judging(model, sqlbayes._source(source), weighted) %}
    {% set keys = (plan.parts + ['class_index', 'class_label', 'slot']) | join(', ') %}

    {% set query %}{% call sqlbayes._query('calibration_curve') %}
{{ sqlbayes._judged(plan) }}
{{ sqlbayes._step('slotted', 'judged', [
    'greatest(ceil(' ~ sqlbayes._cast('probability', 'double') ~ ' * ' ~ bins ~ ' - 1e-11) - 1, 0) as slot',
]) }}

sqlbayes_rates as (
    select
        {{ keys }},
        sum(weight) as n,
        sum(case when probability > 1e-200 then weight * probability else 0 end) / sum(weight) as predicted_rate,
        sum(weight * hit) / sum(weight) as observed_rate
    from sqlbayes_slotted
    {% if positive_class is not none %}
    where class_index = {{ sqlbayes._class_index(model, 'positive_class', positive_class) }}
    {% endif %}
    group by {{ keys }}
),

select
    {{ sqlbayes._report_columns(model, 'rates', {
        'class_label': 'class_label',
        'bin': 'cast(slot as integer)',
        'bin_lower': sqlbayes._cast('slot', 'double') ~ ' / ' ~ bins,
        'bin_upper': sqlbayes._cast('slot + 1', 'double') ~ ' / ' ~ bins,
        'row_count': sqlbayes._as_count('n', plan.weighted),
        'predicted_rate': 'predicted_rate',
        'observed_rate': 'observed_rate',
    }) }}
from sqlbayes_rates as rates
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
