{# Times and durations. The macros for events hold both as whole microseconds, and count times from 1970 in UTC. #}

{% macro _day_micros() %}
    {% do return(86400000000) %}
{% endmacro %}


{# SQL for how many whole `length`s fit in `micros`, rounded down. The division is exact until the year 2255. #}
{% macro _whole_steps(micros, length) %}
    {% do return(sqlbayes._cast('floor(' ~ sqlbayes._cast(micros, 'double') ~ ' / ' ~ length ~ ')', 'integer')) %}
{% endmacro %}


{% macro _day_of(micros) %}
    {% do return(sqlbayes._whole_steps(micros, sqlbayes._day_micros())) %}
{% endmacro %}


{# A duration that the user gave, to the nearest second. #}
{% macro _duration(argument, value) %}
    {% set seconds = (sqlbayes._seconds(argument, value) + 0.5) | int %}
    {% if seconds < 1 or seconds > 100000 * 86400 %}
        {% do sqlbayes._error(argument ~ " must be from 1 second to 100,000 days, not '" ~ value ~ "'.") %}
    {% endif %}
    {% do return(seconds * 1000000) %}
{% endmacro %}


{#
    A moment that the user gave, as text or as one of Jinja's dates, to the second. It has the `micros` and the
    calendar `month`, counted from January 1970, in which it is written.
#}
{% macro _given_moment(argument, value) %}
    {% set text = value | string | trim %}
    {% set form = '\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:\\d\\d(:\\d\\d([.]\\d+)?)? ?(Z|UTC|[+-]\\d\\d(:?\\d\\d)?)?)?' %}
    {% set zone = '(?<=[\\d ])[+-]\\d\\d(?::?\\d\\d)?$' %}
    {% set date, clock = text[:10], modules.re.sub('[.]\\d+', '', modules.re.sub(zone, '', text[10:])) %}
    {% set fields = modules.re.findall('\\d+', date ~ clock) | map('int') | list + [0] * 6 %}
    {% set year, month, day, hour, minute, second = fields[:6] %}
    {% set months = 12 * (year - 1970) + month - 1 %}
    {% set days = sqlbayes._days_to_month(months) + day - 1 %}
    {% if not modules.re.fullmatch(form, text) or not (1 <= month and month <= 12 and 1 <= day)
        or days >= sqlbayes._days_to_month(months + 1) or hour > 23 or minute > 59 or second > 59 %}
        {% do sqlbayes._error(
            argument ~ " must be a date such as '2025-03-31', or a time such as '2025-03-31 06:00:00', not '"
            ~ value ~ "'. It cannot be SQL. For today, pass run_started_at.date()."
        ) %}
    {% endif %}
    {% set offset = modules.re.findall(zone, text[10:]) | join | replace(':', '') %}
    {% set minutes_ahead = (60 * (offset[1:3] | int) + (offset[3:5] | int)) * (-1 if '-' in offset else 1)
        if offset | length > 3 else 60 * (offset | int if offset else 0) %}
    {% set seconds = 86400 * days + 3600 * hour + 60 * (minute - minutes_ahead) + second %}
    {% do return({'micros': seconds * 1000000, 'month': months}) %}
{% endmacro %}


{# The days from 1970 to the first of a month, which is counted from January 1970. #}
{% macro _days_to_month(months) %}
    {# In years that begin in March, a leap day comes last. #}
    {% set since_march = months + 12 * 1970 - 2 %}
    {% set year, month = since_march // 12, since_march % 12 %}
    {% do return(365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 - 719468) %}
{% endmacro %}
