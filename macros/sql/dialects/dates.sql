{#
    The 'weekday' (1 for Monday), 'month' or 'hour' of a date or a timestamp. A timestamp with a time zone is read in UTC,
    and any other as it stands, so the connection's zone plays no part. The column's type need not be known.
    The part 'time' is the hour of a time of day, as it is written.
#}
{% macro _date_part(moment, part) %}
    {% do return(adapter.dispatch('sqlbayes_date_part', 'sqlbayes')(moment, part)) %}
{% endmacro %}

{% macro default__sqlbayes_date_part(moment, part) %}
    {% do sqlbayes._unsupported('find the day of the week', 'date_part') %}
{% endmacro %}

{# `plain` is the moment as a timestamp without a zone, and `weekday` the engine's name for that part. #}
{% macro _extract(part, moment, plain, weekday) %}
    {% set field = {'weekday': weekday, 'time': 'hour'}.get(part, part) %}
    {% do return('extract(' ~ field ~ ' from ' ~ (moment if part == 'time' else plain) ~ ')') %}
{% endmacro %}


{% macro duckdb__sqlbayes_date_part(moment, part) %}
    {% do return(sqlbayes._extract(part, moment, 'make_timestamp(epoch_us(' ~ moment ~ '))', 'isodow')) %}
{% endmacro %}

{% macro postgres__sqlbayes_date_part(moment, part) %}
    {% set utc = 'to_timestamp(floor(extract(epoch from ' ~ moment ~ "))) at time zone 'UTC'" %}
    {% set found = sqlbayes._extract(part, moment, utc, 'isodow') %}
    {% do return(found if part == 'time' else 'case when isfinite(' ~ moment ~ ') then ' ~ found ~ ' end') %}
{% endmacro %}

{% macro redshift__sqlbayes_date_part(moment, part) %}
    {% set found = sqlbayes._extract(part, moment, "timestamp 'epoch' + extract(epoch from " ~ moment ~ ") * interval '1 second'", 'dow') %}
    {% do return('mod(' ~ found ~ ' + 6, 7) + 1' if part == 'weekday' else found) %}
{% endmacro %}

{% macro spark__sqlbayes_date_part(moment, part) %}
    {% set hours = 'cast(floor(unix_seconds(cast(' ~ moment ~ ' as timestamp)) / 3600) as int)' %}
    {% do return(sqlbayes._extract(
        part, moment,
        'case when typeof(' ~ moment ~ ") = 'timestamp' then timestamp_ntz '1970-01-01 00:00:00' + make_dt_interval(0, " ~ hours
            ~ ') else cast(' ~ moment ~ ' as timestamp_ntz) end', 'dayofweek_iso',
    )) %}
{% endmacro %}

{% macro trino__sqlbayes_date_part(moment, part) %}
    {% set utc = 'at_timezone(cast(' ~ moment ~ " as timestamp(9) with time zone), 'UTC')" %}
    {% do return(sqlbayes._extract(
        part, moment,
        'case when typeof(' ~ moment ~ ") like '%with time zone' then cast(" ~ utc ~ ' as timestamp(9)) else cast(' ~ moment ~ ' as timestamp(9)) end', 'dow',
    )) %}
{% endmacro %}

{% macro athena__sqlbayes_date_part(moment, part) %}
    {% do return(sqlbayes.trino__sqlbayes_date_part(moment, part)) %}
{% endmacro %}

{% macro snowflake__sqlbayes_date_part(moment, part) %}
    {% do return(sqlbayes._extract(part, moment, 'to_timestamp_ntz(date_part(epoch_second, ' ~ moment ~ '))', 'dayofweekiso')) %}
{% endmacro %}

{% macro bigquery__sqlbayes_date_part(moment, part) %}
    {% set found = sqlbayes._extract(
        part, moment, 'case when typeof(' ~ moment ~ ") = 'TIMESTAMP' then datetime(cast(" ~ moment ~ " as timestamp), 'UTC') else cast(" ~ moment ~ ' as datetime) end',
        'dayofweek',
    ) %}
    {% do return('mod(' ~ found ~ ' + 5, 7) + 1' if part == 'weekday' else found) %}
{% endmacro %}

{# For the export. SQLite keeps dates as text. #}
{% macro sqlite__sqlbayes_date_part(moment, part) %}
    {% set found = "cast(strftime('%" ~ {'weekday': 'w', 'month': 'm'}.get(part, 'H') ~ "', " ~ moment ~ ') as integer)' %}
    {% do return('(' ~ found ~ ' + 6) % 7 + 1' if part == 'weekday' else found) %}
{% endmacro %}


{# The seconds from 1970 to a date or a timestamp, read as `_date_part` reads it. #}
{% macro _epoch_seconds(moment) %}
    {% do return(sqlbayes._cast(adapter.dispatch('sqlbayes_epoch_seconds', 'sqlbayes')(moment), 'double')) %}
{% endmacro %}

{% macro default__sqlbayes_epoch_seconds(moment) %}
    {% do return('extract(epoch from ' ~ moment ~ ')') %}
{% endmacro %}

{% macro spark__sqlbayes_epoch_seconds(moment) %}
    {% set plain = sqlbayes._each('#(cast(' ~ moment ~ ' as timestamp_ntz))', ['3600 * hour', '60 * minute', 'second']) | join(' + ') %}
    {% do return(
        'case when typeof(' ~ moment ~ ") = 'timestamp' then unix_seconds(cast(" ~ moment ~ ' as timestamp))'
        ~ ' else 864e2 * unix_date(cast(' ~ moment ~ ' as date)) + ' ~ plain ~ ' end'
    ) %}
{% endmacro %}

{% macro trino__sqlbayes_epoch_seconds(moment) %}
    {% do return(
        'case when typeof(' ~ moment ~ ") like '%with time zone' then to_unixtime(cast(" ~ moment ~ ' as timestamp with time zone))'
        ~ ' else to_unixtime(with_timezone(cast(' ~ moment ~ " as timestamp), 'UTC')) end"
    ) %}
{% endmacro %}

{% macro athena__sqlbayes_epoch_seconds(moment) %}
    {% do return(sqlbayes.trino__sqlbayes_epoch_seconds(moment)) %}
{% endmacro %}

{% macro snowflake__sqlbayes_epoch_seconds(moment) %}
    {% do return('date_part(epoch_second, ' ~ moment ~ ')') %}
{% endmacro %}

{% macro bigquery__sqlbayes_epoch_seconds(moment) %}
    {% do return('unix_seconds(cast(' ~ moment ~ ' as timestamp))') %}
{% endmacro %}
