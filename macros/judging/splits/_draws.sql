{#
    Every way of holding rows out starts from a draw: a hash of what must stay together, the same on every run and
    engine. Each `purpose` has draws of its own, so the learners' folds are independent of `split`'s sides and of
    `fold`.
#}

{% macro _draw_range() %}
    {% do return(1000000000) %}
{% endmacro %}


{# A whole number below `_draw_range`, from the text expressions. It is NULL if any of them is. #}
{% macro _draw(purpose, texts) %}
    {% do return(sqlbayes._draw_of(sqlbayes._hash_for(purpose, texts))) %}
{% endmacro %}


{# The hash behind a draw. Among 50,000 draws two are usually equal by chance, so only this tells units apart. #}
{% macro _hash_for(purpose, texts) %}
    {% do return(sqlbayes._hash_integer((["'" ~ purpose ~ "'"] + texts) | join(" || ':' || "))) %}
{% endmacro %}


{% macro _draw_of(hash) %}
    {% do return('mod(' ~ hash ~ ', ' ~ sqlbayes._draw_range() ~ ')') %}
{% endmacro %}


{# One text for the key columns of these `names`, or NULL for a row that has no key at all. #}
{% macro _key_text(source, names) %}
    {% set texts = [] %}
    {% for name in names %}
        {% do texts.append(sqlbayes._portable_cell(sqlbayes._column(source, name, 'key'))) %}
    {% endfor %}
    {% if texts | length == 1 %}
        {% do return(texts[0]) %}
    {% endif %}
    {% do return('nullif(' ~ sqlbayes._joined_key(texts) ~ ", '" ~ '-' * texts | length ~ "')") %}
{% endmacro %}


{# The day of a time column, in UTC, as text. A time that is a number or a text, such as a season, is its own day. #}
{% macro _day_text(source, name) %}
    {% set column = sqlbayes._column(source, name, 'time') %}
    {% if column.type and not sqlbayes._is_moment(column) %}
        {% do return(sqlbayes._text_of(column.sql, column.family)) %}
    {% endif %}
    {% do return(sqlbayes._portable_text('floor(' ~ sqlbayes._epoch_seconds(column.sql) ~ ' / 86400)')) %}
{% endmacro %}


{# Up to this many groups, a hash alone may deal them very unevenly, so they are counted off in its order. #}
{% macro _few_groups() %}
    {% do return(1000) %}
{% endmacro %}


{# The expression of `fold` and `cross_validate`, from the key's `columns`. #}
{% macro _fold_of(columns, folds, seed) %}
    {% if not columns %}
        {% do sqlbayes._error('key must name the column, or columns, that identify a row.') %}
    {% endif %}
    {% set texts = [] %}
    {% for column in columns %}
        {% do texts.append('coalesce(' ~ sqlbayes._text_of(column.sql, column.family) ~ ", '')") %}
    {% endfor %}
    {% set text %}'{{ sqlbayes._whole('seed', seed) }}:' || {{ texts | join(" || '|' || ") }}{% endset %}
    {% set count = sqlbayes._whole('folds', folds, 2, 1000000) %}
    {% do return('cast(mod(' ~ sqlbayes._hash_integer(text) ~ ', ' ~ count ~ ') as integer)') %}
{% endmacro %}
