{#
    A plan says how a source is scored. `_plan` works one out, and a caller may then set keys with dict(plan, ...).

    The layout, which is all that the templates of _layout.sql and the softmax need:

    classes      each with its `index` and the `suffix` of its columns
    wide         true for a column per class, false for a row per class
    row          in the narrow layout, the columns that the classes of one scored row share
    can_vanish   true if a class may have a probability of exactly zero

    The rows:

    model        see format/
    source       see `_source`. An export's has only a name.
    conditions   those that filter the source
    cells        {name: expression on the source} for the features, the segment and the fold
    carried      the same for what else travels with a row
    row_keys     how rows are told apart, where they are spread over several (see `_row_keys`); otherwise none
    explained    true, or the count of reasons that it is for, if each cell's value and points are kept
    frozen       an export's card (see `_card`) with its `labels` and `cutoffs`, which stands in for the model's table

    The result:

    kept         the select items that give the user's `keep` columns back
    kept_names   their names
    packed       if they travel as one value, its expression
    rejoin       the join that brings the carried columns to narrow results, aliased `results`

    For judging labelled rows:

    parts        the carried columns that results are grouped by
    slices       {name in the result: column} for those of them that are shown
    weighted     true if the rows have weights
    positive     the class_index of the positive class, if one was named
    decision     see `_decision`
    log_odds     true if each class's log odds are wanted
#}
{% macro _new_plan(
    classes, wide, can_vanish, row='row_key', model=none, source=none, conditions=[], cells={}, carried={},
    row_keys=none, explained=false, frozen=none, kept=[], kept_names=[], packed=none, rejoin='', parts=[], slices={},
    weighted=false, positive=none, decision=none, log_odds=false
) %}
    {% do return({
        'classes': classes, 'wide': wide, 'row': row, 'can_vanish': can_vanish,
        'model': model, 'source': source, 'conditions': conditions, 'cells': cells, 'carried': carried,
        'row_keys': row_keys, 'explained': explained, 'frozen': frozen,
        'kept': kept, 'kept_names': kept_names, 'packed': packed, 'rejoin': rejoin,
        'parts': parts, 'slices': slices, 'weighted': weighted, 'positive': positive, 'decision': decision,
        'log_odds': log_odds,
    }) %}
{% endmacro %}


{# `keep` and `shape` are the user's arguments, and `fold` is each row's fold for a folded model. #}
{% macro _plan(model, source, keep=[], carried={}, shape='auto', fold=none, conditions=[], explained=false) %}
    {% set keeping = sqlbayes._keeping(model, source, keep) %}
    {% set cells = sqlbayes._source_cells(model, source, fold, explained) %}
    {% set types = (model.features + (model.pairs or [])) | map(attribute='type') | list %}
    {% set wide = sqlbayes._is_wide(shape, model.classes | length, types, explained) and not keeping.unlisted %}

    {% set needs_keys = not wide or types | selectattr('is_list') | list %}
    {# A view would outlive the knowledge that its source is a table. #}
    {% set rereads = not keeping.packed and config.get('materialized') in ['table', 'incremental'] %}
    {% set can_vanish = model.alpha <= 1e-100 or model.priors is mapping or model.scope
        or types | selectattr('can_vanish') | list | length > 0 %}
    {% do return(sqlbayes._new_plan(
        classes=sqlbayes._classes_of(model), wide=wide, can_vanish=can_vanish,
        model=model, source=source, conditions=conditions, cells=cells, carried=dict(keeping.carried, **carried),
        row_keys=sqlbayes._row_keys(source.relation if rereads else none) if needs_keys else none,
        explained=explained, kept=keeping.selected, kept_names=keeping.names, packed=keeping.packed,
        rejoin='' if wide else sqlbayes._rejoin(source, cells, keeping),
    )) %}
{% endmacro %}


{% macro _source_cells(model, source, fold, explained) %}
    {% set cells = {} %}
    {% for feature in model.features %}
        {% set column = sqlbayes._feature_column(source, feature) %}
        {% do cells.update({feature.input: sqlbayes._cell(column, feature)}) %}
        {% if explained and feature.type.reads == 'number' %}
            {% do cells.update({sqlbayes._shown_column(feature): sqlbayes._readable_number(column, feature)}) %}
        {% endif %}
    {% endfor %}
    {% if model.segments %}
        {% set columns = sqlbayes._segment_columns(source, model.group_by, model.segments) %}
        {% do cells.update({'segment_key': sqlbayes._segment_key(columns, fold)}) %}
    {% endif %}
    {% do cells.update({'fold': fold} if fold else {}) %}
    {% do return(cells) %}
{% endmacro %}


{# The wide layout is taken where it is possible, and either asked for or quicker. `types` are those of the cells. #}
{% macro _is_wide(shape, class_count, types, explained) %}
    {% set shape, limits = sqlbayes._choice('shape', shape, ['auto', 'wide', 'narrow']), sqlbayes._wide_limits() %}
    {% set terms, joins = class_count * types | length, types | selectattr('is_coded') | list | length %}
    {% set has_lists = types | selectattr('is_list') | list | length > 0 %}
    {% set columns = terms + ((explained + 4) * types | length if explained else 0) %}
    {# Only the narrow layout has each token's points. #}
    {% set is_possible = class_count > 0 and columns <= limits.columns and not (explained and has_lists) %}
    {# A wide lookup has a number for every token and class, where a narrow one has only those seen together. #}
    {% set is_quicker = joins <= limits.joins and terms <= limits.terms and types | length <= 200
        and class_count <= (20 if has_lists else 100) %}
    {% do return(is_possible and (shape == 'wide' or (shape == 'auto' and is_quicker))) %}
{% endmacro %}


{# Columns that cannot be listed or packed are fetched from the source again, by the hash of the features. #}
{% macro _rejoin(source, cells, keeping) -%}
{%- if keeping.unlisted -%}
inner join (select * from {{ source.sql }}) as source
    on results.row_key = {{ sqlbayes._content_key(cells.values() | list) }}
{%- else -%}
inner join sqlbayes_rows as kept on kept.row_key = results.row_key
{%- endif -%}
{%- endmacro %}


{% macro _classes_of(model) %}
    {% set classes = [] %}
    {% for alias in sqlbayes._aliases(model.classes) %}
        {% do classes.append({'index': loop.index, 'suffix': '_' ~ alias}) %}
    {% endfor %}
    {% do return(classes) %}
{% endmacro %}
