{#
    {column: profile} from one query on a sample of the labelled rows, for the columns in `sorts` ({name: sort}). With no
    such row it is empty under --empty, and otherwise an error.

    table_rows, rows     in the table and in the sample
    filled, different    the cells that are present, and their distinct values, of which `singles` occur once
    fractions, span      of numbers: how many are not whole, and their range
    words, delimiters    of texts: the mean count of words, and {delimiter: how often it occurs}
    openings             the distinct pieces before the first delimiter
    agreement, chance    how often a row has the label of another with its value, or the next value; and of any other row
#}
{% macro _profiles(source, label, sorts) %}
    {% set label = sqlbayes._column(source, label, 'the label') %}
    {% set labelled = '(select * from ' ~ source.sql ~ ') as source where ' ~ sqlbayes._is_present(label) %}
    {% set table_rows = run_query(sqlbayes._show_newlines(source.opening ~ 'select count(*) from ' ~ labelled)).rows[0][0] | int %}
    {% if not table_rows and sqlbayes._is_running() and not flags.EMPTY %}
        {% do sqlbayes._error(source.name ~ " has no labelled row. Check that it is loaded and that the label '" ~ label.name ~ "' is not all NULL.") %}
    {% elif not table_rows or not sorts %}
        {% do return({}) %}
    {% endif %}
    {% set size = [[2000000 // sorts | length, 2000] | max, 20000] | min %}
    {% set query = sqlbayes._profile_query(source, label, sorts, (table_rows / size) | round(0, 'ceil') | int) %}

    {% set names, profiles, found = sorts | list, {}, {} %}
    {% for own in sqlbayes._numbers_of(source.opening ~ query) %}
        {% do found.update({own.slot | int: own}) %}
    {% endfor %}
    {% for slot, own in found.items() if slot %}
        {% do profiles.update({names[slot - 1]: dict(
            own, table_rows=table_rows, rows=own.row_count | int, filled=own.filled | int, different=own.different | int,
            delimiters={'|': own.bars, ';': own.semicolons, ',': own.commas}, chance=found[0].agreement,
        )}) %}
    {% endfor %}
    {% do return(profiles) %}
{% endmacro %}


{# A row for each column's `slot`, from 1. The slot 0 is a constant, so its agreement is that of chance. #}
{% macro _profile_query(source, label, sorts, step) %}
    {% set no_text, no_number = sqlbayes._cast('null', 'text'), sqlbayes._cast('null', 'double') %}
    {% set quoted, cells = [label.quoted], {'slot': range(sorts | length + 1) | list, 'cell': [no_text], 'x': [no_number]} %}
    {% for name, sort in sorts.items() %}
        {% set column = sqlbayes._column(source, name, 'a feature') %}
        {% do quoted.append(column.quoted) %}
        {% do cells.x.append(sqlbayes._number_of(column.sql, column.family) if sort == 'number' else no_number) %}
        {# Whole numbers past a double's precision are still different. #}
        {% do cells.cell.append(
            sqlbayes._tag_text(column.sql, none) if sort == 'list' else no_text if sort == 'number' and column.family != 'integer'
            else sqlbayes._text_of(column.sql, column.family)
        ) %}
    {% endfor %}
    {% set count = "(length(cell) - length(replace(cell, #, '')))" %}
    {% set unspaced = 'length(cell) - length(' ~ sqlbayes._replace_all('cell', sqlbayes._unspaced('[#]+'), "''") ~ ')' %}
    {% set present = 'case when cell is not null or x is not null then # else 0 end' %}

    {% set query %}{% call sqlbayes._query('profile') %}
sqlbayes_cells as (
    {{ sqlbayes._unpivot(
        '(select source.*, ' ~ sqlbayes._text_of(label.sql, label.family) ~ ' as sqlbayes_label from (' ~ sqlbayes._thinned(source, quoted, step)
        ~ ') as source where ' ~ sqlbayes._is_present(label) ~ ') as source', ['sqlbayes_label'], cells,
    ) }}
),

sqlbayes_values as (
    select slot, cell, x, sum(n) as n, max(sqlbayes_label) as label, sum(n * (n - 1)) / nullif(sum(n) - 1, 0) as agreeing
    from (select slot, cell, x, sqlbayes_label, {{ sqlbayes._cast('count(*)', 'double') }} as n from sqlbayes_cells group by 1, 2, 3, 4) as counted
    group by slot, cell, x
),

sqlbayes_neighbours as (
    select
        slot, x, n, case when x is null then cell end as cell, {{ present.replace('#', '1') }} as is_present,
        coalesce(agreeing, case when label = coalesce(
            lag(label) over (partition by slot order by x, {{ sqlbayes._byte_order('cell') }}),
            lead(label) over (partition by slot order by x, {{ sqlbayes._byte_order('cell') }})
        ) then 1 else 0 end) as agreeing
    from sqlbayes_values
),

select
    slot, sum(n) as row_count, sum(n * is_present) as filled, sum(is_present) as different,
    sum(case when n = 1 then is_present else 0 end) as singles, sum(agreeing) / sum(n) as agreement,
    count(case when x <> floor(x) then 1 end) as fractions, coalesce(least(max(x) / 2 - min(x) / 2, 1e300) * 2, 0) as span,
    coalesce(sum(n * (1 + {{ count.replace('#', "' '") }} + ({{ unspaced }}) / 2e0)) / nullif(sum(n * is_present), 0), 0) as words,
    coalesce(sum(n * {{ count.replace('#', "'|'") }}), 0) as bars,
    coalesce(sum(n * {{ count.replace('#', 'chr(59)') }}), 0) as semicolons,
    {# A comma among digits alone is a decimal mark or parts thousands. #}
    coalesce(sum(case when lower(cell) <> upper(cell) then n * {{ count.replace('#', "','") }} end), 0) as commas,
    count(distinct {{ sqlbayes._replace_all('cell', "'[|,' || chr(59) || '].*'", "''") }}) as openings
from sqlbayes_neighbours
group by slot
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
