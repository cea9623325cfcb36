{# Returns a row per pair that occurs: actual_class, predicted_class and row_count. #}
{% macro confusion_matrix(model, source, weighted=true, positive_class=none, threshold=none, costs=none) %}
    {% set options = ['weighted', 'positive_class', 'threshold', 'costs'] %}
    {% set model = sqlbayes._begin('confusion_matrix', model, kwargs, options) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set deciding = {'positive_class': positive_class, 'threshold': threshold, 'costs': costs} %}
    {% set plan = sqlbayes._judging(model, sqlbayes._source(source), weighted, deciding=deciding) %}

    {% set query %}{% call sqlbayes._query('confusion_matrix') %}
{{ sqlbayes._confusion(plan) }}
select
    {{ sqlbayes._report_columns(model, 'confusion', {
        'actual_class': 'actual_class',
        'predicted_class': 'predicted_class',
        'row_count': sqlbayes._as_count('n', plan.weighted),
    }) }}
from sqlbayes_confusion as confusion
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
