{#
    Returns the rows to append to a registry: the `candidate` as the next version if it does well enough on `holdout`, or else
    one row that says why not; nothing for a candidate that was seen last time; or, with `pin`, a row that makes that version serve.
#}
{% macro promote(candidate, holdout, metric='log_loss', tolerance=0.02, at_least={}, at_most={}, pin=none) %}
    {% set model = sqlbayes._begin('promote', candidate, kwargs, ['metric', 'tolerance', 'at_least', 'at_most', 'pin']) %}
    {% if model is none or not sqlbayes._is_running() %}
        {% do return(sqlbayes._unbuilt('promote needs dbt run or dbt build')) %}
    {% endif %}
    {% set rule = sqlbayes._promotion_rule(metric, tolerance, at_least, at_most) %}
    {% set pin = none if pin in [none, ''] else sqlbayes._version_number('pin', pin) %}
    {% set history = sqlbayes._registry_history() %}
    {% if flags.EMPTY %}
        {# The version 0 is no candidate. It lets the rest of an empty project build. #}
        {% do return(sqlbayes._appended(model, {'version': 0} if not history.exists else none, with_model=not history.exists)) %}
    {% elif pin %}
        {% do return(sqlbayes._appended(model, sqlbayes._pin_record(history, pin), typed_like=this)) %}
    {% endif %}

    {% do sqlbayes._refuse_misfit(model) if history.exists %}
    {% set serving = sqlbayes._read_model(this) if history.serving else none %}
    {% do sqlbayes._refuse_other_label(model, serving) if serving %}
    {% set digest = dict(sqlbayes._digest(model), fine_digest=sqlbayes._fine_digest(model)) %}
    {% set is_repeat = sqlbayes._is_same_candidate(digest, history.last) if history.last else false %}
    {# A candidate that had no rows to be judged on gets another chance when there are some. #}
    {% set source = sqlbayes._visible(holdout, 'promote') %}
    {% set verdict = none if is_repeat and history.last.row_count else sqlbayes._contest(rule, model, serving, history.serving, source) %}
    {% if is_repeat and not (verdict and verdict.figures.row_count) %}
        {% do log('sqlbayes: ' ~ model.name ~ ' is the same as version ' ~ history.last.version ~ ', so nothing is added.', info=true) %}
        {% do return(sqlbayes._appended(model, none)) %}
    {% endif %}

    {% set record = dict(
        verdict.figures, version=history.newest + 1, event=history.event + 1, kind='rejected', reason=verdict.reason,
        serving_metric=verdict.rival, **digest
    ) %}
    {% do log('sqlbayes: version ' ~ record.version ~ ' is ' ~ ('promoted' if verdict.is_promoted else 'rejected') ~ ': ' ~ verdict.reason, info=true) %}
    {% do return(sqlbayes._appended(model, record, with_model=verdict.is_promoted)) %}
{% endmacro %}


{# The record of a pin, or none if it is the latest already. It keeps the newest version's number, so that none is used twice. #}
{% macro _pin_record(history, pin) %}
    {% if pin not in history.promoted %}
        {% do sqlbayes._error(
            'pin=' ~ pin ~ ' is not a promoted version of ' ~ this.identifier ~ '. It holds: ' ~ (history.promoted[-20:] | join(', ') or 'none') ~ '.'
        ) %}
    {% endif %}
    {% do log('sqlbayes: version ' ~ pin ~ ' is pinned, and no candidate is judged.', info=true) %}
    {% do return(none if history.pinned == pin else {'kind': 'pin', 'version': pin, 'event': history.event + 1, 'value': history.newest}) %}
{% endmacro %}


{#
    The SELECT of `promote`. `with_model`, it is the model's rows, whose settings row carries the `record`. Otherwise it is
    that record alone, or no row if there is none, with the column types of the model or of the table that it is `typed_like`.
#}
{% macro _appended(model, record, with_model=false, typed_like=none) %}
    {% set model = sqlbayes._read_model(typed_like) if typed_like else model %}
    {% set segments, added = model.segments | map(attribute='sql') | list, [] %}
    {# Two runs that overlap may both insert from one of their views, which have the same name. The time tells them apart. #}
    {% set run_id = sqlbayes._literal(invocation_id ~ ' ') ~ ' || ' ~ sqlbayes._cast('current_timestamp', 'text') %}
    {% for name, type in sqlbayes._registry_columns().items() %}
        {% set value = (record or {}).get(name) %}
        {% set value = sqlbayes._started_at() if name == 'created_at' else sqlbayes._cast(
            run_id if name == 'run_id' else 'null' if value is none else sqlbayes._literal(value) if type == 'text'
            else value if type == 'integer' else sqlbayes._number(value), type,
        ) %}
        {% do added.append((value if name in ['version', 'run_id'] or not with_model else "case when kind = 'settings' then " ~ value ~ ' end') ~ ' as ' ~ name) %}
    {% endfor %}

    {% set fine_digest = (record or {}).get('fine_digest') %}
    {% set fine_digest = 'null' if fine_digest is none else sqlbayes._number(fine_digest) %}
    {% set query %}{% call sqlbayes._query('promote') %}
{% if with_model %}
{{ sqlbayes._open_model(model) }}
{{ sqlbayes._snapshot_rows(model, sqlbayes._snapshot_settings(model, {}), [sqlbayes._learned_part(model)], fine_digest) }}
{% else %}
sqlbayes_snapshot as (
    {{ sqlbayes._stacked([{'from': model.table ~ ' as stored where false', 'columns': ['class_label'] + segments}] + ([{
        'kind': record.kind, 'columns': [],
        'fixed': {'category': sqlbayes._literal(record.get('category', '')), 'value': record.get('value', 'null'), 'mean': fine_digest},
    }] if record else []), segments, has_batch=false, version=2) }}
),
{% endif %}
select {{ sqlbayes._at_once() }}
    {{ sqlbayes._list(['appended.*'] + added, 4) }}
from ({{ sqlbayes._model_rows('sqlbayes_snapshot', segments) }}) as appended
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
