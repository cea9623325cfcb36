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


{% macro _refuse_other_label(candidate, serving) %}
    {% if candidate.label | lower != serving.label | lower %}
        {% do sqlbayes._error(
            candidate.name ~ " predicts the label '" ~ candidate.label ~ "', and the versions in " ~ serving.name ~ " predict '"
            ~ serving.label ~ "', so they cannot be compared. Start a registry of another name for it."
        ) %}
    {% endif %}
{% endmacro %}


{#
    The `_verdict` on a candidate, with its `figures` and the `rival` figure of the `serving` model, which is that `version`.
    Both are measured by the serving model's weights, since a candidate must not choose its own yardstick.
#}
{% macro _contest(rule, candidate, serving, version, source) %}
    {% set weights = (serving or candidate).sample_weight %}
    {% set figures = sqlbayes._overall_metrics(dict(candidate, sample_weight=weights), source) %}
    {% set has_rival = serving and figures.row_count %}
    {% set rival = sqlbayes._overall_metrics(serving, dict(source, may_lack_features=true))[rule.metric] if has_rival else none %}
    {% set verdict = sqlbayes._verdict(rule, figures, version, rival) %}
    {% set note = '' if weights == candidate.sample_weight or not has_rival
        else " (both are weighted by '" ~ weights ~ "')" if weights else ' (both are measured without weights)' %}
    {% set note = note ~ '. To change the weights on purpose, raise tolerance for one run' if note and not verdict.is_promoted else note %}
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
            'log_loss is ' ~ figures.log_loss | round(4) ~ ', which is worse than the baseline of ' ~ figures.baseline_log_loss | round(4)
            ~ ' from the priors alone'
        ) %}
    {% endif %}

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
