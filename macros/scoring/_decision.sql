{# How `predict` picks a class when it is not simply the most probable one. #}

{#
    None for the argmax; {positive, threshold}; or {unit, extras}, where predicting class j costs `unit` unless it
    is right, plus extras[j][i] if the actual class is i. Costs are scaled to at most 1, so that the tolerance
    for ties is relative to the largest.
#}
{% macro _decision(model, positive, threshold, costs) %}
    {% if threshold is not none and costs is not none %}
        {% do sqlbayes._error('predict takes threshold or costs, not both. Remove one.') %}
    {% elif threshold is not none and positive is none %}
        {% do sqlbayes._error('threshold needs positive_class, the class whose probability it applies to.') %}
    {% elif threshold is not none %}
        {% do return({'positive': positive, 'threshold': sqlbayes._real('threshold', threshold, 0, 1)}) %}
    {% elif costs is none %}
        {% do return(none) %}
    {% endif %}

    {% set entries = [] %}
    {% for actual, row in sqlbayes._mapping('costs', costs, "{'fraud': {'ok': 50}}").items() %}
        {% set i = sqlbayes._class_index(model, 'costs', actual) %}
        {% for predicted, cost in sqlbayes._mapping("costs['" ~ actual ~ "']", row, "{'ok': 50}").items() %}
            {% set cost = sqlbayes._real("costs['" ~ actual ~ "']['" ~ predicted ~ "']", cost) %}
            {% do entries.append({'i': i, 'j': sqlbayes._class_index(model, 'costs', predicted), 'cost': cost, 'size': cost | abs}) %}
        {% endfor %}
    {% endfor %}
    {% set largest = (entries | map(attribute='size') | list + [1]) | max %}
    {% set unit = 1 / largest %}
    {% set extras = {} %}
    {% for entry in entries %}
        {% do extras.setdefault(entry.j, {}).update({entry.i: entry.cost / largest - (0 if entry.i == entry.j else unit)}) %}
    {% endfor %}
    {% do return({'unit': unit, 'extras': extras}) %}
{% endmacro %}


{# Select items for each class's `merit` under a decision: the class with the lowest is predicted. #}
{% macro _merits(plan, decision) %}
    {% set special = {} %}
    {% if 'threshold' in decision %}
        {% set usual = sqlbayes._rounded('gap@') %}
        {# The margin lets a probability that equals the threshold reach it, whatever its rounding. #}
        {% do special.update({
            decision.positive: 'case when odds@ / total >= ' ~ sqlbayes._number(decision.threshold * (1 - 1e-11)) ~ ' then -1 else 1.5e300 end'
        }) %}
    {% else %}
        {% set miss = sqlbayes._number(decision.unit) ~ ' * (1 - odds@ / total)' %}
        {% set usual = sqlbayes._rounded(miss) %}
        {% for predicted, extras in decision.extras.items() %}
            {% set cost = [miss] %}
            {% for actual, extra in extras.items() %}
                {% do cost.append(sqlbayes._number(extra) ~ ' * coalesce(' ~ sqlbayes._of_class(plan, actual, 'odds@ / total', window=true) ~ ', 0)') %}
            {% endfor %}
            {% do special.update({predicted: sqlbayes._rounded(cost | join(' + '))}) %}
        {% endfor %}
    {% endif %}
    {# A class that the row's segment lacks is never chosen. #}
    {% set guard = 'case when gap@ > ' ~ sqlbayes._bounds().widest ~ ' then 2e300 else $ end' if plan.model.scope else '$' %}
    {% for index in special | list %}
        {% do special.update({index: guard.replace('$', special[index])}) %}
    {% endfor %}
    {% do return(sqlbayes._by_class(plan, 'merit', guard.replace('$', usual), special)) %}
{% endmacro %}


{#
    CTEs ending in sqlbayes_choices, one row per scored row with unseen, choice (a class_index) and probability,
    p_<index> for each class in `wanted`, and log_odds if there is a `positive` class.
#}
{% macro _choices(plan, decision, wanted, positive) %}
{% set choice = 'decided' if decision else 'leader' %}
{% set keys = plan.carried | list if plan.wide else ['row_key'] %}
{% set once = '#' if plan.wide else 'max(#)' %}
{# The leader's odds are 1, up to a tie's rounding. Beside other probabilities they are looked up, so that the columns are equal. #}
{% set columns = {
    'unseen': once.replace('#', 'unseen'),
    'choice': once.replace('#', choice),
    'probability': sqlbayes._of_class(plan, choice, 'odds@ / total') if decision or wanted else once.replace('#', '1 / total'),
} %}
{% for index in wanted %}
    {% set probability = sqlbayes._of_class(plan, index, 'odds@ / total') %}
    {% do columns.update({'p_' ~ index: probability if plan.wide else 'coalesce(' ~ probability ~ ', 0)'}) %}
{% endfor %}
{% do columns.update({'log_odds': sqlbayes._of_class(plan, positive, sqlbayes._log_odds())} if positive else {}) %}
{{ sqlbayes._scores(plan) }}
{{ sqlbayes._softmax(plan, log_odds=positive) }}
{% if decision %}
{{ sqlbayes._step('merits', 'softmax', sqlbayes._merits(plan, decision)) }}
{{ sqlbayes._step('lowest', 'merits', [sqlbayes._across(plan, 'min', 'merit@') ~ ' as lowest']) }}
{{ sqlbayes._step('decided', 'lowest', [sqlbayes._first_class(plan, 'merit@ = lowest') ~ ' as decided']) }}
{% endif %}
sqlbayes_choices as (
    select {{ sqlbayes._row(keys + sqlbayes._aliased(columns)) }}
    from sqlbayes_{{ 'decided' if decision else 'softmax' }}{{ ' group by row_key' if not plan.wide }}
),
{% endmacro %}
