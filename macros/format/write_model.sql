{# Writing the rows of a model table. #}

{#
    The part that holds the `settings` row. With a `stored` model whose settings are the same, it repeats that one's.
    Otherwise it `is_new`, and after a stored model it has the next revision in `value`: readers follow the highest.
#}
{% macro _settings_part(settings, stored=none) %}
    {% set is_new = stored is none or fromjson(tojson(dict(settings, placeholder=stored.placeholder))) != stored.settings %}
    {% set written = stored.written if not is_new else {
        'text': tojson(settings, sort_keys=true),
        'fingerprint': sqlbayes._fingerprint(settings),
        'revision': stored.written.revision + 1 if stored else 0,
    } %}
    {% do return({
        'kind': 'settings', 'columns': [], 'is_new': is_new,
        'fixed': {
            'category': sqlbayes._literal(written.fingerprint), 'settings': sqlbayes._literal(written.text), 'value': written.revision or 'null',
        },
    }) %}
{% endmacro %}


{#
    Identifies the settings that generated SQL depends on. Bin edges are numbers, and are left out. Versions of dbt
    spell JSON differently, so it is worked out once, when a model is trained, and read from the table after that.
#}
{% macro _fingerprint(settings) %}
    {% do return(local_md5(tojson(dict(settings, bin_edges={}), sort_keys=true))) %}
{% endmacro %}


{#
    A UNION ALL in the model table's columns. A part has its `kind`, a `from` clause, the `columns` that this
    supplies and `fixed` expressions for others. The first part must supply the columns that have the user's types.
#}
{% macro _stacked(parts, typed_columns, has_batch, version=1) %}
    {% set format = sqlbayes._format() %}
    {% set types = dict(format.columns) %}
    {% for name in typed_columns %}
        {% do types.update({name: none}) %}
    {% endfor %}
    {% do types.update({'batch': none if has_batch else 'text'}) %}
    {% set selects = [] %}
    {% for part in parts %}
        {% set fixed = dict(part.fixed or {}, **({'kind': "'" ~ part.kind ~ "'"} if part.kind else {})) %}
        {% set items, named = [version ~ (' as format_version' if loop.first else '')], loop.first %}
        {% for name, type in types.items() %}
            {% set value = fixed.get(name, 'null') %}
            {% set value = sqlbayes._cast(value, type) if named and type else value %}
            {% do items.append(name if name in part.columns else value ~ (' as ' ~ name if named else '')) %}
        {% endfor %}
        {% do selects.append(
            ('select\n        ' ~ sqlbayes._list(items) if named else 'select ' ~ items | join(', '))
            ~ ('\n    from ' ~ part.from if part.from else '')
        ) %}
    {% endfor %}
    {% do return(selects | join('\n    union all\n    ')) %}
{% endmacro %}


{% macro _model_columns(segment_count) %}
    {% do return(['format_version'] + sqlbayes._format().columns | list + sqlbayes._each('segment_#', range(1, segment_count + 1)) + ['batch']) %}
{% endmacro %}


{# The closing SELECT of a model table. Its `texts` were grouped under a collation that must not reach the user. #}
{% macro _model_rows(relation, segment_columns, texts=[]) %}
    {% set selected = [] %}
    {% for name in sqlbayes._model_columns(segment_columns | length) %}
        {% set value = sqlbayes._uncollated(name) if name in texts + ['category'] else name %}
        {% do selected.append(name if value == name else value ~ ' as ' ~ name) %}
    {% endfor %}
    {% do return('select\n    ' ~ sqlbayes._row(selected, 4) ~ '\nfrom ' ~ relation) %}
{% endmacro %}


{# The format of a table of statistics: 1, unless code that knows only that format would misread these settings. #}
{% macro _format_of(settings) %}
    {% for feature in settings.features %}
        {% if feature.missing or feature.part or feature.bins or feature.get('unit') == 'auto' %}
            {% do return(2) %}
        {% endif %}
    {% endfor %}
    {% do return(2 if settings.half_life else 1) %}
{% endmacro %}
