{#
    `fit`'s {source, arguments}, with the columns that `auto` has `chosen` added under their kinds. An incremental run
    keeps the choice of the `stored` model. None if the source cannot be read yet.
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

    {% set is_frozen = stored and stored.auto is not none %}
    {% set source = sqlbayes._source(source) if is_frozen else sqlbayes._visible(source, 'auto') %}
    {% if source is none %}
        {% do return(none) %}
    {% elif is_frozen %}
        {% set taken = names.values() | map('join', '\n') | join('\n') | lower %}
        {% set chosen = [] %}
        {% for entry in stored.auto if entry.column | lower not in taken.split('\n') %}
            {% do chosen.append(entry) %}
        {% endfor %}
    {% else %}
        {% set roles = sqlbayes._roles(source, names) %}
        {% set chosen = sqlbayes._chosen_columns(source, label, roles, names.key, names.time) %}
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
{% macro _chosen_columns(source, label, roles, key, time) %}
    {% set chosen, left_out, given, taken = [], [], {}, {} %}
    {# Columns that are listed under a kind are looked at too, since they may draw a warning. #}
    {% set kinds = ['dates'] + sqlbayes._kinds() | list %}
    {% for name, role in roles.items() %}
        {% do (given if role in kinds else taken).update({name: role}) %}
    {% endfor %}
    {% set suggestions = sqlbayes._suggestions(source, label, taken, key + time) %}
    {% set suggestions = sqlbayes._with_warnings(source, label, suggestions, key, given) %}
    {% for row in suggestions if row.column_name not in roles %}
        {% set subject = "'" ~ row.column_name ~ "'" %}
        {% set verdict = (row.kind or 'left out') ~ ': ' ~ row.reason %}
        {% do log('sqlbayes: ' ~ subject ~ ' of ' ~ source.name ~ ' is ' ~ verdict, info=true) %}
        {% if row.kind %}
            {% set column = sqlbayes._written_name(source, row.column_name) %}
            {% do chosen.append({'column': column, 'kind': row.kind, 'delimiter': row.delimiter}) %}
        {% else %}
            {% do left_out.append(subject ~ ' (' ~ row.reason ~ ')') %}
        {% endif %}
    {% endfor %}
    {% for row in suggestions %}
        {% do sqlbayes._log_warnings(source, row, given.get(row.column_name, row.kind), key) %}
    {% endfor %}
    {% if not chosen and not given %}
        {% do sqlbayes._error(
            source.name ~ ' has no column to learn from' ~ (': ' ~ left_out | join(', ') if left_out else '')
            ~ '. List one under a kind to use it anyway.'
        ) %}
    {% endif %}
    {% do return(chosen) %}
{% endmacro %}


{# Where plain names are stored in upper case, a feature gets the name that its users write. #}
{% macro _written_name(source, name) %}
    {% set written = name | lower %}
    {% set is_folded = sqlbayes._assumed_spelling(written) == name and written not in source.columns %}
    {% do return(written if is_folded else name) %}
{% endmacro %}


{% macro _log_warnings(source, row, kind, key) %}
    {% set subject = "sqlbayes: '" ~ row.column_name ~ "' of " ~ source.name ~ ' ' %}
    {% set advice = {
        'leak': ' If it is not known before the label is, add it to exclude.', 'order': ' If so, add it to exclude.',
    } %}
    {% for topic, words in row.warnings.items() %}
        {% do exceptions.warn(subject ~ words ~ '.' ~ advice.get(topic, '')) %}
    {% endfor %}
    {% set values = row.profile.different if row.profile and kind == 'categorical' and not key else 0 %}
    {% if values >= 20 and (
        sqlbayes._is_named_like_id(row.column_name) or (values >= 100 and source.columns[row.column_name] == 'text')
    ) %}
        {% do log(
            subject ~ 'recurs and is used as a category, so held-out figures hold for values of it that training saw. '
            ~ 'To judge the model on new ones, name it as the key.', info=true,
        ) %}
    {% endif %}
{% endmacro %}
