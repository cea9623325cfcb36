{#
    Returns one row per source row: the `keep` columns, predicted_class, probability and unseen_features; then
    positive_probability and log_odds with `positive_class`, and p_<class> with `probabilities`.
#}
{% macro predict(model, source, keep=none, probabilities=false, positive_class=none, threshold=none, costs=none, prefix='', shape='auto') %}
    {% set model = sqlbayes._begin(
        'predict', model, kwargs, ['keep', 'probabilities', 'positive_class', 'threshold', 'costs', 'prefix', 'shape'],
    ) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% elif prefix is not string %}
        {% do sqlbayes._error("prefix must be text such as 'churn_', not '" ~ prefix ~ "'.") %}
    {% endif %}
    {% set positive = none if positive_class is none else sqlbayes._class_index(model, 'positive_class', positive_class) %}
    {% set decision = sqlbayes._decision(model, positive, threshold, costs) %}
    {% set plan = sqlbayes._plan(model, sqlbayes._source(source), keep, shape=shape) %}
    {% do return(sqlbayes._predictions(plan, sqlbayes._flag('probabilities', probabilities), positive, decision, prefix)) %}
{% endmacro %}


{% macro _predictions(plan, probabilities, positive=none, decision=none, prefix='') %}
    {% set model = plan.model %}
    {% set pairs = 'select class_index, class_label from sqlbayes_classes' ~ (" where segment = 'all'" if model.scope else '') %}
    {% set labels = plan.frozen.labels if plan.frozen else sqlbayes._labels(pairs, 'results.choice') %}
    {% set wanted = plan.classes | map(attribute='index') | list if probabilities else [] %}
    {% set added = {
        prefix ~ 'predicted_class': labels.label,
        prefix ~ 'probability': 'results.probability',
        prefix ~ 'unseen_features': 'cast(results.unseen as integer)',
    } %}
    {% if positive %}
        {% do added.update({
            prefix ~ 'positive_probability': 'results.p_' ~ positive,
            prefix ~ 'log_odds': sqlbayes._null_if_infinite('results.log_odds'),
        }) %}
    {% endif %}
    {% for name in (sqlbayes._probability_names(model.classes, prefix) if wanted else []) %}
        {% do added.update({name: 'results.p_' ~ loop.index}) %}
    {% endfor %}
    {% if model.is_versioned and not plan.frozen %}
        {% do added.update({prefix ~ 'model_version': '(select cast(max(version) as integer) from sqlbayes_model)'}) %}
    {% endif %}
    {% set advice = 'List the others with --keep.' if plan.frozen else "Pass a prefix such as prefix='model_', or leave the column out of keep." %}

    {% set query %}{% call sqlbayes._query('predict') %}
{{ sqlbayes._choices(plan, decision, wanted or ([positive] if positive else []), positive) }}
select {{ sqlbayes._broadcast(['classes'] if labels.join else []) }}
    {{ sqlbayes._result_columns(plan, added, advice) }}
from sqlbayes_choices as results
{{ labels.join }}
{{ plan.rejoin }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
