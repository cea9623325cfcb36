{#
    An entry of `events`, checked against its table.

    name        the word that its columns start with
    source      the table of events
    time        SQL for an event's time
    keys        see `_matched_keys`. Ours are the rows', and theirs the events'.
    windows     {label: microseconds}
    columns     the events' columns that are summarized, each with a `sort`: 'number', 'text' or 'id'
    listed      a list of {column, values}, for the shares
#}
{% macro _event_entry(name, options, source, rows, key, windows) %}
    {% set owner = "events['" ~ name ~ "']" %}
    {% set pairs = sqlbayes._key_pairs('the key of ' ~ owner, key, options.get('key')) %}
    {% set entry = {
        'name': sqlbayes._slug(name), 'source': source, 'columns': [], 'listed': [],
        'time': sqlbayes._time_column(source, options.time, 'the time of ' ~ owner),
        'keys': sqlbayes._matched_keys(rows, source, pairs),
        'windows': sqlbayes._windows('the windows of ' ~ owner, options.windows) if 'windows' in options else windows,
    } %}

    {% set is_chosen = options.get('columns') is not none %}
    {% set wanted = sqlbayes._own_names(source, 'columns of ' ~ owner, options.columns) if is_chosen
        else source.columns | list %}
    {% set unwanted = sqlbayes._own_names(source, 'exclude of ' ~ owner, options.get('exclude'))
        + ([] if is_chosen else sqlbayes._own_names(source, owner, pairs.values() | list + [options.time])) %}
    {% set left_out = [] %}
    {% for column_name in wanted | unique if column_name not in unwanted %}
        {% set column = sqlbayes._column(source, column_name, owner) %}
        {% set sort = sqlbayes._event_column_sort(column) %}
        {% do entry.columns.append(dict(column, sort=sort)) if sort
            else left_out.append(column.name ~ ' (' ~ column.type ~ ')') %}
    {% endfor %}
    {% if left_out and sqlbayes._is_running() %}
        {% do log(
            'sqlbayes: history reads numbers, booleans and text, and leaves out these columns of ' ~ name ~ ': '
            ~ left_out | join(', ') ~ '.', info=true
        ) %}
    {% endif %}

    {% set listed = sqlbayes._mapping('values of ' ~ owner, options.get('values'), "{'channel': ['web', 'app']}") %}
    {% for column_name, given in listed.items() %}
        {% set is_list = given is iterable and given is not string and given is not mapping %}
        {% do entry.listed.append({
            'column': sqlbayes._column(source, column_name, 'values of ' ~ owner),
            'values': given | list if is_list else [given],
        }) %}
    {% endfor %}
    {% do return(entry) %}
{% endmacro %}


{# Checks what can be checked of `events` without the warehouse. #}
{% macro _check_entries(events) %}
    {% set example = "{'orders': {'source': ref('orders'), 'time': 'ordered_at'} }" %}
    {% if not sqlbayes._mapping('events', events, example) %}
        {% do sqlbayes._error('history needs events, such as ' ~ example ~ '.') %}
    {% endif %}
    {% for name, options in events.items() %}
        {% set owner = "events['" ~ name ~ "']" %}
        {% if name is not string or not sqlbayes._slug(name) %}
            {% do sqlbayes._error(owner ~ ' needs a name with letters in it, since its columns start with that.') %}
        {% elif options is not mapping %}
            {% do sqlbayes._error(owner ~ " must be a mapping with a 'source' and a 'time', as in " ~ example ~ '.') %}
        {% endif %}
        {% do sqlbayes._refuse_unknown(
            owner, options, ['source', 'time', 'key', 'columns', 'exclude', 'values', 'windows']
        ) %}
        {% for needed in ['source', 'time'] if needed not in options %}
            {% do sqlbayes._error(owner ~ " needs a '" ~ needed ~ "', as in " ~ example ~ '.') %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{# The source's own spellings of some of its columns. #}
{% macro _own_names(source, argument, given) %}
    {% set names = [] %}
    {% for name in sqlbayes._names(argument, given) %}
        {% do names.append(sqlbayes._column(source, name, argument).name) %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{# By the name and the type alone, so that the columns are the same whatever the data. None for other types. #}
{% macro _event_column_sort(column) %}
    {% set is_text = column.family == 'text' or sqlbayes._other_sort(column.type) == 'name' %}
    {% if column.family == 'boolean' %}
        {% do return('number') %}
    {% elif not is_text and not sqlbayes._is_numeric(column.family) %}
        {% do return(none) %}
    {% endif %}
    {% do return('id' if sqlbayes._is_named_like_id(column.name) else 'text' if is_text else 'number') %}
{% endmacro %}


{# {label: microseconds}. A window keeps the unit in which it is written, but weeks become days. #}
{% macro _windows(argument, given) %}
    {% set most, windows = 20, {} %}
    {% set listed = [] if given is none else given | list if given is iterable and given is not string else [given] %}
    {% if listed | length > most %}
        {% do sqlbayes._error(argument ~ ' has ' ~ listed | length ~ ' entries. List at most ' ~ most ~ '.') %}
    {% endif %}
    {% set units = {'d': 86400000000, 'h': 3600000000, 'm': 60000000, 's': 1000000} %}
    {% for window in listed %}
        {% set length, fitting = sqlbayes._duration('each of ' ~ argument, window), [] %}
        {% set written = modules.re.sub('[^a-z]', '', window | string | lower)[:1] | replace('w', 'd') or 'd' %}
        {% for unit, size in units.items() if size <= units[written] and length % size == 0 %}
            {% do fitting.append(length // size ~ unit) %}
        {% endfor %}
        {% do windows.update({fitting[0]: length}) %}
    {% endfor %}
    {% do return(windows) %}
{% endmacro %}


{# Text as a part of a column's name: in lower case, with an underscore for each run of other signs. #}
{% macro _slug(text) %}
    {% do return(modules.re.sub('\\W+', '_', text | string | lower).strip('_')) %}
{% endmacro %}
