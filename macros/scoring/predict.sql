{#
    Returns one row per source row: the `keep` columns, predicted_class, probability and unseen_features; then the
    columns that other arguments ask for, and those that come with a model's cut-offs or version.
#}
{% macro predict(model, source, keep=none, probabilities=false, positive_class=none,
    threshold=none, costs=none, prefix='', shape='auto', reasons=0, top=1, scale=none) %}
    {% set model = sqlbayes._begin('predict', model, kwargs, [
        'keep', 'probabilities', 'positive_class', 'threshold', 'costs', 'prefix', 'shape', 'reasons', 'top', 'scale',
    ]) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% elif prefix is not string %}
        {% do sqlbayes._error("prefix must be text such as 'churn_', not '" ~ prefix ~ "'.") %}
    {% endif %}
    {% do sqlbayes._required_class('scale', model, positive_class) if scale is not none %}
    {% set asked = {
        'scale': sqlbayes._scale(scale),
        'positive': sqlbayes._positive_index(model, positive_class),
        'named': sqlbayes._named_probabilities(model, probabilities, prefix),
        'reasons': sqlbayes._whole('reasons', reasons or 0, 0, 20),
        'top': sqlbayes._whole('top', 1 if top is none else top, 1, 20),
    } %}
    {% set plan = sqlbayes._plan(model, sqlbayes._source(source), keep, shape=shape, explained=asked.reasons) %}
    {% set decision = sqlbayes._decision(model, asked.positive, threshold, costs) %}
    {% do return(sqlbayes._predictions(plan, decision, asked, prefix)) %}
{% endmacro %}


{# (column name, class index) for the classes whose probabilities are asked for. #}
{% macro _named_probabilities(model, probabilities, prefix) %}
    {% set named = [] %}
    {% if probabilities is mapping %}
        {% for class_label, name in probabilities.items() %}
            {% set name = sqlbayes._name("probabilities['" ~ class_label ~ "']", name) %}
            {% do named.append((prefix ~ name, sqlbayes._class_index(model, 'probabilities', class_label))) %}
        {% endfor %}
    {% elif sqlbayes._flag('probabilities', probabilities) %}
        {% set names = sqlbayes._probability_names(model.classes, prefix) %}
        {% do named.extend(zip(names, range(1, names | length + 1))) %}
    {% endif %}
    {% do return(named) %}
{% endmacro %}


{# `asked` is as for `_choices`, with the `named` probabilities in place of those wanted, and any `_scale`. #}
{% macro _predictions(plan, decision, asked, prefix='') %}
    {% set model, cutoffs = plan.model, sqlbayes._cutoff_names(plan.model) %}
    {% set classes -%}
        select class_index, class_label from sqlbayes_classes{{ " where segment = 'all'" if model.scope }}
    {%- endset %}
    {% set labels = plan.frozen.labels if plan.frozen else sqlbayes._labels(classes, 'results.choice', 'classes') %}
    {% set joins = {'classes': labels.join} if labels.join else {} %}

    {# The columns, as (name, expression), that come before and after the named probabilities. #}
    {% set before, after = [
        ('predicted_class', labels.label),
        ('probability', 'results.probability'),
        ('unseen_features', 'cast(results.unseen as integer)'),
    ], [] %}
    {% if asked.positive %}
        {% do before.append(('positive_probability', 'results.p_' ~ asked.positive)) %}
        {% do before.append(('log_odds', sqlbayes._null_if_infinite('results.log_odds'))) %}
    {% endif %}
    {% if asked.scale %}
        {% set log_odds = sqlbayes._null_if_infinite('results.log_odds') %}
        {% set offset, factor = sqlbayes._number(asked.scale.offset), sqlbayes._number(asked.scale.factor) %}
        {% do before.append(('score', offset ~ ' + ' ~ factor ~ ' * ' ~ log_odds)) %}
    {% endif %}
    {% for place in range(2, asked.top + 1) %}
        {% set labels = sqlbayes._labels(classes, 'results.choice_' ~ place, 'classes_' ~ place) %}
        {% do joins.update({'classes_' ~ place: labels.join}) %}
        {% do after.append(('class_' ~ place, labels.label)) %}
        {% do after.append(('probability_' ~ place, 'results.probability_' ~ place)) %}
    {% endfor %}
    {% for place in range(1, asked.reasons + 1) %}
        {% do after.append(('reason_' ~ place, sqlbayes._uncollated('results.reason_' ~ place))) %}
        {% do after.append(('contribution_' ~ place, 'results.contribution_' ~ place)) %}
    {% endfor %}
    {% do after.extend([('confident', 'results.confident')] if 'confidence' in cutoffs else []) %}
    {% do after.extend([('set_size', 'cast(results.set_size as integer)')] if 'coverage' in cutoffs else []) %}
    {% if model.is_versioned and not plan.frozen %}
        {% do after.append(('model_version', '(select cast(max(version) as integer) from sqlbayes_model)')) %}
    {% endif %}

    {% set added, taken = {}, {} %}
    {% for name, value in before + asked.named + after %}
        {% set is_probability = value is number %}
        {% set name = name if is_probability else prefix ~ name %}
        {% if name | lower in taken %}
            {% do sqlbayes._error(
                "the result would have two columns named '" ~ name ~ "'. Give another name in probabilities."
            ) %}
        {% endif %}
        {% do taken.update({name | lower: true}) %}
        {% do added.update({name: 'results.p_' ~ value if is_probability else value}) %}
    {% endfor %}
    {% set wanted = asked.named | map('last') | list + ([asked.positive] if asked.positive else []) %}
    {% set advice = 'List the others with --keep.' if plan.frozen
        else "Pass a prefix such as prefix='model_', or leave the column out of keep." %}

    {% set query %}{% call sqlbayes._query('predict') %}
{{ sqlbayes._choices(plan, decision, dict(asked, wanted=wanted | unique | list)) }}
select {{ sqlbayes._broadcast(joins | list) }}
    {{ sqlbayes._result_columns(plan, added, advice) }}
from sqlbayes_choices as results
{{ joins.values() | join('\n') }}
{{ plan.rejoin }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
