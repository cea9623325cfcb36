{# Whether a candidate is promoted, and why. #}

{% macro _promotion_rule(metric, tolerance, at_least, at_most) %}
    {% set names, bounds = sqlbayes._metric_names(), [] %}
    {% for argument, given in [('at_least', at_least), ('at_most', at_most)] %}
        {% for name, value in sqlbayes._mapping(argument, given, "{'roc_auc': 0.8}").items() %}
            {% do bounds.append({
                'metric': sqlbayes._choice('each key of ' ~ argument, name, names), 'argument': argument,
                'value': sqlbayes._real(argument ~ "['" ~ name ~ "']", value),
            }) %}
        {% endfor %}
    {% endfor %}
    {% do return({
        'metric': sqlbayes._choice('metric', metric, names[1:-2]), 'tolerance': sqlbayes._real('tolerance', tolerance, 0), 'bounds': bounds,
    }) %}
{% endmacro %}


{# `evaluate`'s figures over all segments together, for a `_visible` source. #}
{% macro _overall_metrics(model, source) %}
    {% set query %}{% call sqlbayes._query('evaluate') %}
{{ sqlbayes._metrics(dict(sqlbayes._judging(model, source, log_odds=true), parts=[], slices={})) }}
    {% endcall %}{% endset %}
    {% do return(sqlbayes._numbers_of(sqlbayes._show_newlines(source.opening) ~ query)[0]) %}
{% endmacro %}


{# {is_promoted, reason}. `rival` is the figure of the `serving` version, if there is one. #}
{% macro _verdict(rule, figures, serving, rival) %}
    {% set faults, own = [], figures[rule.metric] %}
    {% if not figures.row_count %}
        {% do return({'is_promoted': false, 'reason': 'the holdout has no labelled row'}) %}
    {% endif %}
    {% for bound in rule.bounds %}
        {% set value = figures[bound.metric] %}
        {% if value is none or (value < bound.value if bound.argument == 'at_least' else value > bound.value) %}
            {% do faults.append(
                bound.metric ~ (' cannot be measured' if value is none else ' is ' ~ value | round(4))
                ~ ', and must be ' ~ bound.argument.replace('_', ' ') ~ ' ' ~ bound.value
            ) %}
        {% endif %}
    {% endfor %}

    {% set summary = rule.metric ~ (' cannot be measured on the holdout' if own is none else ' is ' ~ own | round(4)) %}
    {% if own is none %}
        {% do faults.append(summary) %}
    {% elif rival is not none %}
        {% set summary = summary ~ ' against ' ~ rival | round(4) ~ ' for version ' ~ serving %}
        {% set shortfall = own - rival if rule.metric in ['log_loss', 'brier_score'] else rival - own %}
        {% do faults.extend([summary ~ ', which is worse by more than ' ~ (100 * rule.tolerance) | round(4) ~ '%'] if shortfall > rule.tolerance * rival + 1e-12 else []) %}
    {% endif %}
    {% do return({'is_promoted': not faults, 'reason': faults | join('; ') or summary}) %}
{% endmacro %}
