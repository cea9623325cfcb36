{#
    Everything that the counting CTEs need to know: the settings with their features, and

    frozen         a model table whose bin edges are kept
    like           the model whose spelling of true and false is kept
    folds          {count, expression}: train one model per fold, each on the rows of the other folds
    conditions     further filters on the source
    key_values     {name: expression} for what statistics are grouped by, and `key_columns`, their names
    texts          those of the keys that are plain text
    inexact        the features whose column may be a 32-bit float
    total          the aggregate that weighs a group of rows

    With no label in the settings, all rows are one class.
#}
{% macro _training(settings, source, frozen=none, folds=none, conditions=[], like={}) %}
    {% set training = sqlbayes._with_features(settings, like.get('truths', {})) %}
    {% set columns, inexact = {}, [] %}
    {% for feature in training.features %}
        {% set column = sqlbayes._feature_column(source, feature) %}
        {% do columns.update({feature.index: column}) %}
        {% do inexact.extend([feature.name] if feature.cell == 'bin' and column.family in ['single', 'unknown'] else []) %}
    {% endfor %}

    {% set shared = {'fold': 'folds.fold'} if folds else {} %}
    {% do shared.update({'batch': sqlbayes._column(source, settings.batch, 'batch').sql} if settings.batch else {}) %}
    {% set label = sqlbayes._column(source, settings.label, 'the label') if settings.label else {'sql': '1', 'family': 'integer'} %}
    {% set segments = sqlbayes._segment_columns(source, settings.group_by, like.get('segments', [])) %}
    {% set typed = {'class_label': dict(label, value=label.sql)} %}
    {% for column in segments %}
        {% do typed.update({'segment_' ~ loop.index: column}) %}
    {% endfor %}
    {# A type may take values for equal whose texts differ, so rows are grouped by the text too. #}
    {% set keys, texts = dict(shared), [] %}
    {% for name, column in typed.items() %}
        {% do keys.update({name: sqlbayes._exact(column.value) if column.family == 'text' else column.value}) %}
        {% do keys.update({name ~ '_text': sqlbayes._text_of(column.sql, column.family)} if column.family in ['other', 'unknown'] else {}) %}
        {% do texts.extend([name] if column.family == 'text' else []) %}
    {% endfor %}

    {% do return(dict(
        training,
        settings=settings, source=source, frozen=frozen, folds=folds, conditions=conditions, columns=columns, inexact=inexact,
        label_family=label.family, segments=segments, segment_columns=(typed | list)[1:],
        key_values=keys, key_columns=keys | list, shared_columns=shared | list, texts=texts,
        total='sum(weight)' if settings.sample_weight else sqlbayes._cast('count(*)', 'double'),
    )) %}
{% endmacro %}


{# sqlbayes_examples, the rows that train with a cell per feature, and sqlbayes_class_totals. #}
{% macro _examples(training) %}
{% set source = training.source %}
{% set conditions = training.conditions + (sqlbayes._labelled(source, training.label, training.sample_weight) if training.label else []) %}
{% set selected, totals = dict(training.key_values), [training.total ~ ' as n'] %}
{% do totals.append('count(*) as row_count') if training.half_life %}
{% if training.sample_weight %}
    {% do selected.update({'weight': sqlbayes._weight_of(source, training.sample_weight)}) %}
    {% do selected.update({'segment': sqlbayes._segment_key(training.segments)} if training.segments else {}) %}
{% endif %}
{% for feature in training.features %}
    {% set column = training.columns[feature.index] %}
    {% set cell = column.sql if sqlbayes._is_counted_raw(feature, column) else sqlbayes._cell(column, feature) %}
    {% if not training.label and feature.cell in ['number', 'amount'] %}
        {# Rows that are only being compared must not fail on a number whose square overflows. #}
        {% set cell = 'case when abs(' ~ cell ~ ') > 1e150 then sign(' ~ cell ~ ') * 1e150 else ' ~ cell ~ ' end' %}
    {% endif %}
    {% do selected.update({feature.input: cell}) %}
    {% if feature.name in training.inexact and not training.frozen %}
        {% do selected.update({'lower_' ~ feature.alias: sqlbayes._edge_number_of(column.sql, column.family, sets_edges=true)}) %}
    {% elif feature.cell == 'tokens' %}
        {% do totals.append(
            'sum(case when ' ~ feature.input ~ ' is not null then ' ~ ('weight' if training.sample_weight else sqlbayes._cast(1, 'double'))
            ~ ' end) as texts_' ~ feature.alias
        ) %}
    {% endif %}
{% endfor %}
{% if training.folds %}
sqlbayes_folds as (
    select slot as fold from ({{ sqlbayes._integers(0, training.folds.count - 1) }}) as slots
),
{% endif %}

sqlbayes_examples as {{ sqlbayes._inlined() }}(
    select
        {{ sqlbayes._list(sqlbayes._aliased(selected)) }}
    from (select * from {{ source.sql }}) as source
    {% if training.folds %}
    inner join sqlbayes_folds as folds on folds.fold <> {{ training.folds.expression }}
    {% endif %}
    {{ 'where ' ~ conditions | join('\n        and ') if conditions }}
),

sqlbayes_class_totals as (
    select {{ sqlbayes._row(training.key_columns + totals) }}
    from sqlbayes_examples
    group by {{ training.key_columns | join(', ') }}
),
{% endmacro %}


{#
    Every group's statistics, stacked in sqlbayes_trained in the model table's columns. Only a model that is stored
    has `settings` rows (see `_settings_part`) and is stopped by a problem.
#}
{% macro _trained(training, settings=none) %}
{% set keys = training.key_columns %}
{% set totals = {'kind': ["'class'"], 'feature': [sqlbayes._cast('null', 'text')], 'total': ['n']} %}
{% for feature in training.features if feature.cell == 'tokens' %}
    {% do totals.kind.append("'" ~ feature.kind ~ "'") %}
    {% do totals.feature.append(feature.literal) %}
    {% do totals.total.append('texts_' ~ feature.alias) %}
{% endfor %}
{% set parts = [{'from': 'sqlbayes_class_totals', 'columns': keys + ['n'], 'kind': 'class'}] %}
{% if totals.kind | length > 1 %}
-- A row without a category counts the texts of its feature.
sqlbayes_totals_and_texts as (
    {{ sqlbayes._unpivot('sqlbayes_class_totals', keys, totals) }}
),
    {% set parts = [{'from': 'sqlbayes_totals_and_texts where total > 0', 'columns': keys + ['kind', 'feature'], 'fixed': {'n': 'total'}}] %}
{% endif %}

{% for group in training.groups %}
    {% set part = {'from': group.cte ~ '_statistics', 'columns': keys + ['feature', 'category', 'n'], 'kind': group.kind} %}
    {% if group.cell == 'tokens' %}
{{ sqlbayes._token_counts(training, group) }}
    {% elif group.is_coded %}
{{ sqlbayes._code_counts(training, group) }}
    {% else %}
{{ sqlbayes._moments(training, group, checked=settings is not none) }}
        {% do part.update({'columns': keys + ['feature', 'n', 'mean', 'm2', 'minimum', 'maximum']}) %}
    {% endif %}
    {% do parts.append(part) %}
    {% if group.cell == 'bin' %}
        {% do parts.append({
            'kind': 'edge', 'columns': training.shared_columns + ['feature', 'value'],
            'from': group.cte ~ '_edges' ~ (' cross join sqlbayes_batches where batch is not null' if training.batch else ''),
        }) %}
    {% endif %}
{% endfor %}

{% if training.batch %}
sqlbayes_batches as (
    {# Settings that are new need a row even if no batch is. #}
    select distinct batch from {{ '(select 1 as one) as once left join sqlbayes_class_totals on true' if settings.is_new else 'sqlbayes_class_totals' }}
),
{% endif %}
{% if settings %}
    {% do parts.append(dict(settings, **({'from': 'sqlbayes_batches', 'columns': ['batch']} if training.batch else {}))) %}
    {# This part never has a row: it is there to be evaluated, early, and even when the source is empty. #}
    {% do parts.insert(1, {'from': 'sqlbayes_problems where not ' ~ sqlbayes._assert('problem'), 'columns': [], 'kind': 'problem'}) %}
{% endif %}
-- The rows of the model table.
sqlbayes_trained as (
    {{ sqlbayes._stacked(parts, training.segment_columns + (['fold'] if training.folds else []), training.batch, sqlbayes._format_of(training.settings)) }}
),
{% endmacro %}
