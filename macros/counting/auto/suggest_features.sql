{#
    Returns a row per column of `source`: column_name, the kind that `auto` gives it (NULL if it is left out), the
    reason, and from a sample its distinct_count and missing_share, with any warning about it.
#}
{% macro suggest_features(source, label, exclude=[]) %}
    {% if not execute %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% do sqlbayes._refuse_unknown('suggest_features', kwargs, ['exclude']) %}
    {% set source = sqlbayes._visible(source, 'suggest_features') %}
    {% if source is none %}
        {% do return(sqlbayes._unbuilt('suggest_features needs dbt run or dbt build')) %}
    {% endif %}
    {% set suggestions = sqlbayes._column_advice(source, label, exclude, none) %}
    {% set types = {
        'column_name': 'text', 'kind': 'text', 'reason': 'text',
        'distinct_count': 'integer', 'missing_share': 'double', 'warning': 'text',
    } %}
    {% set columns, selected = {}, [] %}
    {% for name, type in types.items() %}
        {% set cells, null = [], sqlbayes._cast('null', type) %}
        {% for value in suggestions | map(attribute=name) %}
            {% do cells.append(
                null if value is none
                else sqlbayes._literal(value) if type == 'text'
                else sqlbayes._cast(sqlbayes._number(value), type)
            ) %}
        {% endfor %}
        {% do columns.update({name: cells}) %}
        {% do selected.append(sqlbayes._cast(name, type) ~ ' as ' ~ name) %}
    {% endfor %}
    {% set query -%}
select {{ selected | join(', ') }}
from ({{ sqlbayes._constant_rows(columns) }}) as sqlbayes_suggestions
    {%- endset %}
    {% do return(sqlbayes._show_newlines(query)) %}
{% endmacro %}


{# For programs. Returns the rows of `suggest_features` as mappings, each with its `delimiter` and `warnings` too. #}
{% macro suggest_columns(source, label, exclude=[], key=none) %}
    {% if not execute %}
        {% do return([]) %}
    {% endif %}
    {% do sqlbayes._refuse_unknown('suggest_columns', kwargs, ['exclude', 'key']) %}
    {% set source = sqlbayes._visible(source, 'suggest_columns') %}
    {% do return([] if source is none else sqlbayes._column_advice(source, label, exclude, key)) %}
{% endmacro %}


{% macro _column_advice(source, label, exclude, key) %}
    {% set key, advice = sqlbayes._names('key', key), [] %}
    {% set taken = sqlbayes._roles(source, {
        'excluded': sqlbayes._names('exclude', exclude), 'the key': key, 'the label': [sqlbayes._name('label', label)],
    }) %}
    {% for row in sqlbayes._with_warnings(source, label, sqlbayes._suggestions(source, label, taken, key), key) %}
        {% do advice.append({
            'column_name': row.column_name, 'kind': row.kind, 'reason': row.reason, 'delimiter': row.delimiter,
            'distinct_count': row.profile.different if row.profile else none,
            'missing_share': 1 - row.profile.filled / row.profile.rows if row.profile else none,
            'warning': 'it ' ~ row.warnings.values() | join(', and it ') if row.warnings else none,
            'warnings': row.warnings,
        }) %}
    {% endfor %}
    {% do return(advice) %}
{% endmacro %}


{# {the source's name of a column: its role}, from {role: names}. #}
{% macro _roles(source, names) %}
    {% set roles = {} %}
    {% for role, listed in names.items() %}
        {% for name in listed %}
            {% do roles.update({sqlbayes._column(source, name, role).name: role}) %}
        {% endfor %}
    {% endfor %}
    {% do return(roles) %}
{% endmacro %}


{# 'number', 'text', 'boolean' or as `_other_sort`. #}
{% macro _sort_of(source, name) %}
    {% set family = source.columns[name] %}
    {% if family == 'other' %}
        {% do return(sqlbayes._other_sort(source.types[name])) %}
    {% endif %}
    {% do return('number' if sqlbayes._is_numeric(family) else family) %}
{% endmacro %}


{# For each column, `_chosen_kind` with its column_name and `profile`. Those `taken` have their role as the reason. #}
{% macro _suggestions(source, label, taken, identifying=[]) %}
    {% set sorts, suggestions = {}, [] %}
    {% for name in source.columns if name not in taken %}
        {% set sort = sqlbayes._sort_of(source, name) %}
        {% do sorts.update({name: sort} if sort else {}) %}
    {% endfor %}
    {% set profiles = sqlbayes._profiles(source, label, sorts, identifying) %}
    {% for name in source.columns %}
        {% set profile = profiles.get(name) %}
        {% set choice = sqlbayes._chosen_kind(source, label, name, sorts[name], profile) if name in sorts
            else {'kind': none, 'reason': taken.get(name, 'no kind reads the type ' ~ source.types[name])} %}
        {% do suggestions.append(dict(
            choice, column_name=name, profile=profile, delimiter=choice.get('delimiter'), shape=choice.get('shape'),
        )) %}
    {% endfor %}
    {% do return(suggestions) %}
{% endmacro %}
