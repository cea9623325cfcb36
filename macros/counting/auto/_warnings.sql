{# What is worth a warning about a column. #}

{#
    `_suggestions`, each with its `warnings`: {topic: words that follow the column's name}. The topics are 'leak',
    'order' and 'cast'. `key` lists the columns that say whose a row is, and `given` is {column: the kind it was given}.
#}
{% macro _with_warnings(source, label, suggestions, key=[], given={}) %}
    {% set warned, used = [], suggestions | selectattr('kind') | map(attribute='column_name') | list %}
    {% for row in suggestions %}
        {% set warnings, profile, kind = {}, row.profile, given.get(row.column_name, row.kind) %}
        {% if profile and kind not in [none, 'text'] and row.kind != 'text' and sqlbayes._gives_label_away(profile) %}
            {% set agreement = sqlbayes._independent_agreement(source, label, row, key, used) %}
            {% if sqlbayes._gives_label_away(dict(profile, agreement=agreement)) %}
                {% do warnings.update(leak='all but gives the label away') %}
            {% endif %}
        {% endif %}
        {% if profile and kind not in [none, 'categorical'] and sqlbayes._follows_the_rows(profile) %}
            {% do warnings.update(order=('rises' if profile.trend > 0 else 'falls')
                ~ ' with the row, as a serial number does, so it may only tell how the table was sorted') %}
        {% endif %}
        {% if row.shape in ['number', 'date'] and row.column_name not in given %}
            {% set stray = " beside cells such as '" ~ profile.stray[:40] ~ "'" if profile.stray else '' %}
            {% set held = 'numbers' if row.shape == 'number' else 'dates or times' %}
            {% set wanted = 'number' if row.shape == 'number' else 'date, a time or a timestamp' %}
            {% do warnings.update(cast='is text that holds ' ~ held ~ stray ~ '. Cast it to a ' ~ wanted) %}
        {% endif %}
        {% do warned.append(dict(row, warnings=warnings)) %}
    {% endfor %}
    {% do return(warned) %}
{% endmacro %}


{# True if rows that are alike in the column share their label, nine tenths of the way from chance to always. #}
{% macro _gives_label_away(profile) %}
    {% do return(profile.rows >= 20 and profile.chance < 1 - 1e-9
        and profile.agreement - profile.chance >= 0.9 * (1 - profile.chance)) %}
{% endmacro %}


{#
    A profile's `agreement`, without what copies of a row or the rows of one key add to it. A value's rows vouch for
    each other only if they are of different keys or, without a key, differ in the `used` columns or are too many to
    be copies. Rare numbers and ids may stand for a key themselves, so they must agree with the next value.
#}
{% macro _independent_agreement(source, label, row, key, used) %}
    {% set label = sqlbayes._column(source, label, 'the label') %}
    {% set column, profile = sqlbayes._column(source, row.column_name, 'a feature'), row.profile %}
    {% set read, texts = [label.quoted, column.quoted], [] %}
    {% for name in key or used[:30] or [column.name] %}
        {% set own = sqlbayes._column(source, name, 'key') %}
        {% do read.append(own.quoted) %}
        {% do texts.append(sqlbayes._portable_cell(own)) %}
    {% endfor %}
    {% set read = read | unique(case_sensitive=true) | list %}
    {% set may_be_key = row.kind == 'binned' or sqlbayes._is_named_like_id(column.name)
        or (profile.different >= 100 and profile.filled < 10 * profile.different) %}
    {% set cell = sqlbayes._number_of(column.sql, column.family) if sqlbayes._is_numeric(column.family)
        else sqlbayes._portable_cell(column) %}
    {% set in_order = 'over (order by '
        ~ ('cell' if sqlbayes._is_numeric(column.family) else sqlbayes._byte_order('cell')) ~ ')' %}
    {% set query %}{% call sqlbayes._query('agreement') %}
sqlbayes_labels as (
    select cell, label, {{ sqlbayes._cast('count(*)', 'double') }} as n, count(distinct unit) * 1e0 as units
    from (
        select
            {{ cell }} as cell, {{ sqlbayes._text_of(label.sql, label.family) }} as label,
            {{ sqlbayes._joined_key(texts) }} as unit
        from ({{ sqlbayes._thinned(source, read, profile.step, profile.identity) }}) as source
        where {{ sqlbayes._is_present(label) }}
    ) as cells
    group by cell, label
),

sqlbayes_values as (
    select
        cell, max(label) as label, sum(n) as n, sum(n) / sum(sum(n)) over () as share, sum(units) as units,
        sum(n * (n - 1)) / nullif(sum(n) - 1, 0) as agreeing
    from sqlbayes_labels
    group by cell
),

select sum(agreeing) / sum(n) as agreement
from (
    select
        n,
        case
            when n > 1 and share >= 0.02 and units >= {{ 2 if key else 1 }} then agreeing
            {% if not may_be_key %}
            when units > 1 then agreeing
            {% endif %}
            when label = coalesce(lag(label) {{ in_order }}, lead(label) {{ in_order }}) then coalesce(agreeing, 1)
            else 0
        end as agreeing
    from sqlbayes_values
) as judged
    {% endcall %}{% endset %}
    {% do return(sqlbayes._numbers_of(source.opening ~ query)[0].agreement or 0) %}
{% endmacro %}
