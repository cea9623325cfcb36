{#
    Returns a row per column of `source`: column_name, the kind that `auto` gives it (NULL if it is left out), the reason,
    and from a sample its distinct_count and missing_share, with a warning if it gives the label away.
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
    {% set taken = sqlbayes._roles(source, {'excluded': sqlbayes._names('exclude', exclude), 'the label': [sqlbayes._name('label', label)]}) %}
    {% set types = {'column_name': 'text', 'kind': 'text', 'reason': 'text', 'distinct_count': 'integer', 'missing_share': 'double', 'warning': 'text'} %}
    {% set suggestions, columns, selected = sqlbayes._suggestions(source, label, taken), {}, [] %}
    {% for name, type in types.items() %}
        {% set cells, null = [], sqlbayes._cast('null', type) %}
        {% for value in suggestions | map(attribute=name) %}
            {% do cells.append(null if value is none else sqlbayes._literal(value) if type == 'text' else sqlbayes._cast(sqlbayes._number(value), type)) %}
        {% endfor %}
        {% do columns.update({name: cells}) %}
        {% do selected.append(sqlbayes._cast(name, type) ~ ' as ' ~ name) %}
    {% endfor %}
    {% do return(sqlbayes._show_newlines(
        'select ' ~ selected | join(', ') ~ '\nfrom (' ~ sqlbayes._unpivot('(select 1 as one) as once', [], columns) ~ ') as sqlbayes_suggestions'
    )) %}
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


{# The rows of `suggest_features`, each with the `delimiter` of its tags too. Columns that are `taken` have their role as the reason. #}
{% macro _suggestions(source, label, taken) %}
    {% set sorts, suggestions = {}, [] %}
    {% for name, family in source.columns.items() if name not in taken %}
        {% set sort = 'number' if sqlbayes._is_numeric(family) else family if family != 'other' else sqlbayes._other_sort(source.types[name]) %}
        {% do sorts.update({name: sort} if sort else {}) %}
    {% endfor %}
    {% set profiles = sqlbayes._profiles(source, label, sorts) %}
    {% for name in source.columns %}
        {% set profile = profiles.get(name) %}
        {% set choice = sqlbayes._chosen_kind(name, sorts[name], profile) if name in sorts
            else {'kind': none, 'reason': taken.get(name, 'no kind reads the type ' ~ source.types[name])} %}
        {% do suggestions.append({
            'column_name': name, 'kind': choice.kind, 'reason': choice.reason, 'delimiter': choice.get('delimiter'),
            'distinct_count': profile.different if profile else none,
            'missing_share': 1 - profile.filled / profile.rows if profile else none,
            'warning': 'it all but gives the label away' if profile and choice.kind not in [none, 'text'] and sqlbayes._gives_label_away(profile) else none,
        }) %}
    {% endfor %}
    {% do return(suggestions) %}
{% endmacro %}
