{# The sampled rows as the rounds read them. A row_key stands for one row in one of its `copies`. #}

{#
    The state before the first round, in which the scores are the log priors:

    row_key, row_id, observations   see `_dealt_rows_query`
    actual              the index of the row's class
    training_weight     its weight, or 0 in the path that holds out its fold
    validation_weight   its weight in that path, and 0 in the others
    variance_weight     the variance of its weighted gradient, for a residual of 1
    score@, direction@  its score for each class, which a step will change by step * direction
#}
{% macro _first_state_query(job) %}
    {% set model, classes = job.model, job.all_classes %}
    {% set keys = model.scope + job.by_class %}
    {% set prior = 'coalesce(' ~ sqlbayes._pivot('log_prior', '#') ~ ', -1e3)' if classes.wide else 'max(log_prior)' %}
    {% set is_held_out = 'fold = path and path < ' ~ job.validation_folds %}
    {% set query %}{% call sqlbayes._query('state') %}
{{ sqlbayes._sampled_rows(job, sqlbayes._sampled_rows_plan(job, model)) }}
sqlbayes_priors as (
    select {{ sqlbayes._row(keys + sqlbayes._each_class(classes, prior ~ ' as score@')) }}
    from sqlbayes_classes
    {{ sqlbayes._group_by(keys) }}
),

select
    cast(row_id * {{ job.copies }} + copy as integer) as row_key,
    {{ sqlbayes._and_class(job, 'row_id, observations, actual') }},
    case when {{ is_held_out }} then 0 else importance end as training_weight,
    case when {{ is_held_out }} and not is_pooled then importance else 0 end as validation_weight,
    importance * importance / greatest(observations, 1) as variance_weight,
    {{ sqlbayes._for_classes(classes, 'score@') }},
    {{ sqlbayes._for_classes(classes, sqlbayes._cast(0, 'double') ~ ' as direction@') }}
from sqlbayes_rows as examples
cross join sqlbayes_copies
inner join sqlbayes_priors as priors on {{ sqlbayes._in_segment(model, 'priors') }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{#
    row_key and cell, for each cell that a row has in a table of `_cells_to_fit_query`: those of the model's pairs if it
    has any, and otherwise those of its features. With numbers it adds x, the row's amount of the cell.
#}
{% macro _cells_of_rows_query(job, model, dictionary, condition='true') %}
    {% set plan, keys = sqlbayes._sampled_rows_plan(job, model, condition), ['row_key'] + model.scope %}
    {% set z, groups = '((examples.x - center) / spread)', [] %}
    {% for group in model.groups if group.type.is_pair or not model.pairs %}
        {% do groups.append(group) %}
    {% endfor %}
    {% set query %}{% call sqlbayes._query('cells') %}
{{ sqlbayes._sampled_rows(job, plan) }}
{% for group in groups %}
    {% set indexes = group.features | map(attribute='index') | list %}
    {% set column = sqlbayes._code_column(group) if group.type.is_coded else 'x' %}
select {{ sqlbayes._broadcast(['cells']) }}
    cast(row_key * {{ job.copies }} + copy as integer) as row_key, cell
    {% if not group.type.is_coded %}
    , case code when 0 then 1 when 1 then {{ z }} else {{ z }} * {{ z }} - 1 end as x
    {% elif job.has_numbers %}
    , {{ sqlbayes._cast(1, 'double') }} as x
    {% endif %}
from (
    {% if group.type.is_list %}
    select {{ keys | join(', ') }}, {{ indexes[0] }} as feature_index, category from {{ group.cte }}_tokens
    {% else %}
        {% set codes = group.features | map(attribute='code') | list %}
    {{ sqlbayes._unpivot(sqlbayes._rows_of(plan, group), keys, {'feature_index': indexes, column: codes}) }}
    {% endif %}
) as examples
cross join sqlbayes_copies as copies
inner join {{ dictionary }} as cells
    on cells.feature_index = examples.feature_index and cells.path = copies.path
    and {{ sqlbayes._in_segment(model, 'cells') }}
    {% if group.type.is_coded %}
    and cells.{{ column }} = examples.{{ column }}
    {% else %}
where examples.x is not null
    {% endif %}
{{ 'union all' if not loop.last }}
{% endfor %}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# The scorer's plan for the sampled rows that meet a `condition`, so that they get the cells that `predict` gives. #}
{% macro _sampled_rows_plan(job, model, condition='true') %}
    {% set carried = {'actual': sqlbayes._index_of_class(model, sqlbayes._exact('source.class_text'))} %}
    {% for name in ['row_id', 'fold', 'importance', 'observations'] %}
        {% do carried.update({name: 'source.' ~ name}) %}
    {% endfor %}
    {% set conditions = ['source.importance is not null', condition] %}
    {% set plan = sqlbayes._plan(model, job.rows, carried=carried, shape='narrow', conditions=conditions) %}
    {% do return(dict(plan, row_keys={'key': 'source.row_id', 'evaluation': sqlbayes._inlined()})) %}
{% endmacro %}


{# The CTEs of `_rows`, and sqlbayes_copies. #}
{% macro _sampled_rows(job, plan) %}
{{ sqlbayes._open_model(plan.model) }}
{{ sqlbayes._rows(plan) }}
sqlbayes_copies as (
    select slot as copy, mod(slot, {{ job.paths }}) as path, slot >= {{ job.paths }} as is_pooled
    from ({{ sqlbayes._integers(0, job.copies - 1) }}) as slots
),
{% endmacro %}


{# The join of a copy of the rows, aliased `examples`, to a table by its segment. #}
{% macro _in_segment(model, alias) -%}
    {%- if model.scope -%}
        {{ alias }}.segment = case when is_pooled then 'all' else examples.segment end
    {%- else -%}
        true
    {%- endif -%}
{%- endmacro %}
