{#
    Everything that the training CTEs need to know: the settings with their likelihoods, and

    frozen         a model table whose bin edges are kept
    folds          {count, expression}: train one model per fold, each on the rows of the other folds
    like           the model whose spelling of true and false, and of its settings, is kept
    conditions     further filters on the source
    key_columns    the columns that statistics are grouped by
    cell_columns   those and the weight: what a cell takes along when it leaves its row
    total          the aggregate that weighs a group of rows

    With no label in the settings, all rows are one class.
#}
{% macro _training(settings, source, frozen=none, folds=none, conditions=[], like={}) %}
    {% set training = sqlbayes._with_likelihoods(settings, like.get('truths', {})) %}
    {% set columns = {} %}
    {% for feature in training.features %}
        {% do columns.update({feature.index: sqlbayes._feature_column(source, feature)}) %}
    {% endfor %}
    {% set segments = sqlbayes._each('segment_#', range(1, settings.group_by | length + 1)) %}
    {% set shared = (['fold'] if folds else []) + (['batch'] if settings.batch else []) %}
    {% set keys = shared + segments + (['segment'] if segments else []) + ['class_label', 'class_text'] %}
    {% do return(dict(
        training,
        settings=settings, source=source, frozen=frozen, folds=folds, conditions=conditions, like=like, columns=columns,
        segment_columns=segments,
        shared_columns=shared,
        key_columns=keys,
        cell_columns=keys + (['weight'] if settings.sample_weight else []),
        non_null_keys=shared + (['segment'] if segments else []) + ['class_text'],
        total='sum(weight)' if settings.sample_weight else sqlbayes._cast('count(*)', 'double'),
    )) %}
{% endmacro %}


{# sqlbayes_examples, the rows that train with a column value_<index> per feature, and sqlbayes_class_totals. #}
{% macro _examples(training) %}
{% set source, inlined = training.source, sqlbayes._engine().inlined %}
{% set segments = sqlbayes._segment_columns(source, training.group_by, training.like.get('segments', [])) %}
{% set conditions = training.conditions + (sqlbayes._labelled(source, training.label, training.sample_weight) if training.label else []) %}
{% set label = sqlbayes._column(source, training.label, 'the label') if training.label else {'sql': '1', 'family': 'integer'} %}
{% set selected = [label.sql ~ ' as class_label', sqlbayes._text_of(label.sql, label.family) ~ ' as class_text'] %}
{% do selected.extend([sqlbayes._segment_key(segments) ~ ' as segment'] if segments else []) %}
{% for column in segments %}
    {% do selected.append(column.value ~ ' as segment_' ~ loop.index) %}
{% endfor %}
{% if training.batch %}
    {% do selected.append(sqlbayes._column(source, training.batch, 'batch').sql ~ ' as batch') %}
{% endif %}
{% if training.sample_weight %}
    {% do selected.append(sqlbayes._weight_of(source, training.sample_weight) ~ ' as weight') %}
{% endif %}
{% if training.folds %}
    {% do selected.append('folds.fold') %}
{% endif %}
{% for feature in training.features %}
    {% set column = training.columns[feature.index] %}
    {% set cell = column.sql if feature.reads == 'category' and column.family in ['boolean', 'integer', 'double']
        else sqlbayes._cell(column, feature, sets_edges=not training.frozen and feature.name not in training.bin_edges) %}
    {% if feature.reads == 'number' and not training.label %}
        {# Rows that are only being compared must not fail on a number whose square overflows. #}
        {% set cell = 'case when abs(' ~ cell ~ ') > 1e150 then sign(' ~ cell ~ ') * 1e150 else ' ~ cell ~ ' end' %}
    {% endif %}
    {% do selected.append(cell ~ ' as value_' ~ feature.index) %}
{% endfor %}

sqlbayes_training_source as {{ inlined }}(
    select * from {{ source.sql }}
),

{% if training.folds %}
sqlbayes_folds as (
    select slot as fold from ({{ sqlbayes._integers(0, training.folds.count - 1) }}) as slots
),
{% endif %}

sqlbayes_examples as {{ inlined }}(
    select
        {{ sqlbayes._list(selected) }}
    from sqlbayes_training_source as source
    {% if training.folds %}
    inner join sqlbayes_folds as folds on folds.fold <> {{ training.folds.expression }}
    {% endif %}
    {{ 'where ' ~ conditions | join('\n        and ') if conditions }}
),

sqlbayes_class_totals as (
    select {{ training.key_columns | join(', ') }}, {{ training.total }} as n
    from sqlbayes_examples
    group by {{ training.key_columns | join(', ') }}
),
{% endmacro %}


{#
    Each likelihood's statistics, stacked in sqlbayes_trained in the model table's columns. Only a model that is
    `stored` has settings rows and is stopped by a problem.
#}
{% macro _trained(training, stored=false) %}
{% set keys = training.key_columns %}
{% set parts = [{'from': 'sqlbayes_class_totals', 'columns': keys + ['n'], 'kind': 'class'}] %}
{% for group in training.groups %}
{{ group.likelihood.statistics(training, group) }}
    {% set part = {'from': group.cte ~ '_statistics', 'columns': keys + ['feature'] + group.likelihood.stores, 'kind': group.kind} %}
    {% if stored and group.likelihood.problem %}
{{ group.cte }}_checked as (
    select
        computed.*,
        {{ group.likelihood.problem(group) }} as problem
    from {{ group.cte }}_statistics as computed
),
        {% do part.update({'from': group.cte ~ '_checked where ' ~ sqlbayes._assert('problem')}) %}
    {% endif %}
    {% do parts.append(part) %}
    {% if group.likelihood.fixes %}
        {% do parts.append({
            'from': group.cte ~ '_fixed' ~ (' cross join sqlbayes_batches' if training.batch else ''),
            'columns': training.shared_columns + ['feature', 'value'],
            'kind': group.likelihood.fixes,
        }) %}
    {% endif %}
{% endfor %}

{% if training.batch %}
sqlbayes_batches as (
    {# A placeholder has no batch, but needs its one settings row. #}
    select {{ 'max(batch) as' if training.placeholder else 'distinct' }} batch from sqlbayes_class_totals
),
{% endif %}

{% if stored %}
    {% do parts.append(sqlbayes._settings_part(training.settings, 'sqlbayes_batches' if training.batch else none, training.batch, training.like.get('written'))) %}
    {# This part never has a row: it is there to be evaluated, early, and even when the source is empty. #}
    {% do parts.insert(1, {'from': 'sqlbayes_problems where not ' ~ sqlbayes._assert('problem'), 'columns': [], 'kind': 'problem'}) %}
{% endif %}
-- The rows of the model table.
sqlbayes_trained as (
    {{ sqlbayes._stacked(parts, training.segment_columns + (['fold'] if training.folds else []), training.batch) }}
),
{% endmacro %}


{% macro _settings_part(settings, relation, batched, written=none) %}
    {% do return({
        'kind': 'settings',
        'from': relation,
        'columns': ['batch'] if batched else [],
        'fixed': {
            'category': sqlbayes._literal(written.fingerprint if written else sqlbayes._fingerprint(settings)),
            'settings': sqlbayes._literal(written.text if written else tojson(settings, sort_keys=true)),
        },
    }) %}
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
