{#
    How the `keep` columns travel. They are renamed on the way, so that no name of the user's can clash with ours.

    names      theirs in the result
    carried    {name on the way: expression on the source}
    selected   the select items that give them back
    packed     if they travel as one value, its expression
    unlisted   true if they can be neither listed nor packed, and so are fetched from the source again
#}
{% macro _kept_columns(names, carried, selected, packed=none, unlisted=false) %}
    {% do return({'names': names, 'carried': carried, 'selected': selected, 'packed': packed, 'unlisted': unlisted}) %}
{% endmacro %}


{% macro _keeping(model, source, keep) %}
    {% set names = source.columns | list if keep is none else sqlbayes._names('keep', keep) %}
    {# PostgreSQL allows 1,664 columns in a query, and the features need their share. #}
    {% set wants_packing = keep is none and (not names or names | length > 300) %}
    {% set packed = sqlbayes._packed_row('sqlbayes_input') if wants_packing else none %}
    {% if packed %}
        {% set unpacked = sqlbayes._unpack_row('kept_row') %}
        {% do return(sqlbayes._kept_columns(names, {'kept_row': 'source.sqlbayes_row'}, [unpacked], packed=packed)) %}
    {% elif keep is none and not names %}
        {% do return(sqlbayes._kept_columns([], {}, ['source.*'], unlisted=true)) %}
    {% endif %}

    {% set keeping, aliases = sqlbayes._kept_columns([], {}, []), sqlbayes._aliases(names + model.group_by) %}
    {% for name in names + model.group_by %}
        {% set listed, alias = loop.index <= names | length, 'kept_' ~ aliases[loop.index0] %}
        {% set column = sqlbayes._column(source, name, 'keep' if listed else 'group_by') %}
        {% if column.name not in keeping.names %}
            {% do keeping.names.append(column.name) %}
            {% do keeping.carried.update({alias: column.sql}) %}
            {% do keeping.selected.append(alias ~ ' as ' ~ column.quoted) %}
        {% elif listed %}
            {% do sqlbayes._error("the column '" ~ name ~ "' is listed twice in keep. Keep one.") %}
        {% endif %}
    {% endfor %}
    {% do return(keeping) %}
{% endmacro %}
