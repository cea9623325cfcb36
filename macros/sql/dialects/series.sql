{# Helpers for rows that stand in an order. #}

{#
    A SELECT that repeats each row of `relation` for the whole numbers from its column `first` to its column `last`,
    which are 1 to 10,000. It returns the `carried` columns and the number as `name`.
#}
{% macro _repeated(relation, carried, first, last, name) %}
    {% set helper = adapter.dispatch('sqlbayes_repeated', 'sqlbayes') %}
    {% do return(helper(relation, carried | join(', '), first, last, name) | trim) %}
{% endmacro %}

{% macro default__sqlbayes_repeated(relation, carried, first, last, name) %}
    select {{ carried }}, {{ first }} + 100 * hundreds.slot + units.slot as {{ name }}
    from {{ relation }}
    join ({{ sqlbayes._integers(0, 99) }}) as hundreds on {{ first }} + 100 * hundreds.slot <= {{ last }}
    join ({{ sqlbayes._integers(0, 99) }}) as units on {{ first }} + 100 * hundreds.slot + units.slot <= {{ last }}
{% endmacro %}

{% macro duckdb__sqlbayes_repeated(relation, carried, first, last, name) %}
    select {{ carried }}, unnest(generate_series({{ first }}, {{ last }})) as {{ name }}
    from {{ relation }}
{% endmacro %}

{% macro postgres__sqlbayes_repeated(relation, carried, first, last, name) %}
    select {{ carried }}, generate_series({{ first }}, {{ last }}) as {{ name }}
    from {{ relation }}
{% endmacro %}

{% macro redshift__sqlbayes_repeated(relation, carried, first, last, name) %}
    {% do return(sqlbayes.default__sqlbayes_repeated(relation, carried, first, last, name)) %}
{% endmacro %}

{% macro spark__sqlbayes_repeated(relation, carried, first, last, name) %}
    select {{ carried }}, explode(sequence({{ first }}, {{ last }})) as {{ name }}
    from {{ relation }}
{% endmacro %}

{% macro trino__sqlbayes_repeated(relation, carried, first, last, name) %}
    select {{ carried }}, {{ name }}
    from {{ relation }}
    cross join unnest(sequence({{ first }}, {{ last }})) as numbers ({{ name }})
{% endmacro %}

{% macro athena__sqlbayes_repeated(relation, carried, first, last, name) %}
    {% do return(sqlbayes.trino__sqlbayes_repeated(relation, carried, first, last, name)) %}
{% endmacro %}

{% macro snowflake__sqlbayes_repeated(relation, carried, first, last, name) %}
    select {{ carried }}, cast(numbers.value as bigint) as {{ name }}
    from {{ relation }}, lateral flatten(input => array_generate_range({{ first }}, {{ last }} + 1)) as numbers
{% endmacro %}

{% macro bigquery__sqlbayes_repeated(relation, carried, first, last, name) %}
    select {{ carried }}, {{ name }}
    from {{ relation }}
    cross join unnest(generate_array({{ first }}, {{ last }})) as {{ name }}
{% endmacro %}


{#
    A window function: the last `value` that is not NULL in the frame `over`, whose rows are in the order of `micros`.
    No two values have the same time. `type` is 'double' or 'text'.
#}
{% macro _latest(value, type, micros, over) %}
    {% do return(adapter.dispatch('sqlbayes_latest', 'sqlbayes')(value, type, micros, over)) %}
{% endmacro %}

{% macro default__sqlbayes_latest(value, type, micros, over) %}
    {% do return('last_value(' ~ value ~ ' ignore nulls) over ' ~ over) %}
{% endmacro %}

{# Here and on Trino, last_value walks back over a run of NULLs for every row. #}
{% macro duckdb__sqlbayes_latest(value, type, micros, over) %}
    {% do return('arg_max(' ~ value ~ ', ' ~ micros ~ ') over ' ~ over) %}
{% endmacro %}

{% macro trino__sqlbayes_latest(value, type, micros, over) %}
    {% do return('max_by(' ~ value ~ ', if(' ~ value ~ ' is not null, ' ~ micros ~ ')) over ' ~ over) %}
{% endmacro %}

{% macro athena__sqlbayes_latest(value, type, micros, over) %}
    {% do return(sqlbayes.trino__sqlbayes_latest(value, type, micros, over)) %}
{% endmacro %}

{% macro postgres__sqlbayes_latest(value, type, micros, over) %}
    {# There is no way to skip NULLs, but arrays compare by their first elements. The sum has 19 digits. #}
    {% set place = sqlbayes._cast(micros if type == 'double' else micros ~ ' + 2000000000000000000', type) %}
    {% set pair = 'array[' ~ (place if type == 'double' else sqlbayes._byte_order(place)) ~ ', ' ~ value ~ ']' %}
    {% do return('(max(' ~ pair ~ ') filter (where ' ~ value ~ ' is not null) over ' ~ over ~ ')[2]') %}
{% endmacro %}

{% macro redshift__sqlbayes_latest(value, type, micros, over) %}
    {% do return(sqlbayes.default__sqlbayes_latest(value, type, micros, over)) %}
{% endmacro %}

{% macro spark__sqlbayes_latest(value, type, micros, over) %}
    {% do return('last_value(' ~ value ~ ', true) over ' ~ over) %}
{% endmacro %}

{% macro snowflake__sqlbayes_latest(value, type, micros, over) %}
    {% do return('last_value(' ~ value ~ ') ignore nulls over ' ~ over) %}
{% endmacro %}
