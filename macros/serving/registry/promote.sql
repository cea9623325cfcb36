{#
    Returns the rows to append to a registry: the `candidate` as the next version if it does well enough on `holdout`,
    or else one row that says why not; nothing for a candidate that was seen last time; or, with `pin`, a row that makes
    that version serve.
#}
{% macro promote(candidate, holdout, metric='log_loss', tolerance=0.02, at_least={}, at_most={}, pin=none) %}
    {% set options = ['metric', 'tolerance', 'at_least', 'at_most', 'pin'] %}
    {% set model = sqlbayes._begin('promote', candidate, kwargs, options) %}
    {% if model is none or not sqlbayes._is_running() %}
        {% do return(sqlbayes._unbuilt('promote needs dbt run or dbt build')) %}
    {% endif %}
    {% set rule = sqlbayes._promotion_rule(metric, tolerance, at_least, at_most) %}
    {% set pin = none if pin in [none, ''] else sqlbayes._version_number('pin', pin) %}
    {% set history = sqlbayes._registry_history() %}
    {% if flags.EMPTY %}
        {# The version 0 is no candidate. It lets the rest of an empty project build. #}
        {% do return(sqlbayes._appended(model, none if history.exists else sqlbayes._registry_record('settings', 0))) %}
    {% elif pin %}
        {% do return(sqlbayes._appended(model, sqlbayes._pin_record(history, pin), typed_like=this)) %}
    {% endif %}

    {% do sqlbayes._refuse_misfit(model) if history.exists %}
    {% set serving = sqlbayes._read_model(this) if history.serving else none %}
    {% do sqlbayes._refuse_other_label(model, serving) if serving %}
    {% set digest = sqlbayes._digest(model) %}
    {% set is_repeat = sqlbayes._is_same_candidate(digest, history.last) if history.last else false %}
    {# A candidate that had no rows to be judged on gets another chance when there are some. #}
    {% set source = sqlbayes._visible(holdout, 'promote') %}
    {% set verdict = none if is_repeat and history.last.row_count
        else sqlbayes._contest(rule, model, serving, history.serving, source) %}
    {% if is_repeat and not (verdict and verdict.figures.row_count) %}
        {% do log(
            'sqlbayes: ' ~ model.name ~ ' is the same as version ' ~ history.last.version ~ ', so nothing is added.',
            info=true,
        ) %}
        {% do return(sqlbayes._appended(model, none)) %}
    {% endif %}

    {% set record = sqlbayes._registry_record(
        'settings' if verdict.is_promoted else 'rejected', history.newest + 1, history.event + 1,
        reason=verdict.reason, metrics=verdict.figures, serving_metric=verdict.rival, digest=digest,
    ) %}
    {% set outcome = 'promoted' if verdict.is_promoted else 'rejected' %}
    {% do log('sqlbayes: version ' ~ record.version ~ ' is ' ~ outcome ~ ': ' ~ verdict.reason, info=true) %}
    {% do return(sqlbayes._appended(model, record)) %}
{% endmacro %}
