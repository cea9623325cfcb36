{#
    Returns the key, `as_of` and the label: a row for each date and each key with an earlier event, within `active` if
    that is given. The label says whether an outcome falls in the `horizon` that begins at `as_of`, and is NULL until
    all of that time has passed.
#}
{% macro examples(
    source, key, time, horizon, every=none, active=none, label='happened', outcome=none, start=none, until=none
) %}
    {% if not execute %}
        {% do return('') %}
    {% endif %}
    {% do sqlbayes._refuse_unknown('examples', kwargs, [
        'source', 'key', 'time', 'horizon', 'every', 'active', 'label', 'outcome', 'start', 'until',
    ]) %}
    {% set key, label = sqlbayes._key_names('key', key), sqlbayes._name('label', label) %}
    {% set ahead = sqlbayes._duration('horizon', horizon) %}
    {% set recent = none if active is none else sqlbayes._duration('active', active) %}
    {% set calendar = sqlbayes._calendar(horizon if every is none else every, start, until) %}
    {% if label | lower in key | map('lower') | list + ['as_of'] or 'as_of' in key | map('lower') %}
        {% do sqlbayes._error(
            'examples returns the columns ' ~ (key + ['as_of', label]) | join(', ') ~ ', and two have the same name. '
            ~ 'Pass another label, or rename the key upstream.'
        ) %}
    {% endif %}

    {% set source = sqlbayes._best_seen(source, 'examples') %}
    {% set tables = sqlbayes._events_and_outcomes(source, key, time, outcome) %}
    {% set aliases, selected = sqlbayes._key_aliases(key), [] %}
    {% for name in key %}
        {% set column, alias = sqlbayes._column(source, name, 'key'), aliases[loop.index0] %}
        {% set is_text = tables.keys_as_text[loop.index0] %}
        {% do selected.append((sqlbayes._uncollated(alias) if is_text else alias) ~ ' as ' ~ column.quoted) %}
    {% endfor %}

    {% set query %}{% call sqlbayes._query('examples') %}
{{ tables.ctes }}
{{ sqlbayes._extent(calendar, source.name) }}
{{ sqlbayes._spells(calendar, aliases, recent, outcome is not none) }}
sqlbayes_dates as (
    {{ sqlbayes._repeated(
        'sqlbayes_spells', aliases + ['next_outcome', 'until_time'], 'from_date', 'to_date', 'date_number'
    ) }}
),
{{ sqlbayes._step('times', 'dates', [
    'least(' ~ sqlbayes._period_start(calendar, 'date_number') ~ ', until_time) as as_of_time'
]) }}
select
    {{ sqlbayes._list(selected, 4) }},
    {{ sqlbayes._as_of(calendar, 'as_of_time') }} as as_of,
    case when as_of_time + {{ ahead }} <= until_time
        then coalesce(next_outcome < as_of_time + {{ ahead }}, false)
    end as {{ sqlbayes._output_name(label) }}
from sqlbayes_times
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{#
    The `ctes` sqlbayes_events and, for an `outcome`, sqlbayes_outcomes: the keys and an event_time. `keys_as_text` says
    for each column of the key whether they hold it as exact text.
#}
{% macro _events_and_outcomes(source, key, time, outcome) %}
    {% set options = sqlbayes._mapping('outcome', outcome, "{'source': ref('cancellations'), 'time': 'ended_at'}") %}
    {% do sqlbayes._refuse_unknown('outcome', options, ['source', 'time', 'key']) %}
    {% if outcome is not none and 'source' not in options %}
        {% do sqlbayes._error("outcome needs a 'source', the table of the events to predict.") %}
    {% endif %}
    {% set other = source if outcome is none else sqlbayes._best_seen(options.source, 'examples') %}
    {% set pairs = sqlbayes._key_pairs("outcome's key", key, options.get('key')) %}
    {% if pairs | list | sort != key | sort %}
        {% do sqlbayes._error("outcome's key must give a column for each of " ~ key | join(', ') ~ ', and no more.') %}
    {% endif %}
    {% set in_order, as_text = {}, [] %}
    {% for name in key %}
        {% do in_order.update({name: pairs[name]}) %}
        {% do as_text.append(sqlbayes._is_compared_as_text(
            sqlbayes._column(source, name, 'key'), sqlbayes._column(other, pairs[name], 'key')
        )) %}
    {% endfor %}
    {% set keys = sqlbayes._matched_keys(source, other, in_order) %}

    {% set ctes %}
sqlbayes_events as {{ sqlbayes._inlined() }}(
    -- Times are microseconds since 1970.
    select {{ sqlbayes._aliased_keys(keys.ours) | join(', ') }}, {{
        sqlbayes._time_column(source, time, 'time') }} as event_time
    from {{ source.sql }} as source
    where {{ keys.we_have | join(' and ') }}
),
{% if outcome is not none %}
sqlbayes_outcomes as (
    select {{ sqlbayes._aliased_keys(keys.theirs) | join(', ') }}, {{
        sqlbayes._time_column(other, options.get('time', time), "outcome's time") }} as event_time
    from {{ other.sql }} as source
    where {{ keys.they_have | join(' and ') }}
),
{% endif %}
    {% endset %}
    {% do return({'ctes': ctes, 'keys_as_text': as_text}) %}
{% endmacro %}


{#
    The CTE sqlbayes_spells. A spell is a run of a key's dates, numbered `from_date` to `to_date`, between which nothing
    happens to it. So they all have the same latest event and the same `next_outcome`.
#}
{% macro _spells(calendar, aliases, recent, has_outcomes) %}
    {% set keys = aliases | join(', ') %}
    {% set next_date = sqlbayes._from_start(calendar, sqlbayes._period_at(calendar, 'event_time') ~ ' + 1') %}
    {% set is_complete = 'event_time is not null' if calendar.until is none else 'event_time < ' ~ calendar.until %}
    {% set later -%}
        (partition by {{ keys }} order by from_date desc rows between unbounded preceding and 1 preceding)
    {%- endset %}
sqlbayes_periods as (
    -- What happened to each key since the date before from_date.
    select {{ keys }}, from_date, max(activity_time) as last_activity, min(outcome_time) as first_outcome
    from (
        select
            {{ keys }}, {{ next_date }} as from_date,
            event_time as activity_time, {{ 'null' if has_outcomes else 'event_time' }} as outcome_time
        from sqlbayes_events
        where {{ is_complete }}
    {% if has_outcomes %}
        union all
        select {{ keys }}, {{ next_date }}, null, event_time
        from sqlbayes_outcomes
        where {{ is_complete }}
    {% endif %}
    ) as happenings
    group by {{ keys }}, from_date
),
sqlbayes_outlooks as (
    select
        {{ keys }}, from_date,
        max(last_activity) over (
            partition by {{ keys }} order by from_date rows between unbounded preceding and current row
        ) as last_activity,
        min(first_outcome) over {{ later }} as next_outcome,
        min(from_date) over {{ later }} as next_from_date
    from sqlbayes_periods
),
sqlbayes_spells as (
    select *
    from (
        select {{ sqlbayes._broadcast(['extent']) }}
            {{ keys }}, next_outcome, until_time, from_date,
            least(
                coalesce(next_from_date - 1, last_date),
    {% if recent %}
                case when last_activity + {{ recent }} < until_time
                    then {{ sqlbayes._period_at(calendar, 'last_activity + ' ~ recent) }} else last_date
                end,
    {% endif %}
                last_date
            ) as to_date
        from sqlbayes_outlooks
        cross join sqlbayes_extent as extent
        where last_activity is not null
    ) as bounded
    where from_date <= to_date
),
{% endmacro %}
