{#
    Returns one row (per segment and value of `by`): row_count, accuracy, balanced_accuracy, macro_f1, log_loss,
    brier_score, roc_auc, baseline_accuracy and baseline_log_loss; and for a `positive_class` its precision, recall, f1,
    average_precision and ks.
#}
{% macro evaluate(model, source, weighted=true, by=[], positive_class=none, threshold=none, costs=none) %}
    {% set options = ['weighted', 'by', 'positive_class', 'threshold', 'costs'] %}
    {% set model = sqlbayes._begin('evaluate', model, kwargs, options) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set deciding = {'positive_class': positive_class, 'threshold': threshold, 'costs': costs} %}
    {% set source = sqlbayes._source(source) %}
    {% set plan = sqlbayes._judging(model, source, weighted, log_odds=true, by=by, deciding=deciding) %}

    {% set query %}{% call sqlbayes._query('evaluate') %}
{{ sqlbayes._metrics(plan) }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
