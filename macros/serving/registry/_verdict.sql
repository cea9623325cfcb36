{# Whether a candidate is promoted, and why. #}

{#
    metric      the one by which a candidate is compared with the serving version
    tolerance   the share by which it may be worse
    bounds      for each entry of at_least and at_most: its `metric`, its `value`, and that `argument`
    max_shift   the share by which the holdout may have changed since the last promotion, or none
#}
{% macro _promotion_rule(metric, tolerance, at_least, at_most, max_shift) %}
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
        'max_shift': none if max_shift in [none, ''] else sqlbayes._real('max_shift', max_shift, 0),
    }) %}
{% endmacro %}


{#
    is_promoted   true if the candidate is to serve
    reason        why, or why not
    figures       its `evaluate` columns on the holdout
    rival         the serving version's `metric` there, or none
    profile       its `_holdout_profile`, or none if there are no rows
    is_shifted    true if `max_shift` rejects it
#}
{% macro _verdict(is_promoted, reason, figures, rival=none, profile=none, is_shifted=false) %}
    {% do return({
        'is_promoted': is_promoted, 'reason': reason, 'figures': figures, 'rival': rival, 'profile': profile,
        'is_shifted': is_shifted,
    }) %}
{% endmacro %}


{#
    The `_verdict` on a candidate. `promotion` is the record of the `serving` model. Both models are measured by the
    serving one's weights, since a candidate must not choose its own yardstick.
#}
{% macro _contest(rule, candidate, serving, promotion, source) %}
    {% set weights = (serving or candidate).sample_weight %}
    {% set figures = sqlbayes._overall_metrics(dict(candidate, sample_weight=weights), source) %}
    {% if not figures.row_count %}
        {% do return(sqlbayes._verdict(false, 'the holdout has no labelled row', figures)) %}
    {% endif %}
    {% set rival = sqlbayes._overall_metrics(serving, dict(source, may_lack_features=true))[rule.metric] if serving
        else none %}
    {% set faults, summary = sqlbayes._faults(rule, figures, promotion.version if serving else none, rival) %}
    {% set note = '' if weights == candidate.sample_weight
        else " (both are weighted by '" ~ weights ~ "')" if weights else ' (both are measured without weights)' %}
    {% if note and faults %}
        {% set note = note ~ '. To change the weights on purpose, raise tolerance for one run' %}
    {% endif %}

    {% set survey = sqlbayes._survey_holdout(candidate, serving, source) %}
    {% set limit = 0.25 if rule.max_shift is none else rule.max_shift %}
    {% set shifts = sqlbayes._shifts(survey, promotion, [candidate, serving], figures.baseline_log_loss, limit)
        if survey.serving else [] %}
    {% set is_shifted = shifts | length > 0 and rule.max_shift is not none %}
    {% if shifts and not is_shifted %}
        {% do log(
            'sqlbayes: warning: ' ~ shifts | join('; ') ~ '. With max_shift=0.25 that would reject ' ~ candidate.name
            ~ '.', info=true,
        ) %}
    {% endif %}
    {% set advice = '. Check the labels and the features. If the change is real, leave out max_shift for one run' %}
    {% set faults = (shifts if is_shifted else []) + ([candidate.unmet] if candidate.unmet else []) + faults %}
    {% set reason = (faults | join('; ') or summary) ~ note ~ (advice if is_shifted else '') %}
    {% do return(sqlbayes._verdict(not faults, reason, figures, rival, survey.candidate, is_shifted)) %}
{% endmacro %}


{#
    (what is wrong with a candidate's `figures`, a summary of them). `rival` is the figure of the `serving` version, if
    there is one.
#}
{% macro _faults(rule, figures, serving, rival) %}
    {% set faults, own = [], figures[rule.metric] %}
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
    {% do return((faults, summary)) %}
{% endmacro %}
