{# The rules of `auto`, which docs/features.md lists. They read a column's `profile`: see `_profiles`. #}

{#
    {kind, reason}, with the `delimiter` of tags and the `shape` of a text that holds something else. The kind is none
    for a column that is left out. Without rows, the type decides.
#}
{% macro _chosen_kind(source, label, name, sort, profile) %}
    {% set usual = {'list': 'tags', 'date': 'dates', 'timestamp': 'dates', 'time': 'dates', 'number': 'binned'} %}
    {% set usual = usual.get(sort, 'categorical') %}
    {% if profile is none %}
        {% do return({'kind': usual, 'reason': 'by its type, since there are no rows'}) %}
    {% endif %}
    {% set filled, different = profile.filled, profile.different %}
    {% set values = different ~ ' value' ~ ('s' if different != 1 else '')
        ~ (' in a sample' if profile.step > 1 else '') %}

    {% if not filled %}
        {% set kind, reason = none, 'it is empty' %}
    {% elif filled < [profile.rows / 50, 2] | max and filled < profile.rows %}
        {% set kind, reason = none, 'it is nearly empty: ' ~ filled ~ ' of ' ~ profile.rows ~ ' rows' %}
    {% elif different == 1 and filled == profile.rows %}
        {% set kind, reason = none, 'it is constant' %}
    {% elif usual in ['tags', 'dates'] %}
        {% set kind, reason = usual, sort ~ 's, ' ~ values %}
    {% elif sort == 'number' %}
        {% do return(sqlbayes._kind_of_numbers(source, label, name, profile, values)) %}
    {% else %}
        {% do return(sqlbayes._kind_of_texts(source, label, name, profile, values)) %}
    {% endif %}
    {% do return({'kind': kind, 'reason': reason}) %}
{% endmacro %}


{% macro _kind_of_numbers(source, label, name, profile, values) %}
    {% if not profile.fractions %}
        {% set sense = sqlbayes._name_sense(name) %}
        {% set looks_issued = profile.highest < 10 * profile.lowest or sqlbayes._follows_the_rows(profile) %}
        {% if sqlbayes._numbers_the_rows(profile)
            or (sense == 'maybe' and looks_issued and profile.filled >= 20 and profile.different == profile.filled)
            or (sense in ['id', 'code', 'serial'] and sqlbayes._seldom_repeats(source, label, name, profile)) %}
            {% do return({'kind': none, 'reason': 'an id or a row number: ' ~ values ~ ', few repeated'}) %}
        {% elif sense in ['id', 'code'] %}
            {% do return({'kind': 'categorical', 'reason': values ~ ', named like a code'}) %}
        {% elif profile.different <= 2 %}
            {% do return({'kind': 'categorical', 'reason': values}) %}
        {% endif %}
    {% endif %}
    {% do return({'kind': 'binned', 'reason': 'numbers, ' ~ values}) %}
{% endmacro %}


{% macro _kind_of_texts(source, label, name, profile, values) %}
    {% set filled, different, shape = profile.filled, profile.different, sqlbayes._held_shape(name, profile) %}
    {% set delimiter = none if shape else sqlbayes._delimiter_of(source, name, profile) %}
    {% set is_wordy = profile.words >= 3 and (different > [filled / 2, 300] | min or profile.singles > filled / 20) %}
    {# A short name in parts, such as a town and its state. #}
    {% set commas = profile.delimiters[','] / filled %}
    {% set is_parted = commas >= 0.9 and profile.words <= 2 * (1 + commas) %}

    {% if shape == 'json' %}
        {% set kind, reason = none, 'it is JSON text. Extract its fields into columns' %}
    {% elif delimiter %}
        {% set kind, reason = 'tags', "tags separated by '" ~ delimiter ~ "'" %}
    {% elif is_wordy and not shape and (not is_parted or sqlbayes._seldom_repeats(source, label, name, profile)) %}
        {% set kind, reason = 'text', 'free text, about ' ~ profile.words | round | int ~ ' words a row' %}
    {% elif sqlbayes._seldom_repeats(source, label, name, profile) %}
        {% set holds = shape ~ 's as text' if shape else 'an id or a name' %}
        {% set kind, reason = none, holds ~ ': ' ~ values ~ ', few repeated' %}
    {% else %}
        {% set kind, reason = 'categorical', values %}
    {% endif %}
    {% do return({'kind': kind, 'reason': reason, 'delimiter': delimiter, 'shape': shape}) %}
{% endmacro %}


{# Whole numbers that never repeat, though a measurement in so narrow a range would, or that are all equally long. #}
{% macro _numbers_the_rows(profile) %}
    {% set is_narrow = profile.span < [2 * profile.table_rows, profile.filled * profile.filled / 16] | max %}
    {% set is_long = profile.lowest >= 1e8
        and ('%.0f' % profile.lowest) | length == ('%.0f' % profile.highest) | length %}
    {% do return(profile.different == profile.filled and profile.filled >= 20 and (is_narrow or is_long)) %}
{% endmacro %}


{% macro _follows_the_rows(profile) %}
    {% do return(profile.different >= 20 and profile.trend | abs >= 0.99) %}
{% endmacro %}


{#
    True if the table has more than half as many values of the column as cells. A sample shows fewer repeats than
    its table, so it can only rule that out, or give Chao and Lin's lower bound on the values.
    Otherwise they are counted.
#}
{% macro _seldom_repeats(source, label, name, profile) %}
    {% set filled, different, singles = profile.filled, profile.different, profile.singles %}
    {% if different <= filled / 2 %}
        {% do return(false) %}
    {% elif filled < 20 %}
        {% do return(different == filled and sqlbayes._name_sense(name) in ['id', 'code']) %}
    {% elif profile.rows >= profile.table_rows %}
        {% do return(true) %}
    {% endif %}
    {% set share = profile.rows / profile.table_rows %}
    {% set unseen = singles * singles / (2 * profile.doubles + singles * share / (1 - share)) %}
    {% if different + unseen > 0.75 * filled / share %}
        {% do return(true) %}
    {% endif %}
    {% set column = sqlbayes._column(source, name, 'a feature') %}
    {% set cell = column.sql if column.family == 'integer' else sqlbayes._text_of(column.sql, column.family) %}
    {% set query %}
        select count(*) as different, sum(n) as filled
        from (
            select {{ cell }} as cell, count(*) as n
            from (select * from {{ source.sql }}) as source
            where {{ sqlbayes._is_present(sqlbayes._column(source, label, 'the label')) }}
            group by 1
        ) as counted
        where cell is not null
    {% endset %}
    {% set table = sqlbayes._numbers_of(source.opening ~ query)[0] %}
    {% do return(table.different > table.filled / 2) %}
{% endmacro %}


{# What separates a text's tags, if it has them: short pieces, which recur far more than whole cells do. #}
{% macro _delimiter_of(source, name, profile) %}
    {% for delimiter, count in profile.delimiters.items() %}
        {% set pieces = 1 + count / profile.filled %}
        {% if pieces >= 1.2 and profile.words < 3 * pieces and profile.different >= 8
            and 1 < profile.openings <= profile.different / 2
            and (delimiter != ',' or sqlbayes._pieces_change_places(source, name, profile)) %}
            {% do return(delimiter) %}
        {% endif %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{# True if a quarter of the pieces that end a cell with commas also begin one. Tags do, and a town's state doesn't. #}
{% macro _pieces_change_places(source, name, profile) %}
    {% set column = sqlbayes._column(source, name, 'a feature') %}
    {% set cell = sqlbayes._text_of(column.sql, column.family) %}
    {% set query %}
        select avg(is_first * 1e0) as shared
        from (
            select
                trim(case when slot = 1 then {{ sqlbayes._replace_all('cell', "',.*'", "''") }}
                    else {{ sqlbayes._replace_all('cell', "'^.*,'", "''") }} end) as piece,
                max(slot) as is_first
            from (
                select distinct {{ sqlbayes._replace_all(cell, "'^[ ,]+|[ ,]+$'", "''") }} as cell
                from ({{ sqlbayes._thinned(source, [column.quoted], profile.step, profile.identity) }}) as source
            ) as cells
            cross join ({{ sqlbayes._integers(0, 1) }}) as slots
            where cell like '%,%'
            group by 1
            having min(slot) = 0
        ) as endings
    {% endset %}
    {% do return((sqlbayes._numbers_of(source.opening ~ query)[0].shared or 0) >= 1 / 4) %}
{% endmacro %}
