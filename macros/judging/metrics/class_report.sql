{# Returns a row per class that is actual or predicted: class_label, precision, recall, f1 and support. 0/0 is 0. #}
{% macro class_report(model, source, weighted=true, positive_class=none, threshold=none, costs=none) %}
    {% set options = ['weighted', 'positive_class', 'threshold', 'costs'] %}
    {% set model = sqlbayes._begin('class_report', model, kwargs, options) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set deciding = {'positive_class': positive_class, 'threshold': threshold, 'costs': costs} %}
    {% set plan = sqlbayes._judging(model, sqlbayes._source(source), weighted, deciding=deciding) %}

    {% set query %}{% call sqlbayes._query('class_report') %}
{{ sqlbayes._confusion(plan) }}
-- Each cell of the matrix counts once for its actual class and once for its predicted class.
sqlbayes_sides as (
    select
        confusion.*,
        slot = 1 as is_actual,
        case when slot = 1 then actual_class else predicted_class end as class_label,
        case when slot = 1 then actual_text else class_text end as label_text
    from sqlbayes_confusion as confusion
    cross join ({{ sqlbayes._integers(1, 2) }}) as slots
),

sqlbayes_tallies as (
    select
        {{ (plan.parts + ['class_label']) | join(', ') }},
        sum(case when is_actual then n else 0 end) as support,
        sum(case when is_actual then 0 else n end) as predicted,
        sum(case when is_actual then n * hit else 0 end) as correct
    from sqlbayes_sides
    group by {{ (plan.parts + ['class_label', 'label_text']) | join(', ') }}
),

select
    {{ sqlbayes._report_columns(model, 'tallies', {
        'class_label': 'class_label',
        'precision': 'coalesce(correct / nullif(predicted, 0), 0)',
        'recall': 'coalesce(correct / nullif(tallies.support, 0), 0)',
        'f1': '2 * correct / (tallies.support + predicted)',
        'support': sqlbayes._as_count('tallies.support', plan.weighted),
    }) }}
from sqlbayes_tallies as tallies
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
