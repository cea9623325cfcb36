{#
    The CTE sqlbayes_extent, of one row: `until_time`, and `last_date`, the number of the date that it replaces. Reading
    it stops the query if stray events would set either end of the calendar, or if there are too many dates.
#}
{% macro _extent(calendar, source_name) %}
    {% set day = sqlbayes._day_micros() %}
    {% set until = '(' ~ sqlbayes._day_of('last_time') ~ ' + 1) * ' ~ day if calendar.until is none
        else sqlbayes._cast(calendar.until, 'integer') %}
sqlbayes_years as (
    -- A long gap between events falls between two of these rows, and so does the present.
    select count(*) as events, min(event_time) as first_time, max(event_time) as last_time, is_future
    from (
        select
            event_time,
            {{ sqlbayes._whole_steps('event_time', 365 * day) }} as year_number,
            event_time > {{ sqlbayes._epoch_micros(dbt.current_timestamp() | trim) }} as is_future
        from sqlbayes_events
        where event_time is not null
    ) as dated
    group by year_number, is_future
),
sqlbayes_gaps as (
    select {{ sqlbayes._broadcast(['other']) }}
        own.first_time, own.last_time,
        min(case when other.first_time > own.last_time then other.first_time end) as next_time,
        min(case when other.is_future and not own.is_future then other.first_time end) as first_future_time,
        sum(case when other.first_time > own.last_time then other.events else 0 end) as events_after,
        sum(other.events) as events
    from sqlbayes_years as own
    cross join sqlbayes_years as other
    group by own.first_time, own.last_time
),
sqlbayes_span as (
    select
        min(first_time) as first_time, max(last_time) as last_time,
        max(case when stray_side = 'before' then last_time end) as early_stray,
        min(case when stray_side = 'after' then next_time end) as late_stray
    from (
        select
            *,
            case
                when next_time = first_future_time and next_time - last_time > {{ 30 * day }} then 'after'
                when next_time - last_time <= {{ 730 * day }} then null
                when 10 * events_after <= events then 'after'
                when 10 * (events - events_after) <= events then 'before'
                when next_time - last_time > {{ 3650 * day }}
                    then case when 2 * events_after < events then 'after' else 'before' end
            end as stray_side
        from sqlbayes_gaps
    ) as judged
),
sqlbayes_ends as (
    select
        *,
        {{ sqlbayes._from_start(calendar, sqlbayes._period_at(calendar, 'first_time') ~ ' + 1') }} as first_date,
        {{ sqlbayes._period_at(calendar, 'until_time - 1') }} + 1 as last_date
    from (select *, {{ until }} as until_time from sqlbayes_span where last_time is not null) as ended
),
sqlbayes_extent as {{ sqlbayes._materialized() }}(
    select until_time, last_date
    from (select *, {{ sqlbayes._extent_problem(calendar, source_name) }} as problem from sqlbayes_ends) as checked
    where {{ sqlbayes._assert('problem') }}
),
{% endmacro %}


{# SQL for a date's number, moved up to the start if it is before it. #}
{% macro _from_start(calendar, number) %}
    {% do return(number if calendar.start is none else 'greatest(' ~ number ~ ', ' ~ calendar.start ~ ')') %}
{% endmacro %}


{# SQL for what is wrong with the calendar, or NULL. #}
{% macro _extent_problem(calendar, source_name) %}
    {% set most_dates, dates = 10000, {} %}
    {% for time in ['early_stray', 'late_stray', 'first_time', 'last_time'] %}
        {% do dates.update({time: sqlbayes._cast(sqlbayes._date_at(sqlbayes._day_of(time)), 'text')}) %}
    {% endfor %}
        case
    {% if calendar.until is none %}
            when late_stray is not null then {{ sqlbayes._message([
                source_name ~ ' has events on ', dates.late_stray,
                ' or later, long after the rest. Correct them, or pass until, the date to which the data is complete.'
            ]) }}
    {% endif %}
    {% if calendar.start is none %}
            when early_stray is not null then {{ sqlbayes._message([
                source_name ~ ' has events on ', dates.early_stray,
                ' or earlier, long before the rest. Correct them, or pass start, the first date that you want.'
            ]) }}
    {% elif calendar.until is none %}
            when last_date < {{ calendar.start }} then {{ sqlbayes._message([
                'start is after the last event of ' ~ source_name ~ ', on ', dates.last_time,
                '. Pass an earlier start, or a later until.'
            ]) }}
    {% endif %}
            when last_date - first_date >= {{ most_dates }} then {{ sqlbayes._message([
                'examples would have ', sqlbayes._cast('last_date - first_date + 1', 'text'),
                ' dates, and the limit is ' ~ most_dates ~ '. The events begin on ', dates.first_time,
                '. Pass a longer every, or a later start.'
            ]) }}
        end
{%- endmacro %}
