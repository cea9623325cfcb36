{#
    How a source is scored: the model, the source, and

    wide        the layout: true for a column per class, false for a row per class. See `_layout.sql`.
    classes     each with its `index` and the `suffix` of its columns
    cells       {name: expression on the source} for the features, and `carried` for what else travels with a row
    row_keys    how rows are told apart, where they are spread over several (see `_row_keys`); otherwise none
    kept        the select items that give the user's `keep` columns back, and `kept_names`
    rejoin      the join that brings the carried columns to narrow results, aliased `results`
    can_vanish  true if a class may have a probability of exactly zero

    `fold` is each row's fold for a folded model, `conditions` filter the source, and `explained` keeps each cell's
    value and points. It is true, or the count of reasons that they are for.
#}
{% macro _plan(model, source, keep=[], carried={}, shape='auto', fold=none, conditions=[], explained=false) %}
    {% set keeping = sqlbayes._keeping(model, source, keep) %}
    {% set classes, cells = sqlbayes._classes_of(model), {} %}
    {% for feature in model.features %}
        {% set column = sqlbayes._feature_column(source, feature) %}
        {% do cells.update({feature.input: sqlbayes._cell(column, feature)}) %}
        {% if explained and feature.reads == 'number' %}
            {% do cells.update({'number_' ~ feature.alias: sqlbayes._number_of(column.sql, column.family)}) %}
        {% endif %}
    {% endfor %}
    {% if model.segments %}
        {% do cells.update({'segment_key': sqlbayes._segment_key(sqlbayes._segment_columns(source, model.group_by, model.segments), fold)}) %}
    {% endif %}
    {% do cells.update({'fold': fold} if fold else {}) %}

    {% set types = (model.features + (model.pairs or [])) | map(attribute='cell') | list %}
    {% set limits, terms = sqlbayes._wide_limits(), classes | length * types | length %}
    {# A wide lookup has a number for every token and class, where a narrow one has only those seen together. #}
    {% set fits = types | select('in', ['category', 'bin', 'pair', 'tokens']) | list | length <= limits.joins and terms <= limits.terms
        and classes | length <= (20 if 'tokens' in types else 100) and types | length <= 200 %}
    {% set wide = sqlbayes._choice('shape', shape, ['auto', 'wide', 'narrow']) == 'wide' or (shape == 'auto' and fits) %}
    {% set wide = wide and classes | length > 0 and not keeping.unlisted and terms <= limits.columns %}
    {# Only the narrow layout has each token's points. #}
    {% set wide = wide and not (explained and ('tokens' in types or terms + (explained + 4) * types | length > limits.columns)) %}

    {# A view would outlive the knowledge that its source is a table. #}
    {% set rereads = not keeping.packed and config.get('materialized') in ['table', 'incremental'] %}
    {% set row_keys = sqlbayes._row_keys(source.relation if rereads else none) if not wide or 'tokens' in types else none %}
    {# Columns that cannot be listed or packed are fetched from the source again, by the hash of the features. #}
    {% set rejoin = 'inner join (select * from ' ~ source.sql ~ ') as source on results.row_key = ' ~ sqlbayes._content_key(cells.values() | list)
        if keeping.unlisted else 'inner join sqlbayes_rows as kept on kept.row_key = results.row_key' %}
    {% do return({
        'model': model, 'source': source, 'cells': cells, 'conditions': conditions, 'classes': classes, 'wide': wide,
        'carried': dict(keeping.carried, **carried), 'row_keys': row_keys, 'explained': explained,
        'packed': keeping.packed, 'kept': keeping.selected, 'kept_names': keeping.names, 'rejoin': '' if wide else rejoin,
        'can_vanish': model.alpha <= 1e-100 or model.priors is mapping or model.scope or 'number' in types or 'amount' in types,
    }) %}
{% endmacro %}


{% macro _classes_of(model) %}
    {% set classes = [] %}
    {% for alias in sqlbayes._aliases(model.classes) %}
        {% do classes.append({'index': loop.index, 'suffix': '_' ~ alias}) %}
    {% endfor %}
    {% do return(classes) %}
{% endmacro %}


{# How the `keep` columns travel. They are renamed on the way, so that no name of the user's can clash with ours. #}
{% macro _keeping(model, source, keep) %}
    {% set names = source.columns | list if keep is none else sqlbayes._names('keep', keep) %}
    {# PostgreSQL allows 1,664 columns in a query, and the features need their share. #}
    {% set packed = sqlbayes._packed_row('sqlbayes_input') if keep is none and (not names or names | length > 300) else none %}
    {% if packed %}
        {% do return({
            'packed': packed, 'names': names, 'carried': {'kept_row': 'source.sqlbayes_row'}, 'selected': [sqlbayes._unpack_row('kept_row')],
        }) %}
    {% elif keep is none and not names %}
        {% do return({'unlisted': true, 'names': [], 'carried': {}, 'selected': ['source.*']}) %}
    {% endif %}

    {% set keeping, aliases = {'names': [], 'carried': {}, 'selected': []}, sqlbayes._aliases(names + model.group_by) %}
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
