{# The two steps of counting: from a source to examples, and from those to the rows of a model table. #}

{# sqlbayes_examples, the rows that train with a cell per feature, and sqlbayes_class_totals. #}
{% macro _examples(training) %}
{% set source = training.source %}
{% set labelled = sqlbayes._labelled(source, training.label, training.sample_weight) if training.label else [] %}
{% set conditions = training.conditions + labelled %}
{% set weight = 'weight' if training.sample_weight else sqlbayes._cast(1, 'double') %}
{% if training.folds %}
sqlbayes_folds as (
    select slot as fold from ({{ sqlbayes._integers(0, training.folds.count - 1) }}) as slots
),
{% endif %}

sqlbayes_examples as {{ sqlbayes._inlined() }}(
    select
        {{ sqlbayes._list(sqlbayes._aliased(sqlbayes._training_columns(training))) }}
    from (select * from {{ source.sql }}) as source
    {% if training.folds %}
    inner join sqlbayes_folds as folds on folds.fold <> {{ training.folds.expression }}
    {% endif %}
    {{ 'where ' ~ conditions | join('\n        and ') if conditions }}
),

sqlbayes_class_totals as (
    select {{ sqlbayes._row(training.key_columns) }}, {{ training.total }} as n
        {{- ', count(*) as row_count' if training.half_life }}
        {%- for feature in training.features if feature.type.is_list %},
        sum(case when {{ feature.input }} is not null then {{ weight }} end) as texts_{{ feature.alias }}
        {%- endfor %}
    from sqlbayes_examples
    group by {{ training.key_columns | join(', ') }}
),
{% endmacro %}


{# The columns of sqlbayes_examples, as {name: expression}. #}
{% macro _training_columns(training) %}
    {% set selected = dict(training.key_values) %}
    {% if training.sample_weight %}
        {% do selected.update({'weight': sqlbayes._weight_of(training.source, training.sample_weight)}) %}
        {% do selected.update({'segment': sqlbayes._segment_key(training.segments)}) if training.segments %}
    {% endif %}
    {% for feature in training.features %}
        {% set column = training.columns[feature.index] %}
        {% set cell = column.sql if sqlbayes._is_counted_raw(feature, column) else sqlbayes._cell(column, feature) %}
        {# Rows that are only being compared must not fail on a number whose square overflows. #}
        {% set is_capped = not training.label and not feature.type.is_coded %}
        {% do selected.update({feature.input: sqlbayes._squarable(cell) if is_capped else cell}) %}
        {% if feature.name in training.inexact and not training.frozen %}
            {% set lower = sqlbayes._edge_number_of(column.sql, column.family, sets_edges=true) %}
            {% do selected.update({'lower_' ~ feature.alias: lower}) %}
        {% endif %}
    {% endfor %}
    {% do return(selected) %}
{% endmacro %}


{% macro _squarable(x) -%}
    case when abs({{ x }}) > 1e150 then sign({{ x }}) * 1e150 else {{ x }} end
{%- endmacro %}


{#
    Every group's statistics, stacked in sqlbayes_trained in the model table's columns. Only a model that is stored
    has `settings` rows (see `_settings_part`) and is stopped by a problem.
#}
{% macro _trained(training, settings=none) %}
{% set totals = {'kind': ["'class'"], 'feature': [sqlbayes._cast('null', 'text')], 'total': ['n']} %}
{% for feature in training.features if feature.type.is_list %}
    {% do totals.kind.append("'" ~ feature.kind ~ "'") %}
    {% do totals.feature.append(feature.literal) %}
    {% do totals.total.append('texts_' ~ feature.alias) %}
{% endfor %}
{% set has_texts = totals.kind | length > 1 %}
{% set parts = sqlbayes._trained_parts(training, settings, has_texts) %}
{% set typed = training.segment_columns + (['fold'] if training.folds else []) %}
{% if has_texts %}
-- A row without a category counts the texts of its feature.
sqlbayes_totals_and_texts as (
    {{ sqlbayes._unpivot('sqlbayes_class_totals', training.key_columns, totals) }}
),
{% endif %}

{% for group in training.groups %}
    {% if group.type.is_list %}
{{ sqlbayes._token_counts(training, group) }}
    {% elif group.type.is_coded %}
{{ sqlbayes._code_counts(training, group) }}
    {% else %}
{{ sqlbayes._moments(training, group, checked=settings is not none) }}
    {% endif %}
{% endfor %}

{% if training.batch %}
sqlbayes_batches as (
    select distinct batch
    {% if settings and settings.is_new %}
    {# Settings that are new need a row even if no batch is. #}
    from (select 1 as one) as once left join sqlbayes_class_totals on true
    {% else %}
    from sqlbayes_class_totals
    {% endif %}
),
{% endif %}

-- The rows of the model table.
sqlbayes_trained as (
    {{ sqlbayes._stacked(parts, typed, training.batch, sqlbayes._format_of(training.settings)) }}
),
{% endmacro %}


{# What `_trained` stacks: the totals, each group's statistics and edges, and the settings. #}
{% macro _trained_parts(training, settings, has_texts) %}
    {% set keys, parts = training.key_columns, [] %}
    {% if has_texts %}
        {% do parts.append({
            'from': 'sqlbayes_totals_and_texts where total > 0',
            'columns': keys + ['kind', 'feature'], 'fixed': {'n': 'total'},
        }) %}
    {% else %}
        {% do parts.append({'kind': 'class', 'from': 'sqlbayes_class_totals', 'columns': keys + ['n']}) %}
    {% endif %}
    {% if settings %}
        {# This part never has a row: it is there to be evaluated, early, and even when the source is empty. #}
        {% do parts.append({
            'kind': 'problem', 'from': 'sqlbayes_problems where not ' ~ sqlbayes._assert('problem'), 'columns': [],
        }) %}
    {% endif %}

    {% set in_each_batch = ' cross join sqlbayes_batches where batch is not null' if training.batch else '' %}
    {% for group in training.groups %}
        {% set statistics = ['category', 'n'] if group.type.is_coded else ['n', 'mean', 'm2', 'minimum', 'maximum'] %}
        {% do parts.append({
            'kind': group.kind, 'from': group.cte ~ '_statistics', 'columns': keys + ['feature'] + statistics,
        }) %}
        {% if group.type.is_binned %}
            {% do parts.append({
                'kind': 'edge', 'from': group.cte ~ '_edges' ~ in_each_batch,
                'columns': training.shared_columns + ['feature', 'value'],
            }) %}
        {% endif %}
    {% endfor %}

    {% if settings and training.batch %}
        {% do parts.append(dict(settings, **{'from': 'sqlbayes_batches', 'columns': ['batch']})) %}
    {% elif settings %}
        {% do parts.append(settings) %}
    {% endif %}
    {% do return(parts) %}
{% endmacro %}
