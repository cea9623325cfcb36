{#
    `fit`'s {source, arguments}, with the columns that `auto` has `chosen` added under their kinds. An incremental run keeps
    the choice of the `stored` model. None if the source cannot be read yet.
#}
{% macro _auto(source, label, arguments, stored) %}
    {% set excluded = sqlbayes._names('exclude', arguments.exclude) %}
    {% if not arguments.auto %}
        {% if excluded %}
            {% do sqlbayes._error('exclude takes columns away from auto. Pass auto=true, or remove it.') %}
        {% endif %}
        {% do return({'source': sqlbayes._source(source), 'arguments': dict(arguments, chosen=[])}) %}
    {% endif %}
    {% set names = {'excluded': excluded, 'the label': [label]} %}
    {% for role in ['key', 'time', 'sample_weight', 'group_by', 'batch', 'dates'] + sqlbayes._kinds() | list %}
        {% do names.update({role: sqlbayes._listed_names(role, arguments)}) %}
    {% endfor %}

    {% set is_frozen = stored and 'auto' in stored.settings %}
    {% set source = sqlbayes._source(source) if is_frozen else sqlbayes._visible(source, 'auto') %}
    {% if source is none %}
        {% do return(none) %}
    {% elif is_frozen %}
        {% set taken = names.values() | map('join', '\n') | join('\n') | lower %}
        {% set chosen = [] %}
        {% for entry in stored.settings.auto if entry.column | lower not in taken.split('\n') %}
            {% do chosen.append(entry) %}
        {% endfor %}
    {% else %}
        {% set chosen = sqlbayes._chosen_columns(source, label, sqlbayes._roles(source, names)) %}
    {% endif %}

    {% set merged = dict(arguments, chosen=chosen) %}
    {% for kind in chosen | map(attribute='kind') | unique %}
        {% set listed = dict(arguments[kind]) if arguments[kind] is mapping else {} %}
        {% for name in names[kind] %}
            {% do listed.setdefault(name, none) %}
        {% endfor %}
        {% for entry in chosen if entry.kind == kind %}
            {% do listed.update({entry.column: entry.delimiter}) %}
        {% endfor %}
        {% do merged.update({kind: listed if kind in ['text', 'tags'] else listed | list}) %}
    {% endfor %}
    {% do return({'source': source, 'arguments': merged}) %}
{% endmacro %}


{# [{column, kind, delimiter}] for the columns that have no role and are usable. It logs every choice. #}
{% macro _chosen_columns(source, label, roles) %}
    {% set chosen, left_out = [], [] %}
    {% for row in sqlbayes._suggestions(source, label, roles) if row.column_name not in roles %}
        {% set subject = "'" ~ row.column_name ~ "'" %}
        {% do log('sqlbayes: ' ~ subject ~ ' of ' ~ source.name ~ ' is ' ~ (row.kind or 'left out') ~ ': ' ~ row.reason, info=true) %}
        {# Where plain names are stored in upper case, a feature gets the name that its users write. #}
        {% set written = row.column_name | lower %}
        {% set is_folded = sqlbayes._find_column({'columns': {}}, written) == row.column_name and written not in source.columns %}
        {% do chosen.extend([{'column': written if is_folded else row.column_name, 'kind': row.kind, 'delimiter': row.delimiter}] if row.kind else []) %}
        {% do left_out.extend([] if row.kind else [subject ~ ' (' ~ row.reason ~ ')']) %}
        {% if row.warning %}
            {% do exceptions.warn(
                'sqlbayes: ' ~ subject ~ ' of ' ~ source.name ~ ' all but gives the label away. If it is not known before the label is, add it to exclude.'
            ) %}
        {% endif %}
    {% endfor %}
    {% set named = roles.values() | select('in', ['dates'] + sqlbayes._kinds() | list) | list %}
    {% if not chosen and not named %}
        {% do sqlbayes._error(
            source.name ~ ' has no column to learn from' ~ (': ' ~ left_out | join(', ') if left_out else '') ~ '. List one under a kind to use it anyway.'
        ) %}
    {% endif %}
    {% do return(chosen) %}
{% endmacro %}
