{#
    The 'weekday' (1 for Monday), 'month' or 'hour' of a date or a timestamp. A timestamp with a time zone is read in
    UTC, and any other as it stands, so the connection's zone plays no part. The column's type need not be known.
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
    {% set utc %}timestamp 'epoch' + extract(epoch from {{ moment }}) * interval '1 second'{% endset %}
    {% set found = sqlbayes._extract(part, moment, utc, 'dow') %}
    {% do return('mod(' ~ found ~ ' + 6, 7) + 1' if part == 'weekday' else found) %}
{% endmacro %}

{% macro spark__sqlbayes_date_part(moment, part) %}
    {% set hours %}cast(floor(unix_seconds(cast({{ moment }} as timestamp)) / 3600) as int){% endset %}
    {% set utc %}timestamp_ntz '1970-01-01 00:00:00' + make_dt_interval(0, {{ hours }}){% endset %}
    {% set plain -%}
        case when typeof({{ moment }}) = 'timestamp' then {{ utc }} else cast({{ moment }} as timestamp_ntz) end
    {%- endset %}
    {% do return(sqlbayes._extract(part, moment, plain, 'dayofweek_iso')) %}
{% endmacro %}

{% macro databricks__sqlbayes_date_part(moment, part) %}
    {% do return(sqlbayes.spark__sqlbayes_date_part(moment, part)) %}
{% endmacro %}

{% macro trino__sqlbayes_date_part(moment, part) %}
    {% set utc %}cast(at_timezone(cast({{ moment }} as timestamp(9) with time zone), 'UTC') as timestamp(9)){% endset %}
    {% set plain -%}
        case when typeof({{ moment }}) like '%with time zone' then {{ utc }} else cast({{ moment }} as timestamp(9)) end
    {%- endset %}
    {% do return(sqlbayes._extract(part, moment, plain, 'dow')) %}
{% endmacro %}

{% macro athena__sqlbayes_date_part(moment, part) %}
    {% do return(sqlbayes.trino__sqlbayes_date_part(moment, part)) %}
{% endmacro %}

{% macro snowflake__sqlbayes_date_part(moment, part) %}
    {% set utc %}to_timestamp_ntz(date_part(epoch_second, {{ moment }})){% endset %}
    {% do return(sqlbayes._extract(part, moment, utc, 'dayofweekiso')) %}
{% endmacro %}

{% macro bigquery__sqlbayes_date_part(moment, part) %}
    {% set utc %}datetime(cast({{ moment }} as timestamp), 'UTC'){% endset %}
    {% set plain -%}
        case when typeof({{ moment }}) = 'TIMESTAMP' then {{ utc }} else cast({{ moment }} as datetime) end
    {%- endset %}
    {% set found = sqlbayes._extract(part, moment, plain, 'dayofweek') %}
    {% do return('mod(' ~ found ~ ' + 5, 7) + 1' if part == 'weekday' else found) %}
{% endmacro %}

{# For the export. SQLite keeps dates as text. #}
{% macro sqlite__sqlbayes_date_part(moment, part) %}
    {% set format = {'weekday': '%w', 'month': '%m'}.get(part, '%H') %}
    {% set found %}cast(strftime('{{ format }}', {{ moment }}) as integer){% endset %}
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
    {% set local %}cast({{ moment }} as timestamp_ntz){% endset %}
    {% set unzoned %}6e1 * ({{ sqlbayes._spark_epoch_minutes(local) }}) + second({{ local }}){% endset %}
    {% set zoned %}unix_seconds(cast({{ moment }} as timestamp)){% endset %}
    {% set seconds %}case when typeof({{ moment }}) = 'timestamp' then {{ zoned }} else {{ unzoned }} end{% endset %}
    {% do return(seconds) %}
{% endmacro %}

{% macro trino__sqlbayes_epoch_seconds(moment) %}
    {% set zoned %}to_unixtime(cast({{ moment }} as timestamp with time zone)){% endset %}
    {% set unzoned %}to_unixtime(with_timezone(cast({{ moment }} as timestamp), 'UTC')){% endset %}
    {% set seconds -%}
        case when typeof({{ moment }}) like '%with time zone' then {{ zoned }} else {{ unzoned }} end
    {%- endset %}
    {% do return(seconds) %}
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
