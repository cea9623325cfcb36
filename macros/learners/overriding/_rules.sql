{# From the rules that a person wrote to the cells that they name. #}

{#
    For each of the `given` rules:

    feature    the `_feature` or pair that it is about
    codes      the texts of the codes that it sets, or none for all of them
    odds       the points that it gives them, as log odds of the second class
    recorded   the rule as the snapshot stores it, with its positive_class
#}
{% macro _matched_rules(model, positive, given) %}
    {% set example = "{'feature': 'plan', 'value': 'legacy', 'points': 0}" %}
    {% if given is not defined or given is string or given is not iterable %}
        {% do sqlbayes._error('rules must be a list of mappings such as ' ~ example ~ '.') %}
    {% endif %}
    {% set given, rules = [given] if given is mapping else given | list, [] %}
    {% for rule in given %}
        {% set owner = 'rule ' ~ loop.index %}
        {% set keys = ['feature', 'value', 'from', 'to', 'points', 'note'] %}
        {% do sqlbayes._refuse_unknown(owner, sqlbayes._mapping(owner, rule, example), keys) %}
        {% if not rule or 'feature' not in rule or 'points' not in rule %}
            {% do sqlbayes._error(owner ~ " needs a 'feature' and 'points', as in " ~ example ~ '.') %}
        {% endif %}
        {% set feature = sqlbayes._named_feature(model.features + model.pairs, owner, rule.feature) %}
        {% if not feature.type.is_coded %}
            {% do sqlbayes._error(
                owner ~ ' names the ' ~ feature.kind ~ " feature '" ~ feature.name ~ "', which has a formula and no "
                ~ 'cells. List it under binned in fit.'
            ) %}
        {% endif %}
        {% set points = sqlbayes._real("the 'points' of " ~ owner, rule.points, -40, 40) %}
        {% set recorded = dict(rule, feature=feature.name, points=points, positive_class=model.classes[positive - 1]) %}
        {% for name in ['value', 'note'] if rule.get(name) is not none %}
            {% do recorded.update({name: sqlbayes._class_text(rule[name])}) %}
        {% endfor %}
        {% do rules.append({
            'feature': feature, 'codes': none, 'odds': points if positive == 2 else -points, 'recorded': recorded,
        }) %}
    {% endfor %}

    {% set cells = sqlbayes._cells_of_features(model, rules | map(attribute='feature') | list) %}
    {% for rule in rules %}
        {% set subject = 'rule ' ~ loop.index ~ " for '" ~ rule.feature.name ~ "'" %}
        {% do rule.update({'codes': sqlbayes._ruled_codes(subject, rule, cells.get(rule.feature.name, {}))}) %}
    {% endfor %}
    {% do return(rules) %}
{% endmacro %}


{# {feature name: {code: a bin's lower edge, or none}} for the cells of these features, over all segments. #}
{% macro _cells_of_features(model, features) %}
    {% set query %}{% call sqlbayes._query('cells') %}
{{ sqlbayes._open_model(model) }}
{{ sqlbayes._scorecard(model) }}
{{ sqlbayes._cell_odds(model) }}
select ':' || feature as name, ':' || code as code_text, bin_lower
from sqlbayes_cells
where code is not null and not is_missing and {{ sqlbayes._is_one_of(features) }}
    {{ "and segment = 'all'" if model.scope }}
    {% endcall %}{% endset %}
    {% set cells = {} %}
    {% for name, code, lower in run_query(query).rows %}
        {% do cells.setdefault(name[1:], {}).update({code[1:]: none if lower is none else lower | float}) %}
    {% endfor %}
    {% do return(cells) %}
{% endmacro %}


{% macro _ruled_codes(subject, rule, cells) %}
    {% set feature, given = rule.feature, rule.recorded %}
    {% set has_range = 'from' in given or 'to' in given %}
    {% if has_range and ('value' in given or not feature.type.is_binned) %}
        {% do sqlbayes._error(subject ~ ": 'from' and 'to' are for bins, and 'value' is for the rest.") %}
    {% elif has_range %}
        {% do return(sqlbayes._bins_in_range(subject, given.get('from'), given.get('to'), cells)) %}
    {% elif 'value' not in given %}
        {% do return(none) %}
    {% elif given.value in [none, sqlbayes._missing_code()] %}
        {% if not feature.missing or feature.type.missing_code is none %}
            {% do sqlbayes._error(
                subject ~ " matches no cell, since the model skips missing ones. Fit it with missing='category'."
            ) %}
        {% endif %}
        {% do return([feature.type.missing_code | string]) %}
    {% elif feature.type.is_binned %}
        {% do sqlbayes._error(
            subject ~ " has a 'value', which would cut a bin. Give 'from' and 'to'."
            ~ sqlbayes._nearest_edges(given.value | float, cells)
        ) %}
    {% elif feature.type.is_pair %}
        {% do sqlbayes._error(subject ~ " has a 'value', and a pair is only set as a whole. Remove it.") %}
    {% endif %}
    {% set code = given.value if given.value in cells else sqlbayes._respelled(given.value, feature.truth) %}
    {% if code not in cells %}
        {% do sqlbayes._error(
            subject ~ " matches no cell, since training never saw '" ~ given.value ~ "'."
            ~ (sqlbayes._suggestion(given.value, (cells | list)[:2000]) or ' points_table lists its values.')
        ) %}
    {% endif %}
    {% do return([code]) %}
{% endmacro %}


{# The codes of the bins from one edge up to, but not including, another. None stands for no limit. #}
{% macro _bins_in_range(subject, start, end, cells) %}
    {% for name, edge in [('from', start), ('to', end)] if edge is not none %}
        {% if sqlbayes._real("the '" ~ name ~ "' of " ~ subject, edge) not in cells.values() | list %}
            {% do sqlbayes._error(
                subject ~ ' would cut a bin at ' ~ edge ~ '.' ~ sqlbayes._nearest_edges(edge, cells)
                ~ ' Use one of those, or give fit its own bin_edges, which also keeps them from moving.'
            ) %}
        {% endif %}
    {% endfor %}
    {% set codes = [] %}
    {% for code, lower in cells.items() %}
        {% set is_above = start is none or (lower is not none and lower >= start) %}
        {% do codes.append(code) if is_above and (end is none or lower is none or lower < end) %}
    {% endfor %}
    {% if not codes %}
        {% do sqlbayes._error(subject ~ " matches no cell. Its 'from' must be below its 'to'.") %}
    {% endif %}
    {% do return(codes | sort) %}
{% endmacro %}


{% macro _nearest_edges(number, cells) %}
    {% set edges, texts = cells.values() | reject('none') | sort, [] %}
    {% for edge in (edges | select('le', number) | list)[-1:] + (edges | select('gt', number) | list)[:1] %}
        {% do texts.append(sqlbayes._class_text(edge)) %}
    {% endfor %}
    {% do return(
        ' It has no edges.' if not texts
        else (' The nearest edges are ' if texts[1:] else ' The nearest edge is ') ~ texts | join(' and ') ~ '.'
    ) %}
{% endmacro %}


{# A condition on `feature` and the `column` that holds a code's text: one of the rules sets that cell. #}
{% macro _is_ruled(rules, column) %}
    {% set conditions = [] %}
    {% for rule in rules %}
        {% set feature = rule.feature %}
        {% if rule.codes is not none %}
            {% set codes = column ~ ' in (' ~ sqlbayes._literals(rule.codes) | join(', ') ~ ')' %}
        {% elif feature.type.missing_code is none or feature.missing %}
            {% set codes = column ~ ' is not null' %}
        {% else %}
            {% set codes = column ~ ' <> ' ~ sqlbayes._literal(feature.type.missing_code | string) %}
        {% endif %}
        {% do conditions.append('feature = ' ~ feature.literal ~ ' and ' ~ codes) %}
    {% endfor %}
    {% do return('(' ~ (conditions | join('\n        or ') or 'false') ~ ')') %}
{% endmacro %}
