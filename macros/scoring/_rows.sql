{#
    The model's parameters and the rows to score, in either shape. sqlbayes_rows has the carried columns, `segment`,
    value_<index> for each feature and, if the plan is keyed, row_key.
#}
{% macro _parameters_and_rows(plan) %}
{% set model, engine = plan.model, sqlbayes._engine() %}
{% set pooled = sqlbayes._segment_key([], 'cleaned.fold' if model.folded else none) %}
{% set cleaned = dict(plan.carried, **plan.cells) %}
{% do cleaned.update({'row_key': 'source.sqlbayes_row_key'} if plan.identity else {}) %}
{% set located = {'segment': 'coalesce(segments.segment, ' ~ pooled ~ ')' if model.segments else pooled} %}
{% set joins = {} if model.folded else {'checked': 'cross join sqlbayes_check as checked'} %}
{% if model.segments %}
    {% do joins.update({'segments': 'left join (select distinct segment from sqlbayes_segments) as segments on segments.segment = cleaned.segment_key'}) %}
{% endif %}

{{ sqlbayes._open_model(model) }}
{% for group in plan.groups %}
{{ group.likelihood.parameters(model, group) }}
    {% set placing = group.likelihood.locate(model, group, plan.wide) if group.likelihood.locate else {'cells': {}} %}
    {% if placing.cells %}
{{ placing.ctes }}
        {% do joins.update({placing.alias: placing.join}) %}
    {% endif %}
    {% for feature in group.features %}
        {% set cell = 'cleaned.value_' ~ feature.index %}
        {% do located.update({'value_' ~ feature.index: placing.cells.get(feature.index, cell)}) %}
        {% do located.update({'raw_' ~ feature.index: 'cleaned.raw_' ~ feature.index} if plan.explained and placing.cells else {}) %}
    {% endfor %}
{% endfor %}

{% set key = 'cleaned.row_key' if plan.identity else 'row_number() over ()' if engine.numbers_rows
    else sqlbayes._content_key(sqlbayes._each('cleaned.#', plan.cells)) if plan.keyed %}
{% set selected = sqlbayes._each('cleaned.#', plan.carried) + sqlbayes._aliased(dict({'row_key': key} if plan.keyed else {}, **located)) %}

sqlbayes_source as {{ engine.inlined }}(
    {% if plan.packed %}
    select sqlbayes_input.*, {{ sqlbayes._pack_row('sqlbayes_input') }} as sqlbayes_row
    from (select * from {{ plan.source.sql }}) as sqlbayes_input
    {% else %}
    select *{{ ', ' ~ plan.identity ~ ' as sqlbayes_row_key' if plan.identity }} from {{ plan.source.sql }}
    {% endif %}
),

sqlbayes_cleaned as {{ engine.inlined if plan.identity }}(
    select
        {{ sqlbayes._list(sqlbayes._aliased(cleaned)) }}
    from sqlbayes_source as source
    {{ 'where ' ~ plan.conditions | join('\n        and ') if plan.conditions }}
),

sqlbayes_rows as {{ engine.inlined if plan.identity else engine.materialized if plan.keyed }}(
    select {{ sqlbayes._broadcast(joins | list) }}
        {{ sqlbayes._list(selected) }}
    from sqlbayes_cleaned as cleaned
    {{ joins.values() | join('\n    ') }}
    {{ engine.fence }}
),

{% if plan.keyed and not engine.numbers_rows %}
-- Rows with equal features share a key, and are scored once.
sqlbayes_distinct_rows as (
    select distinct row_key, {{ located | join(', ') }}
    from sqlbayes_rows
),
{% endif %}

{% for group in plan.groups if group.likelihood.tokens %}
{{ group.likelihood.tokens(group, plan.unique, ['row_key'] + (['segment'] if model.partitioned else [])) }}
{% endfor %}
{% endmacro %}


{# 1 for a row whose segment the model does not know, so that all segments pooled score it; otherwise 0. #}
{% macro _is_pooled(segment) %}
    {% do return('case when ' ~ segment ~ " = 'all' then 1 else 0 end") %}
{% endmacro %}


{# {name: template with the name in place of @}: where a shape keeps each of a likelihood's parameters. #}
{% macro _references(names, template) %}
    {% set references = {} %}
    {% for name in names %}
        {% do references.update({name: template.replace('@', name)}) %}
    {% endfor %}
    {% do return(references) %}
{% endmacro %}


{# A likelihood's term times its feature's weight, if it has one. A weight of 0 silences infinities too. #}
{% macro _weighted(term, weight) %}
    {% do return('case when ' ~ weight ~ ' > 0 then ' ~ weight ~ ' * (' ~ term ~ ') else 0 end' if weight else term) %}
{% endmacro %}


{# The same, with 0 for a skipped cell. #}
{% macro _weighted_or_zero(term, weight) %}
    {% do return('coalesce(' ~ sqlbayes._weighted(term, weight) ~ ', 0)') %}
{% endmacro %}
