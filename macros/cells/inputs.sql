{# What a feature reads: its `column` as it stands, a `part` of it, or its tags as one text. #}

{#
    As `_column`. The learners' own tables have each feature's finished cell, under an alias of its name. In a source
    that `may_lack_features`, such a column is missing in every row.
#}
{% macro _feature_column(source, feature) %}
    {% set role = 'a ' ~ ('dates' if feature.part in sqlbayes._date_parts() else feature.kind) ~ ' feature' %}
    {% set reads_number = feature.type.reads == 'number' %}
    {% if source.may_lack_features and sqlbayes._find_column(source, feature.column) is none %}
        {% set family, cell = 'double' if reads_number else 'text', "'yes'" if feature.part == 'missing' else 'null' %}
        {% do return({'sql': sqlbayes._cast(cell, family), 'family': family}) %}
    {% elif feature.name in source.get('aliases', {}) or not (feature.part or feature.kind == 'tags') %}
        {% do return(sqlbayes._column(source, feature.name, role, reads_number)) %}
    {% endif %}
    {% set column = sqlbayes._column(source, feature.column, role) %}
    {% set sort = sqlbayes._other_sort(column.type or '') %}
    {% set subject = "the column '" ~ feature.column ~ "' of " ~ source.name ~ ' (' ~ role ~ ')' %}
    {% if feature.kind == 'tags' %}
        {% if column.type and sort != 'list' and not feature.delimiter %}
            {% do sqlbayes._error(
                subject ~ ' is not a list of plain values. '
                ~ "For delimited text, fit with tags={'" ~ feature.column ~ "': ','}."
            ) %}
        {% endif %}
        {% set text = sqlbayes._tag_text(column.sql, none if sort == 'list' else feature.delimiter) %}
    {% elif feature.part == 'missing' %}
        {% set is_present = sqlbayes._is_present(column) if feature.is_number else column.sql ~ ' is not null' %}
        {% set text = sqlbayes._missing_flag(is_present) %}
    {% elif column.type and feature.part == 'time' and sort != 'time' %}
        {% do sqlbayes._error(subject ~ ' is not a time of day. Cast it upstream.') %}
    {% elif column.type and feature.part != 'time' and sort not in ['date', 'timestamp'] %}
        {% do sqlbayes._error(subject ~ ' is not a date or a timestamp. Cast it upstream.') %}
    {% else %}
        {% set text = sqlbayes._date_name(sqlbayes._date_part(column.sql, feature.part), feature.part) %}
    {% endif %}
    {% do return(dict(column, sql='(' ~ text ~ ')', family='text')) %}
{% endmacro %}


{% macro _missing_flag(is_present) -%}
    case when {{ is_present }} then 'no' else 'yes' end
{%- endmacro %}


{# The names of each part's values, from 1. Hours are numbers, and 'time' is the hour of a time of day. #}
{% macro _date_parts() %}
    {% do return({
        'weekday': 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(),
        'month': 'January February March April May June July August September October November December'.split(),
        'hour': [],
        'time': [],
    }) %}
{% endmacro %}


{% macro _date_name(number, part) %}
    {% set names = sqlbayes._each("'#'", sqlbayes._date_parts()[part]) %}
    {% if not names %}
        {% do return(sqlbayes._cast(sqlbayes._cast(number, 'integer'), 'text')) %}
    {% endif %}
    {% do return(sqlbayes._case(number, range(1, names | length + 1), names)) %}
{% endmacro %}


{# Tags travel as one text, with a control character between them, to be hashed and compared like any cell. #}
{% macro _tag_separator() %}
    {% do return('chr(31)') %}
{% endmacro %}


{% macro _tag_text(column, delimiter) -%}
    {%- set separator = sqlbayes._tag_separator() -%}
    {%- if delimiter -%}
        {%- set text = sqlbayes._exact(sqlbayes._cast(column, 'text')) -%}
        replace({{ text }}, {{ sqlbayes._literal(delimiter) }}, {{ separator }})
    {%- else -%}
        case when {{ column }} is not null then coalesce({{ sqlbayes._array_join(column, separator) }}, '') end
    {%- endif -%}
{%- endmacro %}


{# The names of the columns that a model's features read, each once. #}
{% macro _columns_read(settings) %}
    {% set names = {} %}
    {% for feature in settings.features %}
        {% do names.update({feature.get('column', feature.name): true}) %}
    {% endfor %}
    {% do return(names | list) %}
{% endmacro %}
