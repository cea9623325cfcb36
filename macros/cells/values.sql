{#
    Reading a column's cells as numbers, and telling which are missing. Here and in equality.sql the SQL is this
    warehouse's, unless an export names its `dialect`.
#}

{% macro _double_of(expression, family, dialect=none) %}
    {% do return(expression if family == 'double' else sqlbayes._cast(expression, 'double', dialect)) %}
{% endmacro %}


{# A cell as a double, with NULL for NaN and infinities. #}
{% macro _number_of(expression, family, dialect=none) %}
    {% set number = sqlbayes._double_of(expression, family, dialect) %}
    {% do return(
        number if family == 'integer'
        else 'case when ' ~ sqlbayes._is_finite(number, dialect) ~ ' then ' ~ number ~ ' end'
    ) %}
{% endmacro %}


{#
    A number as it is compared with bin edges. A 32-bit float stands for every number that rounds to it, so it
    reaches an edge within its own rounding error, and sets one at its shortest spelling if that is lower.
#}
{% macro _edge_number_of(expression, family, sets_edges=false, dialect=none) %}
    {% set number = sqlbayes._number_of(expression, family, dialect) %}
    {% if family not in ['single', 'unknown'] %}
        {% do return(number) %}
    {% endif %}
    {% set half_step = 'power(2e0, floor(ln(abs(' ~ number ~ ')) / ln(2e0) + 1e-12) - 24)' %}
    {% set as_spelled = sqlbayes._cast(sqlbayes._cast(expression, 'text'), 'double') if sets_edges else none %}
    {% set moved = 'least(' ~ number ~ ', ' ~ as_spelled ~ ')' if sets_edges
        else number ~ ' + 0.999999e0 * ' ~ half_step %}
    {% set is_single = (sqlbayes._is_single(expression, dialect) ~ ' and ' if family == 'unknown' else '')
        ~ number ~ ' <> 0' %}
    {% do return('case when ' ~ is_single ~ ' then ' ~ moved ~ ' else ' ~ number ~ ' end') %}
{% endmacro %}


{% macro _may_be_fractional(family) %}
    {% do return(family in ['double', 'single', 'fraction', 'unknown']) %}
{% endmacro %}


{# A condition: the column's cell is not NULL, NaN or infinite. #}
{% macro _is_present(column, dialect=none) %}
    {% if not sqlbayes._may_be_fractional(column.family) %}
        {% do return(column.sql ~ ' is not null') %}
    {% elif column.family != 'unknown' %}
        {% do return(sqlbayes._number_of(column.sql, column.family, dialect) ~ ' is not null') %}
    {% endif %}
    {% set number = column.sql if sqlbayes._fraction_family(dialect) == 'double'
        else sqlbayes._cast(sqlbayes._cast(column.sql, 'text', dialect), 'double', dialect) %}
    {% do return(
        'case when ' ~ sqlbayes._is_fractional(column.sql, dialect)
        ~ ' then coalesce(' ~ sqlbayes._is_finite(number, dialect) ~ ', false)'
        ~ ' else ' ~ column.sql ~ ' is not null end'
    ) %}
{% endmacro %}
