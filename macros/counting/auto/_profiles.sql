{#
    {column: `_profile`} from one query on a sample of the labelled rows, for the columns in `sorts` ({name: sort}).
    With no such row it is empty under --empty, and otherwise an error. `identifying` names the key and the time.
#}
{% macro _profiles(source, label, sorts, identifying=[]) %}
    {% set label = sqlbayes._column(source, label, 'the label') %}
    {% set counting %}
        select count(*) from (select * from {{ source.sql }}) as source where {{ sqlbayes._is_present(label) }}
    {% endset %}
    {% set table_rows = sqlbayes._run(source.opening ~ counting).rows[0][0] | int %}
    {% if not table_rows and sqlbayes._is_running() and not flags.EMPTY %}
        {% do sqlbayes._error(
            source.name ~ " has no labelled row. Check that it is loaded and that the label '" ~ label.name
            ~ "' is not all NULL."
        ) %}
    {% elif not table_rows or not sorts %}
        {% do return({}) %}
    {% endif %}
    {% set size = [[2000000 // sorts | length, 2000] | max, 20000] | min %}
    {% set step = (table_rows / size) | round(0, 'ceil') | int %}
    {% set identity = sqlbayes._sample_identity(source, label, identifying, step, table_rows)
        if identifying and step > 1 else [] %}
    {% set query = sqlbayes._profile_query(source, label, sorts, step, identity) %}

    {% set names, profiles, found = sorts | list, {}, {} %}
    {% for own in sqlbayes.fetch(source.opening ~ query) %}
        {% for name, cell in own.items() | list if name != 'stray' %}
            {% do own.update({name: (cell or 0) | float}) %}
        {% endfor %}
        {% do found.update({own.slot | int: own}) %}
    {% endfor %}
    {% for slot, own in found.items() if slot %}
        {% set profile = sqlbayes._profile(own, table_rows, step, identity, found[0].agreement) %}
        {% do profiles.update({names[slot - 1]: profile}) %}
    {% endfor %}
    {% do return(profiles) %}
{% endmacro %}


{#
    The expressions by which to draw the sample, so that a table which is rebuilt in another order gives the same one.
    There are none unless the columns `names` tell nearly all rows apart, since rows that share them are drawn together.
    That is judged in the sample that they would draw, because counting the whole table's values is slow.
#}
{% macro _sample_identity(source, label, names, step, table_rows) %}
    {% set identity = [] %}
    {% for name in names %}
        {% set column = sqlbayes._column(source, name, 'key') %}
        {% do identity.append(column.sql if column.family == 'integer' else sqlbayes._portable_cell(column)) %}
    {% endfor %}
    {% set query %}
        select count(*) as row_count, count(distinct {{ sqlbayes._bucket_of(identity, 2000000011) }}) as identities
        from (select * from {{ source.sql }}) as source
        where {{ sqlbayes._is_present(label) }} and {{ sqlbayes._bucket_of(identity, step) }} = 0
    {% endset %}
    {% set drawn = sqlbayes._numbers_of(source.opening ~ query)[0] %}
    {% do return(identity if drawn.identities >= 0.9 * [drawn.row_count, table_rows / step] | max else []) %}
{% endmacro %}


{#
    What a sample shows of one column, from its `row` of `_profile_query`:

    table_rows, rows     in the table and in the sample, which has one row in `step`, drawn by its `identity`
    filled, different    the cells that are present, and their distinct values
    singles, doubles     the values that occur once, and twice
    fractions, span      of numbers: how many are not whole, and their range, from `lowest` to `highest`
    trend                of numbers: the correlation of their ranks with the row's place, or 0 if rows have no order
    words, delimiters    of texts: the mean count of words, and {delimiter: how often it occurs}
    openings             the distinct pieces before the first delimiter
    <shape>_cells        of texts: how many have each `_shape_of`, as do <shape>_values of the values
    stray                a text that has no shape
    padded, punctuated   of texts that are numbers: how many start with a needless 0, and how many are not all digits
    shortest, longest    their lengths
    agreement            how often a row has the label of another with its value, or with the next value
    chance               how often it has that of any other row
#}
{% macro _profile(row, table_rows, step, identity, chance) %}
    {% do return(dict(
        row, table_rows=table_rows, rows=row.row_count | int, step=step, identity=identity, chance=chance,
        filled=row.filled | int, different=row.different | int,
        delimiters={'|': row.bars, ';': row.semicolons, ',': row.commas}, stray=(row.stray or '')[1:-1],
    )) %}
{% endmacro %}


{# SQL for how often a `character` occurs in a text. #}
{% macro _occurrences(text, character) -%}
    (length({{ text }}) - length(replace({{ text }}, {{ character }}, '')))
{%- endmacro %}


{# A row for each column's `slot`, from 1. The slot 0 is a constant, so its agreement is that of chance. #}
{% macro _profile_query(source, label, sorts, step, identity) %}
    {% set no_text, no_number = sqlbayes._cast('null', 'text'), sqlbayes._cast('null', 'double') %}
    {% set quoted = [label.quoted, 'sqlbayes_draw'] %}
    {% set cells = {'slot': range(sorts | length + 1) | list, 'cell': [no_text], 'x': [no_number]} %}
    {% for name, sort in sorts.items() %}
        {% set column = sqlbayes._column(source, name, 'a feature') %}
        {% do quoted.append(column.quoted) %}
        {% do cells.x.append(sqlbayes._number_of(column.sql, column.family) if sort == 'number' else no_number) %}
        {# Whole numbers past a double's precision are still different. #}
        {% do cells.cell.append(
            sqlbayes._tag_text(column.sql, none) if sort == 'list'
            else no_text if sort == 'number' and column.family != 'integer'
            else sqlbayes._text_of(column.sql, column.family)
        ) %}
    {% endfor %}
    {# Scripts that are written without spaces count as a word for every two characters. #}
    {% set spaced_part = sqlbayes._replace_all('cell', sqlbayes._unspaced('[#]+'), "''") %}
    {% set place = sqlbayes._cast('sqlbayes_draw', 'double') %}
    {% set in_order = 'partition by slot order by x, ' ~ sqlbayes._byte_order('cell') %}
    {% set sample %}(
        select source.*, {{ sqlbayes._text_of(label.sql, label.family) }} as sqlbayes_label
        from ({{ sqlbayes._thinned(source, quoted, step, identity) }}) as source
        where {{ sqlbayes._is_present(label) }}
    ) as source{% endset %}

    {% set query %}{% call sqlbayes._query('profile') %}
sqlbayes_cells as (
    {{ sqlbayes._unpivot(sample, ['sqlbayes_label', 'sqlbayes_draw'], cells) }}
),

sqlbayes_values as (
    select
        slot, cell, x, sum(n) as n, max(sqlbayes_label) as label, sum(n * (n - 1)) / nullif(sum(n) - 1, 0) as agreeing,
        sum(places) as places, sum(squares) as squares
    from (
        select
            slot, cell, x, sqlbayes_label, {{ sqlbayes._cast('count(*)', 'double') }} as n,
            sum({{ place }}) as places, sum({{ place }} * {{ place }}) as squares
        from sqlbayes_cells
        group by 1, 2, 3, 4
    ) as counted
    group by slot, cell, x
),

sqlbayes_neighbours as (
    select
        slot, x, n, case when x is null then cell end as cell,
        case when cell is not null or x is not null then 1 else 0 end as is_present,
        case when x is null and cell is not null then {{ sqlbayes._shape_of('cell') | trim }} end as shape,
        case when x is not null then n end as numbers,
        case when x is not null then places end as places, case when x is not null then squares end as squares,
        sum(n) over ({{ in_order }} rows between unbounded preceding and current row) - n / 2 as standing,
        coalesce(agreeing, case when label = coalesce(
            lag(label) over ({{ in_order }}),
            lead(label) over ({{ in_order }})
        ) then 1 else 0 end) as agreeing
    from sqlbayes_values
),

select
    slot, sum(n) as row_count, sum(n * is_present) as filled, sum(is_present) as different,
    sum(case when n = 1 then is_present else 0 end) as singles, sum(agreeing) / sum(n) as agreement,
    sum(case when n = 2 then is_present else 0 end) as doubles, min(x) as lowest, max(x) as highest,
    (sum(numbers) * sum(standing * places) - sum(numbers * standing) * sum(places)) / nullif(sqrt(abs(
        (sum(numbers) * sum(numbers * standing * standing) - power(sum(numbers * standing), 2))
        * (sum(numbers) * sum(squares) - power(sum(places), 2))
    )), 0) as trend,
    {% for shape in ['json', 'date', 'number'] %}
    sum(case when shape = '{{ shape }}' then n end) as {{ shape }}_cells,
    count(case when shape = '{{ shape }}' then 1 end) as {{ shape }}_values,
    {% endfor %}
    {# In brackets, so that no driver takes it for a number or a NULL. #}
    min({{ sqlbayes._byte_order("(case when shape is null then '<' || substring(cell, 1, 40) || '>' end)") }})
        as stray,
    count(case when shape = 'number' then case when {{ sqlbayes._is_match('cell', '0[0-9]+') }} then 1 end end)
        as padded,
    count(case when shape = 'number' then case when not {{ sqlbayes._is_match('cell', '[0-9]+') }} then 1 end end)
        as punctuated,
    min(case when shape = 'number' then length(cell) end) as shortest,
    max(case when shape = 'number' then length(cell) end) as longest,
    count(case when x <> floor(x) then 1 end) as fractions,
    coalesce(least(max(x) / 2 - min(x) / 2, 1e300) * 2, 0) as span,
    coalesce(
        sum(n * (1 + {{ sqlbayes._occurrences('cell', "' '") }} + (length(cell) - length({{ spaced_part }})) / 2e0))
        / nullif(sum(n * is_present), 0), 0
    ) as words,
    coalesce(sum(n * {{ sqlbayes._occurrences('cell', "'|'") }}), 0) as bars,
    coalesce(sum(n * {{ sqlbayes._occurrences('cell', 'chr(59)') }}), 0) as semicolons,
    {# A comma among digits alone is a decimal mark or parts thousands. #}
    coalesce(sum(case when lower(cell) <> upper(cell) then n * {{ sqlbayes._occurrences('cell', "','") }} end), 0)
        as commas,
    count(distinct {{ sqlbayes._replace_all('cell', "'[|,' || chr(59) || '].*'", "''") }}) as openings
from sqlbayes_neighbours
group by slot
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
