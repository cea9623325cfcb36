{# Picking a row's class, and those that follow it. #}

{#
    None for the argmax; {positive, threshold}; or {unit, extras}, where predicting class j costs `unit` unless it
    is right, plus extras[j][i] if the actual class is i. Costs are scaled to at most 1, so that the tolerance
    for ties is relative to the largest. With neither argument, a model's own threshold holds.
#}
{% macro _decision(model, positive, threshold, costs) %}
    {% if threshold is not none and costs is not none %}
        {% do sqlbayes._error('pass threshold or costs, not both. Remove one.') %}
    {% elif threshold is not none and positive is none %}
        {% do sqlbayes._error('threshold needs positive_class, the class whose probability it applies to.') %}
    {% elif threshold is not none %}
        {% do return({'positive': positive, 'threshold': sqlbayes._number(sqlbayes._real('threshold', threshold, 0, 1))}) %}
    {% elif costs is none and 'threshold' in sqlbayes._cutoff_names(model) %}
        {% do return({'positive': sqlbayes._class_index(model, 'positive_class', model.cutoffs.positive_class), 'threshold': 'cutoff_threshold'}) %}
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


{% macro _positive_index(model, positive_class) %}
    {% do return(none if positive_class is none else sqlbayes._class_index(model, 'positive_class', positive_class)) %}
{% endmacro %}


{# Those of 'threshold', 'confidence' and 'coverage' that `with_cutoffs` stored in the model. #}
{% macro _cutoff_names(model) %}
    {% do return(model.cutoffs.names if model.cutoffs else []) %}
{% endmacro %}


{# A condition on a probability. The margin lets one that equals the cut-off reach it, whatever its rounding. #}
{% macro _reaches(probability, cutoff) %}
    {% do return(probability ~ ' >= ' ~ cutoff ~ ' * (1 - 1e-11)') %}
{% endmacro %}


{# A template: the class is in the row's conformal set. #}
{% macro _in_set() %}
    {% do return('(' ~ sqlbayes._reaches('odds@ / total', 'cutoff_coverage') ~ ' and gap@ <= ' ~ sqlbayes._bounds().widest ~ ')') %}
{% endmacro %}


{# Select items for each class's `merit` under a decision: the class with the lowest is predicted. #}
{% macro _merits(plan, decision) %}
    {% set special = {} %}
    {% if 'threshold' in decision %}
        {% set usual = sqlbayes._rounded('gap@') %}
        {% do special.update({decision.positive: 'case when ' ~ sqlbayes._reaches('odds@ / total', decision.threshold) ~ ' then -1 else 1.5e300 end'}) %}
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
    The scorer's steps up to the decision. Returns their `ctes`, the name of the `last` (without its prefix), which adds
    cutoff_<name> to the columns of sqlbayes_softmax, and the column that has the class_index of the `choice`.
#}
{% macro _decided(plan, decision, log_odds=false) %}
    {% set cutoffs = [] %}
    {% for name in sqlbayes._cutoff_names(plan.model) %}
        {% set stored = "(select max(value) from sqlbayes_model where kind = 'cutoff' and category = '" ~ name ~ "')" %}
        {% do cutoffs.append((plan.frozen.cutoffs[name] if plan.frozen else stored) ~ ' as cutoff_' ~ name) %}
    {% endfor %}
    {% set last = 'cutoffs' if cutoffs else 'softmax' %}
    {% set ctes %}
{{ sqlbayes._scores(plan) }}
{{ sqlbayes._softmax(plan, log_odds) }}
{{ sqlbayes._step('cutoffs', 'softmax', cutoffs) if cutoffs }}
{% if decision %}
{{ sqlbayes._step('merits', last, sqlbayes._merits(plan, decision)) }}
{{ sqlbayes._step('lowest', 'merits', [sqlbayes._across(plan, 'min', 'merit@') ~ ' as lowest']) }}
{{ sqlbayes._step('decided', 'lowest', [sqlbayes._first_class(plan, 'merit@ = lowest') ~ ' as decided']) }}
{% endif %}
    {% endset %}
    {% do return({'ctes': ctes, 'last': 'decided' if decision else last, 'choice': 'decided' if decision else 'leader'}) %}
{% endmacro %}


{#
    The `steps` of `_decided` with one more column, `name`: the class_index of the most probable class that is none of
    those in the columns `taken`, or NULL if the row's segment has no other.
#}
{% macro _with_next_class(plan, steps, name, taken) %}
    {% set is_free = (sqlbayes._each('$ <> #', taken) | join(' and ')).replace('$', '#') ~ ' and gap@ <= ' ~ sqlbayes._bounds().widest %}
    {% set nearest = sqlbayes._across(plan, 'min', 'case when ' ~ is_free ~ ' then gap@ else 2e300 end') %}
    {% set ctes %}
{{ steps.ctes }}
{{ sqlbayes._step(name ~ '_gaps', steps.last, [nearest ~ ' as gap_of_' ~ name]) }}
{{ sqlbayes._step(name, name ~ '_gaps', [sqlbayes._first_class(plan, is_free ~ ' and gap@ - gap_of_' ~ name ~ ' < 5e-11') ~ ' as ' ~ name]) }}
    {% endset %}
    {% do return(dict(steps, ctes=ctes, last=name)) %}
{% endmacro %}


{#
    CTEs ending in sqlbayes_choices, one row per scored row with unseen, choice (a class_index) and probability, and what is
    `asked` for: p_<index> for the classes that are `wanted`; log_odds of a `positive` class; choice_<place> and probability_<place>
    down to the place `top`; the `reasons`; and confident and set_size, if the model has their cut-offs.
#}
{% macro _choices(plan, decision, asked) %}
{% set state = namespace(steps=sqlbayes._decided(plan, decision, asked.positive)) %}
{% set choice, cutoffs = state.steps.choice, sqlbayes._cutoff_names(plan.model) %}
{% set keys = plan.carried | list if plan.wide else ['row_key'] %}
{% set once = '#' if plan.wide else 'max(#)' %}
{# The leader's odds are 1, up to a tie's rounding. Beside other probabilities they are looked up, so that the columns are equal. #}
{% set columns = {
    'unseen': once.replace('#', 'unseen'),
    'choice': once.replace('#', choice),
    'probability': sqlbayes._of_class(plan, choice, 'odds@ / total') if decision or asked.wanted else once.replace('#', '1 / total'),
} %}
{% for index in asked.wanted %}
    {% set probability = sqlbayes._of_class(plan, index, 'odds@ / total') %}
    {% do columns.update({'p_' ~ index: probability if plan.wide else 'coalesce(' ~ probability ~ ', 0)'}) %}
{% endfor %}
{% do columns.update({'log_odds': sqlbayes._of_class(plan, asked.positive, sqlbayes._log_odds())} if asked.positive else {}) %}
{% for place in range(2, asked.top + 1) %}
    {% set name = 'choice_' ~ place %}
    {% set state.steps = sqlbayes._with_next_class(plan, state.steps, name, [choice] + sqlbayes._each('choice_#', range(2, place))) %}
    {% do columns.update({name: once.replace('#', name), 'probability_' ~ place: sqlbayes._of_class(plan, name, 'odds@ / total')}) %}
{% endfor %}
{% if 'confidence' in cutoffs %}
    {% do columns.update({'confident': sqlbayes._reaches(columns.probability, once.replace('#', 'cutoff_confidence'))}) %}
{% endif %}
{% if 'coverage' in cutoffs %}
    {% set members = sqlbayes._all_classes(plan, 'case when ' ~ sqlbayes._in_set() ~ ' then 1 else 0 end') %}
    {% do columns.update({'set_size': members if plan.wide else 'sum(' ~ members ~ ')'}) %}
{% endif %}
{% set reasons = sqlbayes._reasons(plan, state.steps, asked.positive, asked.reasons) if asked.reasons else dict(state.steps, columns={}, join='') %}
{{ reasons.ctes }}
sqlbayes_choices as (
    select {{ sqlbayes._row(keys + sqlbayes._aliased(dict(columns, **reasons.columns))) }}
    from sqlbayes_{{ reasons.last }}{{ reasons.join }}{{ ' group by row_key' if not plan.wide }}
),
{% endmacro %}
