{#
    The SQL for one entry, in time linear in its events and rows. The events and some probes go into one stream for each
    key, in the order of time. A row has a probe at its own time and one at the start of each window. Running totals
    are read at the probes, and a window's total is the difference of two.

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
    {% set aggregates = dict(summaries.tallies) %}
    {% for name, state in summaries.states.items() %}
        {% do aggregates.update({name: state.of_moment}) %}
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
            {{ keys | join(', ') }}, event_time, {{ sqlbayes._day_of('event_time') }} as event_day,
            {{ sqlbayes._list(sqlbayes._aliased(aggregates), 12) }}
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


{% macro _running_totals(cte, keys, summaries) %}
    {% set summed = ['days_opened', 'days_closed'] + summaries.tallies | list %}
    {% set of_moments = summed + summaries.states | list %}
    {% set distincts = sqlbayes._each('#_distinct', summaries.counted) %}
    {% set no_number, nulls = sqlbayes._cast('null', 'integer'), ['null'] * of_moments | length %}
    {% set so_far -%}
        (
            partition by {{ keys | join(', ') }} order by event_time, is_event
            rows between unbounded preceding and current row
        )
    {%- endset %}
    {% set running = sqlbayes._each('sum(#) over ' ~ so_far ~ ' as #', summed + distincts) %}
    {% for name, state in summaries.states.items() %}
        {% set kept = state.keep ~ '(' ~ name ~ ') over ' ~ so_far if state.keep in ['min', 'max']
            else sqlbayes._latest(name, state.keep, 'event_time', so_far) %}
        {% do running.append(kept ~ ' as ' ~ name) %}
    {% endfor %}
{{ cte }}_stream as (
    select
        {{ keys | join(', ') }}, event_time, 1 as is_event, {{ no_number }} as row_time, {{ no_number }} as probe,
        {{ sqlbayes._row(of_moments + sqlbayes._each('0 as #', distincts)) }}
    from {{ cte }}_moments
    {% if distincts %}
    union all
    select
        {{ keys | join(', ') }}, event_time, 1, null, null,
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
{{ cte }}_running as (
    select
        {{ keys | join(', ') }}, row_time, probe,
        {{ sqlbayes._list(running) }}
    from {{ cte }}_stream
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
    {% set at_row = summaries.states | list + sqlbayes._each('#_distinct', summaries.counted) %}
{{ cte }}_totals as (
    select
        {{ keys | join(', ') }}, row_time,
        {{ sqlbayes._list(totals + sqlbayes._each('max(case probe when 0 then # end) as #', at_row)) }}
    from {{ cte }}_running
    where probe is not null
    group by {{ keys | join(', ') }}, row_time
),
{% endmacro %}
