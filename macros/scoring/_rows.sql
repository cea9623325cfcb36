{#
    The rows to score. sqlbayes_rows has the carried columns, the cells, the `segment` that scores the row and, with
    `row_keys`, a row_key. `_coded_rows(plan)` has the bins and pairs too, and each list has its <group>_tokens.
#}
{% macro _rows(plan) %}
{% set model, keys = plan.model, plan.row_keys or {} %}
{% set selected = dict(plan.carried, **plan.cells) %}
{% set pooled = sqlbayes._segment_key([], plan.cells.get('fold')) %}
{% set hint = sqlbayes._broadcast(['segments'] if model.segments else []) %}
{% set is_hashed = keys and not keys.key %}
{% do selected.pop('segment_key', none) if not is_hashed %}
{% if model.scope %}
    {% do selected.update({'segment': 'coalesce(segments.segment, ' ~ pooled ~ ')' if model.segments else pooled}) %}
{% endif %}
{% set scored = selected | reject('in', plan.carried) | list %}
{% do selected.update({'row_key': keys.key} if keys.key else {}) %}
{% if model.features | map(attribute='type') | selectattr('reads', 'eq', 'number') | list %}
-- The rows to score. A number that is NaN or infinite counts as missing.
{% endif %}
sqlbayes_{{ 'cells_to_key' if is_hashed else 'rows' }} as {{ keys.get('evaluation', '') }}(
    select {{ hint ~ '\n        ' if hint }}{{ sqlbayes._list(sqlbayes._aliased(selected)) }}
    {% if plan.packed %}
    from (
        select sqlbayes_input.*, {{ plan.packed }} as sqlbayes_row
        from (select * from {{ plan.source.sql }}) as sqlbayes_input
    ) as source
    {% else %}
    from (select *{{ keys.get('hidden', '') }} from {{ plan.source.sql }}) as source
    {% endif %}
    {% if model.segments %}
    left join (select distinct segment from sqlbayes_segments) as segments
        on segments.segment = {{ plan.cells.segment_key }}
    {% endif %}
    {{ 'where ' ~ plan.conditions | join('\n        and ') if plan.conditions }}
    {{ sqlbayes._fence() }}
),

{% if is_hashed %}
-- Rows with equal features share a key, and are scored once.
{% set row_key = sqlbayes._opaque(sqlbayes._content_key(plan.cells | list)) %}
{{ sqlbayes._step('rows', 'cells_to_key', [row_key ~ ' as row_key']) }}
sqlbayes_distinct_rows as (
    select distinct {{ sqlbayes._row(['row_key'] + scored) }}
    from sqlbayes_rows
),
{% endif %}

{% set binned = model.features | selectattr('type.is_binned') | list %}
{% if binned and plan.source.holds_bins %}
    {% set merged = dict(zip(model.groups | map(attribute='kind'), model.groups | map(attribute='fold_coarsening'))) %}
{{ sqlbayes._rows_with_given_bins(
    'sqlbayes_row_bins', sqlbayes._rows_to_code(plan), binned, merged if model.folded else {},
) }}
{% elif binned %}
{{ sqlbayes._binned_rows(
    'sqlbayes_row_bins', sqlbayes._rows_to_code(plan), binned,
    sqlbayes._stored_edges('sqlbayes_model', model.folded), model.folded,
) }}
{% endif %}
{{ sqlbayes._paired_rows(model.pairs, sqlbayes._binned_rows_of(plan)) if model.pairs }}
{% for group in model.groups if group.type.is_list %}
    {% set steps = sqlbayes._token_steps(group.features[0], loose=true) %}
{{ sqlbayes._tokens(group.cte ~ '_tokens', sqlbayes._unique_rows(plan), ['row_key'] + model.scope, steps) }}
{% endfor %}
{% endmacro %}


{# The CTE that has each row_key once. #}
{% macro _unique_rows(plan) %}
    {% do return('sqlbayes_rows' if plan.row_keys.key else 'sqlbayes_distinct_rows') %}
{% endmacro %}


{% macro _coded_rows(plan) %}
    {% do return('sqlbayes_paired' if plan.model.pairs else sqlbayes._binned_rows_of(plan)) %}
{% endmacro %}


{# The first CTE of a narrow plan that has a group's codes. #}
{% macro _rows_of(plan, group) %}
    {% if group.type.is_pair %}
        {% do return('sqlbayes_paired') %}
    {% endif %}
    {% do return('sqlbayes_row_bins' if group.type.is_binned else sqlbayes._unique_rows(plan)) %}
{% endmacro %}


{% macro _binned_rows_of(plan) %}
    {% set binned = plan.model.features | selectattr('type.is_binned') | list %}
    {% do return('sqlbayes_row_bins' if binned else sqlbayes._rows_to_code(plan)) %}
{% endmacro %}


{% macro _rows_to_code(plan) %}
    {% do return('sqlbayes_rows' if plan.wide else sqlbayes._unique_rows(plan)) %}
{% endmacro %}


{# 1 for a row whose segment the model does not know, so that all segments pooled score it; otherwise 0. #}
{% macro _is_pooled(segment) %}
    {% do return('case when ' ~ segment ~ " = 'all' then 1 else 0 end") %}
{% endmacro %}
