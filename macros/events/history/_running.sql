{#
    The SQL for one entry, in time linear in its events and rows. A row has a probe at its own time and one at the start
    of each window. Running totals are read at the probes, and a window's total is the difference of two.

    Running aggregates are the dear part. So a narrow timeline first cuts each key's events into stretches, one between
    each two probes, and the totals run over those.

    The CTEs' names start with `cte`. The last, <cte>_features, has the keys, `row_time`, and feature_1 and so on.
#}
{% macro _entry_ctes(cte, entry, summaries, rows, row_time) %}
    {% set keys = sqlbayes._key_aliases(entry['keys'].ours) %}
    {% set features = [] %}
    {% for feature in summaries.features %}
        {% do features.append(feature.sql ~ ' as feature_' ~ loop.index) %}
    {% endfor %}
{{ sqlbayes._event_moments(cte, keys, entry, summaries) }}
{{ sqlbayes._first_sightings(cte, keys, summaries.counted) if summaries.counted }}
{{ sqlbayes._probes(cte, keys, entry, rows, row_time) }}
{{ sqlbayes._timeline(cte, keys, summaries) }}
{{ sqlbayes._stretches(cte, keys, summaries) }}
{{ sqlbayes._running_totals(cte, keys, summaries) }}
{{ sqlbayes._window_totals(cte, keys, entry.windows | list, summaries) }}
{{ cte }}_features as (
    select
        {{ sqlbayes._list(keys + ['row_time'] + features) }}
    from {{ cte }}_totals
),
{% endmacro %}


{# The events of one key and time become one row, which says if it is the first or the last of its day. #}
{% macro _event_moments(cte, keys, entry, summaries) %}
    {% set columns = keys + ['event_time', sqlbayes._day_of('event_time') ~ ' as event_day'] %}
    {% for name, state in summaries.latest.items() %}
        {% do columns.append(state.of_moment ~ ' as ' ~ name) %}
    {% endfor %}
    {% set in_order = 'over (partition by ' ~ keys | join(', ') ~ ' order by event_time)' %}
{{ cte }}_events as {{ sqlbayes._inlined() }}(
    -- Times are microseconds since 1970.
    select
        {{ sqlbayes._list(
            sqlbayes._aliased_keys(entry['keys'].theirs) + [entry.time ~ ' as event_time']
            + sqlbayes._aliased(summaries.inputs)
        ) }}
    from {{ entry.source.sql }} as source
    where {{ (entry['keys'].they_have + [entry.time ~ ' is not null']) | join(' and ') }}
),
{{ cte }}_moments as (
    select
        *,
        case when lag(event_day) {{ in_order }} = event_day then 0 else 1 end as days_opened,
        case when lead(event_day) {{ in_order }} = event_day then 0 else 1 end as days_closed
    from (
        select
            {{ sqlbayes._list(columns, 12) }}
        from {{ cte }}_events
        group by {{ keys | join(', ') }}, event_time
    ) as grouped
),
{% endmacro %}


{# When each key first had each value of the `counted` inputs. Counting these gives the distinct values so far. #}
{% macro _first_sightings(cte, keys, counted) %}
{{ cte }}_cells as (
    {{ sqlbayes._unpivot(
        cte ~ '_events', keys + ['event_time'],
        {'column_number': range(1, counted | length + 1) | map('string') | list, 'cell': counted}
    ) }}
),
{{ cte }}_sightings as (
    select {{ keys | join(', ') }}, column_number, min(event_time) as event_time
    from {{ cte }}_cells
    where cell is not null
    group by {{ keys | join(', ') }}, column_number, cell
),
{% endmacro %}


{# Probe 0 is at the row's time, and probe 1 and so on at the starts of the windows. #}
{% macro _probes(cte, keys, entry, rows, row_time) %}
    {% set times = ['row_time'] + sqlbayes._each('row_time - #', entry.windows.values()) %}
{{ cte }}_rows as (
    select distinct {{ sqlbayes._aliased_keys(entry['keys'].ours) | join(', ') }}, {{ row_time }} as row_time
    from {{ rows.sql }} as source
    where {{ row_time }} is not null
),
{{ cte }}_probes as (
    {{ sqlbayes._unpivot(
        cte ~ '_rows', keys + ['row_time'],
        {'probe': range(times | length) | map('string') | list, 'probe_time': times}
    ) }}
),
{% endmacro %}


{#
    Each moment learns its stretch, and each probe the time of the event before it. What depends on the order of the
    events within a stretch also runs here: days, distinct values and latest values.

    Readers filter on `is not null`. PostgreSQL would guess that `kind = 1` leaves few rows, and join in nested loops.
#}
{% macro _timeline(cte, keys, summaries) %}
    {% set of_moments = ['days_opened', 'days_closed'] + summaries.latest | list %}
    {% set distincts = sqlbayes._each('#_distinct', summaries.counted) %}
    {% set no_number, nulls = sqlbayes._cast('null', 'integer'), ['null'] * of_moments | length %}
    {% set so_far -%}
        (partition by {{ keys | join(', ') }} order by event_time, kind rows unbounded preceding)
    {%- endset %}
    {% set running = [
        'case kind when 1 then count(probe) over ' ~ so_far ~ ' end as stretch',
        'max(case kind when 1 then event_time end) over ' ~ so_far ~ ' as seen_until',
    ] + sqlbayes._each('sum(#) over ' ~ so_far ~ ' as #', ['days_opened', 'days_closed'] + distincts) %}
    {% for name, state in summaries.latest.items() %}
        {% do running.append(sqlbayes._latest(name, state.type, 'event_time', so_far) ~ ' as ' ~ name) %}
    {% endfor %}
{{ cte }}_stream as (
    -- Kind 0 is a probe, 1 a moment, and 2 the first sighting of a value.
    select
        {{ keys | join(', ') }}, event_time, 1 as kind, {{ no_number }} as row_time, {{ no_number }} as probe,
        {{ sqlbayes._row(of_moments + sqlbayes._each('0 as #', distincts)) }}
    from {{ cte }}_moments
    {% if distincts %}
    union all
    select
        {{ keys | join(', ') }}, event_time, 2, null, null,
        {{ sqlbayes._row(
            nulls + sqlbayes._each('case when column_number = # then 1 else 0 end', range(1, distincts | length + 1))
        ) }}
    from {{ cte }}_sightings
    {% endif %}
    union all
    -- A probe comes before the events of its own time, and so does not see them.
    select
        {{ keys | join(', ') }}, probe_time, 0, row_time, probe,
        {{ sqlbayes._row(nulls + ['0'] * distincts | length) }}
    from {{ cte }}_probes
),
{{ cte }}_timeline as (
    select
        {{ keys | join(', ') }}, event_time, row_time, probe,
        {{ sqlbayes._list(running) }}
    from {{ cte }}_stream
),
{% endmacro %}


{% macro _stretches(cte, keys, summaries) %}
    {% set aggregates = dict(summaries.tallies) %}
    {% for name, extreme in summaries.extremes.items() %}
        {% do aggregates.update({name: extreme.of_events}) %}
    {% endfor %}
{{ cte }}_stretches as (
    -- A stretch is the events of one key between two probes.
    select
        {{ keys | join(', ') }}, max(event_time) as ended_at,
        {{ sqlbayes._list(sqlbayes._aliased(aggregates)) }}
    from {{ cte }}_events
    join (
        select {{ keys | join(', ') }}, event_time, stretch from {{ cte }}_timeline where stretch is not null
    ) as moments using ({{ keys | join(', ') }}, event_time)
    group by {{ keys | join(', ') }}, stretch
),
{% endmacro %}


{# A probe reads the running totals of the last stretch before it. One without earlier events has nothing to read. #}
{% macro _running_totals(cte, keys, summaries) %}
    {% set so_far = '(partition by ' ~ keys | join(', ') ~ ' order by ended_at rows unbounded preceding)' %}
    {% set running = sqlbayes._each('sum(#) over ' ~ so_far ~ ' as #', summaries.tallies | list) %}
    {% for name, extreme in summaries.extremes.items() %}
        {% do running.append(extreme.keep ~ '(' ~ name ~ ') over ' ~ so_far ~ ' as ' ~ name) %}
    {% endfor %}
    {% set of_probes = ['row_time', 'probe', 'days_opened', 'days_closed'] + summaries.latest | list
        + sqlbayes._each('#_distinct', summaries.counted) %}
{{ cte }}_running as (
    select
        {{ keys | join(', ') }}, ended_at,
        {{ sqlbayes._list(running) }}
    from {{ cte }}_stretches
),
{{ cte }}_readings as (
    select
        {{ sqlbayes._row(sqlbayes._each('probes.#', of_probes) + ['running.*']) }}
    from {{ cte }}_timeline as probes
    join {{ cte }}_running as running
        on {{ sqlbayes._each('running.# = probes.#', keys) | join(' and ') }} and running.ended_at = probes.seen_until
    where probes.probe is not null
),
{% endmacro %}


{% macro _window_totals(cte, keys, windows, summaries) %}
    {# The days of a window are those that opened before its end, less those that closed before its start. #}
    {% set ends, totals = {'days': ('days_opened', 'days_closed')}, [] %}
    {% for name in summaries.tallies %}
        {% do ends.update({name: (name, name)}) %}
    {% endfor %}
    {% for name, pair in ends.items() %}
        {% do totals.append('max(case probe when 0 then ' ~ pair[0] ~ ' end) as ' ~ name ~ '_all') %}
        {% for window in windows %}
            {% set signed -%}
                case probe when 0 then {{ pair[0] }} when {{ loop.index }} then -{{ pair[1] }} end
            {%- endset %}
            {% do totals.append('sum(' ~ signed ~ ') as ' ~ name ~ '_' ~ window) %}
        {% endfor %}
    {% endfor %}
    {% set at_row = summaries.extremes | list + summaries.latest | list
        + sqlbayes._each('#_distinct', summaries.counted) %}
{{ cte }}_totals as (
    select
        {{ keys | join(', ') }}, row_time,
        {{ sqlbayes._list(totals + sqlbayes._each('max(case probe when 0 then # end) as #', at_row)) }}
    from {{ cte }}_readings
    group by {{ keys | join(', ') }}, row_time
),
{% endmacro %}
