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
        {% set threshold = sqlbayes._number(sqlbayes._real('threshold', threshold, 0, 1)) %}
        {% do return({'positive': positive, 'threshold': threshold}) %}
    {% elif costs is not none %}
        {% do return(sqlbayes._cost_decision(model, costs)) %}
    {% elif 'threshold' in sqlbayes._cutoff_names(model) %}
        {% set positive = sqlbayes._class_index(model, 'positive_class', model.cutoffs.positive_class) %}
        {% do return({'positive': positive, 'threshold': 'cutoff_threshold'}) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{% macro _cost_decision(model, costs) %}
    {% set entries = [] %}
    {% for actual, row in sqlbayes._mapping('costs', costs, "{'fraud': {'ok': 50}}").items() %}
        {% set i = sqlbayes._class_index(model, 'costs', actual) %}
        {% for predicted, cost in sqlbayes._mapping("costs['" ~ actual ~ "']", row, "{'ok': 50}").items() %}
            {% set cost = sqlbayes._real("costs['" ~ actual ~ "']['" ~ predicted ~ "']", cost) %}
            {% set j = sqlbayes._class_index(model, 'costs', predicted) %}
            {% do entries.append({'i': i, 'j': j, 'cost': cost, 'size': cost | abs}) %}
        {% endfor %}
    {% endfor %}
    {% set largest = (entries | map(attribute='size') | list + [1]) | max %}
    {% set unit, extras = 1 / largest, {} %}
    {% for entry in entries %}
        {% set extra = entry.cost / largest - (0 if entry.i == entry.j else unit) %}
        {% do extras.setdefault(entry.j, {}).update({entry.i: extra}) %}
    {% endfor %}
    {% do return({'unit': unit, 'extras': extras}) %}
{% endmacro %}


{% macro _positive_index(model, positive_class) %}
    {% if positive_class is none %}
        {% do return(none) %}
    {% endif %}
    {% do return(sqlbayes._class_index(model, 'positive_class', positive_class)) %}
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
{% macro _in_set() -%}
    ({{ sqlbayes._reaches('odds@ / total', 'cutoff_coverage') }} and gap@ <= {{ sqlbayes._bounds().widest }})
{%- endmacro %}


{# Select items for each class's `merit` under a decision: the class with the lowest is predicted. #}
{% macro _merits(plan, decision) %}
    {% set special = {} %}
    {% if 'threshold' in decision %}
        {% set usual = sqlbayes._rounded('gap@') %}
        {% set first_or_last -%}
            case when {{ sqlbayes._reaches('odds@ / total', decision.threshold) }} then -1 else 1.5e300 end
        {%- endset %}
        {% do special.update({decision.positive: sqlbayes._last_if_absent(plan, first_or_last)}) %}
    {% else %}
        {% set miss = sqlbayes._number(decision.unit) ~ ' * (1 - odds@ / total)' %}
        {% set usual = sqlbayes._rounded(miss) %}
        {% for predicted, extras in decision.extras.items() %}
            {% set cost = [miss] %}
            {% for actual, extra in extras.items() %}
                {% set probability = sqlbayes._of_class(plan, actual, 'odds@ / total', window=true) %}
                {% do cost.append(sqlbayes._number(extra) ~ ' * coalesce(' ~ probability ~ ', 0)') %}
            {% endfor %}
            {% do special.update({predicted: sqlbayes._last_if_absent(plan, sqlbayes._rounded(cost | join(' + ')))}) %}
        {% endfor %}
    {% endif %}
    {% do return(sqlbayes._by_class(plan, 'merit', sqlbayes._last_if_absent(plan, usual), special)) %}
{% endmacro %}


{# A class that the row's segment lacks is never chosen. #}
{% macro _last_if_absent(plan, merit) -%}
    {%- if plan.model.scope -%}
        case when gap@ > {{ sqlbayes._bounds().widest }} then 2e300 else {{ merit }} end
    {%- else -%}
        {{ merit }}
    {%- endif -%}
{%- endmacro %}


{#
    The scorer's steps up to the decision. Returns their `ctes`, the name of the `last` (without its prefix), which
    adds cutoff_<name> to the columns of sqlbayes_softmax, and the column that has the class_index of the `choice`.
#}
{% macro _decided(plan, decision, log_odds=false) %}
    {% set cutoffs = [] %}
    {% for name in sqlbayes._cutoff_names(plan.model) %}
        {% set stored -%}
            (select max(value) from sqlbayes_model where kind = 'cutoff' and category = '{{ name }}')
        {%- endset %}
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
    {% set last, choice = 'decided' if decision else last, 'decided' if decision else 'leader' %}
    {% do return({'ctes': ctes, 'last': last, 'choice': choice}) %}
{% endmacro %}


{#
    The `steps` of `_decided` with one more column, `name`: the class_index of the most probable class that is none of
    those in the columns `taken`, or NULL if the row's segment has no other.
#}
{% macro _with_next_class(plan, steps, name, taken) %}
    {% set is_free -%}
        {% for column in taken %}# <> {{ column }} and {% endfor %}gap@ <= {{ sqlbayes._bounds().widest }}
    {%- endset %}
    {% set nearest = sqlbayes._across(plan, 'min', 'case when ' ~ is_free ~ ' then gap@ else 2e300 end') %}
    {% set first = sqlbayes._first_class(plan, is_free ~ ' and gap@ - gap_of_' ~ name ~ ' < 5e-11') %}
    {% set ctes %}
{{ steps.ctes }}
{{ sqlbayes._step(name ~ '_gaps', steps.last, [nearest ~ ' as gap_of_' ~ name]) }}
{{ sqlbayes._step(name, name ~ '_gaps', [first ~ ' as ' ~ name]) }}
    {% endset %}
    {% do return(dict(steps, ctes=ctes, last=name)) %}
{% endmacro %}
