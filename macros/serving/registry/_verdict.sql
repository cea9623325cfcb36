{# Whether a candidate is promoted, and why. #}

{#
    metric      the one by which a candidate is compared with the serving version
    tolerance   the share by which it may be worse
    bounds      for each entry of at_least and at_most: its `metric`, its `value`, and that `argument`
#}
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
        'metric': sqlbayes._choice('metric', metric, names[1:-2]),
        'tolerance': sqlbayes._real('tolerance', tolerance, 0),
        'bounds': bounds,
    }) %}
{% endmacro %}


{#
    The `_verdict` on a candidate, with its `figures` and the `rival` figure of the `serving` model, which is that
    `version`. Both are measured by the serving model's weights, since a candidate must not choose its own yardstick.
#}
{% macro _contest(rule, candidate, serving, version, source) %}
    {% set weights = (serving or candidate).sample_weight %}
    {% set figures = sqlbayes._overall_metrics(dict(candidate, sample_weight=weights), source) %}
    {% set has_rival = serving and figures.row_count %}
    {% set rival = sqlbayes._overall_metrics(serving, dict(source, may_lack_features=true))[rule.metric] if has_rival
        else none %}
    {% set verdict = sqlbayes._verdict(rule, figures, version, rival) %}
    {% set note = '' if weights == candidate.sample_weight or not has_rival
        else " (both are weighted by '" ~ weights ~ "')" if weights else ' (both are measured without weights)' %}
    {% if note and not verdict.is_promoted %}
        {% set note = note ~ '. To change the weights on purpose, raise tolerance for one run' %}
    {% endif %}
    {% do return(dict(verdict, reason=verdict.reason ~ note, figures=figures, rival=rival)) %}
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

    {% if figures.log_loss > figures.baseline_log_loss + 1e-9 %}
        {% do faults.append(
            'log_loss is ' ~ figures.log_loss | round(4) ~ ', which is worse than the baseline of '
            ~ figures.baseline_log_loss | round(4) ~ ' from the priors alone'
        ) %}
    {% endif %}

    {% set summary = rule.metric ~ (' cannot be measured on the holdout' if own is none else ' is ' ~ own | round(4)) %}
    {% if own is none %}
        {% do faults.append(summary) %}
    {% elif rival is not none %}
        {% set summary = summary ~ ' against ' ~ rival | round(4) ~ ' for version ' ~ serving %}
        {% set shortfall = own - rival if rule.metric in ['log_loss', 'brier_score'] else rival - own %}
        {% if shortfall > rule.tolerance * rival + 1e-12 %}
            {% do faults.append(summary ~ ', which is worse by more than ' ~ (100 * rule.tolerance) | round(4) ~ '%') %}
        {% endif %}
    {% endif %}
    {% do return({'is_promoted': not faults, 'reason': faults | join('; ') or summary}) %}
{% endmacro %}
