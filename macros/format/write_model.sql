{# Writing the rows of a model table. #}

{#
    A UNION ALL in the model table's columns, with a SELECT for each of the `parts`. A part is a mapping of:

    columns   the names of the columns that its FROM clause supplies
    from      that clause, if it has one
    kind      the kind of its rows, unless that is among the columns
    fixed     {column: expression} for any others that are not NULL

    The first part names and types the result, so it must supply the columns that have the user's types.
#}
{% macro _stacked(parts, typed_columns, has_batch, version=1) %}
    {% set types = dict(sqlbayes._format().columns) %}
    {% for name in typed_columns %}
        {% do types.update({name: none}) %}
    {% endfor %}
    {% do types.update({'batch': none if has_batch else 'text'}) %}
    {% set query %}
    {% for part in parts %}
    {% set items = sqlbayes._part_items(part, types, is_first=loop.first) %}
    {% if loop.first %}
    select
        {{ version }} as format_version,
        {{ sqlbayes._list(items) }}
    {% else %}
    union all
    select {{ version }}, {{ items | join(', ') }}
    {% endif %}
    {{ 'from ' ~ part.from if part.from }}
    {% endfor %}
    {% endset %}
    {% do return(query | trim) %}
{% endmacro %}


{% macro _part_items(part, types, is_first) %}
    {% set fixed, items = dict(part.fixed or {}), [] %}
    {% do fixed.update({'kind': "'" ~ part.kind ~ "'"}) if part.kind %}
    {% for name, type in types.items() %}
        {% set value = fixed.get(name, 'null') %}
        {% if name in part.columns %}
            {% do items.append(name) %}
        {% elif is_first %}
            {% do items.append((sqlbayes._cast(value, type) if type else value) ~ ' as ' ~ name) %}
        {% else %}
            {% do items.append(value) %}
        {% endif %}
    {% endfor %}
    {% do return(items) %}
{% endmacro %}


{#
    The part that holds the `settings` row. With a `stored` model whose settings are the same, it repeats that one's.
    Otherwise it `is_new`, and after a stored model it has the next revision in `value`: readers follow the highest.
#}
{% macro _settings_part(settings, stored=none) %}
    {% set is_new = stored is none
        or fromjson(tojson(dict(settings, placeholder=stored.placeholder))) != stored.settings %}
    {% set written = stored.written if not is_new else {
        'text': tojson(settings, sort_keys=true),
        'fingerprint': sqlbayes._fingerprint(settings),
        'revision': stored.written.revision + 1 if stored else 0,
    } %}
    {% do return({
        'kind': 'settings', 'columns': [], 'is_new': is_new,
        'fixed': {
            'category': sqlbayes._literal(written.fingerprint),
            'settings': sqlbayes._literal(written.text),
            'value': written.revision or 'null',
        },
    }) %}
{% endmacro %}


{# The closing SELECT of a model table. Its `texts` were grouped under a collation that must not reach the user. #}
{% macro _model_rows(relation, segment_columns, texts=[]) -%}
    {%- set selected = [] -%}
    {%- for name in sqlbayes._model_columns(segment_columns | length) -%}
        {%- set value = sqlbayes._uncollated(name) if name in texts + ['category'] else name -%}
        {%- do selected.append(name if value == name else value ~ ' as ' ~ name) -%}
    {%- endfor -%}
select
    {{ sqlbayes._row(selected, 4) }}
from {{ relation }}
{%- endmacro %}
