{#
    The dates of the examples. They are numbered, and the time from one to the next is the period of that number.

    step        the microseconds from one date to the next, or none for the first of each month
    origin      the time of date 0, if there is a step. Months are counted from January 1970.
    start       the number of the earliest date, or none
    until       the time up to which the data is complete, or none to take it from the data
    is_daily    true if every date is a midnight
#}
{% macro _calendar(every, start, until, argument='every') %}
    {% set is_monthly = every is string and every | trim | lower in ['month', '1 month'] %}
    {% set step = none if is_monthly else sqlbayes._duration(argument, every) %}
    {% set first = none if start is none else sqlbayes._given_moment('start', start) %}
    {% set end = none if until is none else sqlbayes._given_moment('until', until).micros %}
    {% if first and end is not none and first.micros > end %}
        {% do sqlbayes._error("start ('" ~ start ~ "') is after until ('" ~ until ~ "'). Correct one of them.") %}
    {% endif %}

    {% set day = sqlbayes._day_micros() %}
    {% set monday_in_2001 = 11323 * day %}
    {% set origin = first.micros if first and step else monday_in_2001 %}
    {% set number = none if not first else 0 if step
        else first.month + (1 if first.micros > day * sqlbayes._days_to_month(first.month) else 0) %}
    {% do return({
        'step': step, 'origin': origin, 'start': number, 'until': end,
        'is_daily': (step or 0) % day == 0 and origin % day == 0 and (end or 0) % day == 0,
    }) %}
{% endmacro %}


{# SQL for the number of the last date at or before a time. #}
{% macro _period_at(calendar, micros) %}
    {% if calendar.step %}
        {% do return(sqlbayes._whole_steps(micros ~ ' - (' ~ calendar.origin ~ ')', calendar.step)) %}
    {% endif %}
    {% set date = sqlbayes._date_at(sqlbayes._day_of(micros)) %}
    {% set months %}12 * (extract(year from {{ date }}) - 1970) + extract(month from {{ date }}) - 1{% endset %}
    {% do return(sqlbayes._cast(months, 'integer')) %}
{% endmacro %}


{# SQL for the time of the date whose number is in a column. #}
{% macro _period_start(calendar, number) %}
    {% if calendar.step %}
        {% do return('(' ~ calendar.origin ~ ') + ' ~ number ~ ' * ' ~ calendar.step) %}
    {% endif %}
    {# Months of the average length never stray by more than a few days, so this day is in the right one. #}
    {% set midmonth = sqlbayes._cast('floor((' ~ number ~ ' + 0.5e0) * 30.436875e0)', 'integer') %}
    {% set day_of_month = sqlbayes._cast('extract(day from ' ~ sqlbayes._date_at(midmonth) ~ ')', 'integer') %}
    {% do return('(' ~ midmonth ~ ' - ' ~ day_of_month ~ ' + 1) * ' ~ sqlbayes._day_micros()) %}
{% endmacro %}


{# SQL for a time as the user gets it: a date if every one is, and otherwise a timestamp. #}
{% macro _as_of(calendar, micros) %}
    {% if calendar.is_daily %}
        {% do return(sqlbayes._date_at(sqlbayes._day_of(micros))) %}
    {% endif %}
    {% do return(sqlbayes._timestamp_at(sqlbayes._whole_steps(micros, 1000000))) %}
{% endmacro %}
