{#
    How a source is scored: the model, the source, and

    wide       true for a join per feature and a column per class; false for a row per cell and class
    groups     the model's, with their parameters' names. The cells of a `peaked` one are left for `_peaked_sum` to check.
    carried    {name: expression on the source} that travel with each row
    keyed      true if rows need a row_key, to gather what was spread over several rows
    identity   the source's hidden column that serves as row_key, which saves holding the rows; or none
    unique     the CTE that has each row_key once
    kept       the select items that give the user's `keep` columns back, and `kept_names`
    rejoin     the join that brings the carried columns to narrow results, aliased `results`

    Options: `fold` is each row's fold for a folded model, `conditions` filter the source, `log_odds` asks for
    those, `ranked` for each class's log_score and class_rank, and `explained` keeps each cell's value and term.
#}
{% macro _plan(model, source, keep=[], carried={}, shape='auto', fold=none, conditions=[], log_odds=false, ranked=false, explained=false) %}
    {% set engine = sqlbayes._engine() %}
    {% set keeping = sqlbayes._keeping(model, source, keep) %}
    {% set groups, lookups = [], [] %}
    {% for group in model.groups %}
        {% set columns = group.likelihood.columns(model, group) %}
        {% do groups.append(dict(group, **columns)) %}
        {% do lookups.extend(group.features if columns.by_category else []) %}
    {% endfor %}
    {% set classes, features = model.classes | length, model.features | length %}
    {% set fits = lookups | length <= engine.max_joins and classes <= 100 and features <= 200 and classes * features <= engine.max_terms %}
    {% set wide = sqlbayes._choice('shape', shape, ['auto', 'wide', 'narrow']) == 'wide' or (shape == 'auto' and fits) %}
    {% set wide = wide and classes > 0 and not keeping.unlisted and classes * features <= engine.max_columns %}
    {% set keyed = not wide or groups | selectattr('likelihood.tokens') | list | length > 0 %}
    {# A view would outlive the knowledge that its source is a table. #}
    {% set by_identity = keyed and source.relation and not keeping.packed and config.get('materialized') in ['table', 'incremental'] %}

    {% set cells = {} %}
    {% for group in groups %}
        {% do group.update({'peaked': wide and engine.optimistic and not model.tuned and 'deviation' in group.likelihood}) %}
        {% for feature in group.features %}
            {% set column = sqlbayes._feature_column(source, feature) %}
            {% set cell = sqlbayes._double_of(column.sql, column.family) if group.peaked else sqlbayes._cell(column, feature) %}
            {% do cells.update({'value_' ~ feature.index: cell}) %}
            {% do cells.update({'raw_' ~ feature.index: sqlbayes._number_of(column.sql, column.family)} if explained and group.likelihood.locate else {}) %}
        {% endfor %}
    {% endfor %}
    {% if model.segments %}
        {% do cells.update({'segment_key': sqlbayes._segment_key(sqlbayes._segment_columns(source, model.group_by, model.segments), fold)}) %}
    {% endif %}
    {% if fold %}
        {% do cells.update({'fold': fold}) %}
    {% endif %}

    {# Columns that cannot be listed or packed are fetched from the source again, by the hash of the features. #}
    {% set rejoin = 'inner join sqlbayes_source as source on results.row_key = ' ~ sqlbayes._content_key(cells.values() | list)
        if keeping.unlisted else 'inner join sqlbayes_rows as kept on kept.row_key = results.row_key' %}
    {% do return({
        'model': model, 'source': source, 'groups': groups, 'cells': cells, 'conditions': conditions,
        'wide': wide,
        'classes': range(1, classes + 1) | list,
        'carried': dict(keeping.carried, **carried),
        'keyed': keyed,
        'identity': sqlbayes._row_identity(source.relation) if by_identity else none,
        'unique': 'sqlbayes_rows' if engine.numbers_rows else 'sqlbayes_distinct_rows',
        'packed': keeping.packed, 'kept': keeping.selected, 'kept_names': keeping.names,
        'rejoin': '' if wide else rejoin,
        'log_odds': log_odds, 'ranked': ranked, 'explained': explained,
    }) %}
{% endmacro %}


{# How the `keep` columns travel. They are renamed on the way, so that no name of the user's can clash with ours. #}
{% macro _keeping(model, source, keep) %}
    {% set engine = sqlbayes._engine() %}
    {% if keep is none %}
        {% set names = source.columns | list %}
        {# PostgreSQL allows 1,664 columns in a query, and the features need their share. #}
        {% if engine.packs_rows and (not names or names | length > 300) %}
            {% do return({
                'packed': true, 'names': names,
                'carried': {'kept_row': 'source.sqlbayes_row'}, 'selected': [sqlbayes._unpack_row('kept_row')],
            }) %}
        {% elif not names %}
            {% do return({'unlisted': true, 'names': [], 'carried': {}, 'selected': ['source.*']}) %}
        {% endif %}
    {% else %}
        {% set names = sqlbayes._names('keep', keep) %}
    {% endif %}

    {% set keeping = {'names': [], 'carried': {}, 'selected': []} %}
    {% for name in names + model.group_by %}
        {% set listed = loop.index <= names | length %}
        {% set column = sqlbayes._column(source, name, 'keep' if listed else 'group_by') %}
        {% if column.name not in keeping.names %}
            {% do keeping.names.append(column.name) %}
            {% do keeping.carried.update({'kept_' ~ loop.index: column.sql}) %}
            {% do keeping.selected.append('kept_' ~ loop.index ~ ' as ' ~ column.quoted) %}
        {% elif listed %}
            {% do sqlbayes._error("the column '" ~ name ~ "' is listed twice in keep. Keep one.") %}
        {% endif %}
    {% endfor %}
    {% do return(keeping) %}
{% endmacro %}
