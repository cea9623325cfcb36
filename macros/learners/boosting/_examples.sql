{# The sampled rows as the rounds read them. A row_key stands for one row in one of its `copies`. #}

{# CTEs of the scorer's own rows, ending in those of `_rows`, for the dealt rows that meet a `condition`. Returns {plan, ctes}. #}
{% macro _sampled_rows(job, model, condition='true') %}
    {% set carried = {'actual': sqlbayes._index_of_class(model, sqlbayes._exact('source.class_text'))} %}
    {% for name in ['row_id', 'fold', 'importance', 'observations'] %}
        {% do carried.update({name: 'source.' ~ name}) %}
    {% endfor %}
    {% set plan = sqlbayes._plan(model, job.rows, carried=carried, shape='narrow', conditions=['source.importance is not null', condition]) %}
    {% set plan = dict(plan, row_keys={'key': 'source.row_id', 'evaluation': sqlbayes._inlined()}) %}
    {% set ctes %}
{{ sqlbayes._open_model(model) }}
{{ sqlbayes._rows(plan) }}
sqlbayes_copies as (
    select slot as copy, mod(slot, {{ job.paths }}) as path, slot >= {{ job.paths }} as is_pooled from ({{ sqlbayes._integers(0, job.copies - 1) }}) as slots
),
    {% endset %}
    {% do return({'plan': plan, 'ctes': ctes}) %}
{% endmacro %}


{# The join of a copy of the rows aliased `examples` to a table by its segment. #}
{% macro _in_segment(model, alias) %}
    {% do return(alias ~ ".segment = case when is_pooled then 'all' else examples.segment end" if model.scope else 'true') %}
{% endmacro %}


{#
    The state before the first round: row_key, row_id, observations, actual, each class's score and pending `change`, and three weights.
    The row is fitted with `weight`, and held out with `judged`. `variance` is that of a unit error of that weight.
#}
{% macro _first_state(job) %}
    {% set model, plan = job.model, job.all %}
    {% set prior = 'coalesce(' ~ sqlbayes._pivot('log_prior', '#') ~ ', -1e3)' if plan.wide else 'max(log_prior)' %}
    {% set query %}{% call sqlbayes._query('state') %}
{{ sqlbayes._sampled_rows(job, model).ctes }}
sqlbayes_priors as (
    select {{ sqlbayes._row(model.scope + job.by_class + sqlbayes._each_class(plan, prior ~ ' as score@')) }}
    from sqlbayes_classes
    {{ sqlbayes._group_by(model.scope + job.by_class) }}
),

select
    cast(row_id * {{ job.copies }} + copy as integer) as row_key, row_id, observations, actual,
    case when fold = path and path < {{ job.judged_folds }} then 0 else importance end as weight,
    case when fold = path and path < {{ job.judged_folds }} and not is_pooled then importance else 0 end as judged,
    importance * importance / greatest(observations, 1) as variance,
    {{ sqlbayes._row(job.by_class + sqlbayes._each_class(plan, 'score@') + sqlbayes._each_class(plan, sqlbayes._cast(0, 'double') ~ ' as change@'), 4) }}
from sqlbayes_rows as examples
cross join sqlbayes_copies
inner join sqlbayes_priors as priors on {{ sqlbayes._in_segment(model, 'priors') }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{#
    A SELECT of row_key and cell for each cell that a row has in a table of `_learned_cells`: those of the model's pairs
    if it has any, and otherwise those of its features. With numbers it adds x, the amount of the cell.
#}
{% macro _row_cells(job, model, dictionary, condition='true') %}
    {% set rows = sqlbayes._sampled_rows(job, model, condition) %}
    {% set keys, standard = ['row_key'] + model.scope, '((examples.x - center) / spread)' %}
    {% set query %}{% call sqlbayes._query('cells') %}
{{ rows.ctes }}
{% for group in model.groups if group.cell == 'pair' or not model.pairs %}
    {% set slots = group.features | map(attribute='index') | list %}
    {% set column = 'x' if not group.is_coded else 'category' if group.cell in ['category', 'tokens'] else 'code' %}
select {{ sqlbayes._broadcast(['cells']) }}
    cast(row_key * {{ job.copies }} + copy as integer) as row_key, cell
    {% if job.has_numbers %}
    , {{ sqlbayes._cast(1, 'double') if group.is_coded else 'case code when 0 then 1 when 1 then # else # * # - 1 end'.replace('#', standard) }} as x
    {% endif %}
from (
    {% if group.cell == 'tokens' %}
    select {{ keys | join(', ') }}, {{ slots[0] }} as slot, category from {{ group.cte }}_tokens
    {% else %}
    {{ sqlbayes._unpivot(sqlbayes._rows_of(rows.plan, group), keys, {'slot': slots, column: group.features | map(attribute='code') | list}) }}
    {% endif %}
) as examples
cross join sqlbayes_copies as copies
inner join {{ dictionary }} as cells on cells.slot = examples.slot and cells.path = copies.path and {{ sqlbayes._in_segment(model, 'cells') }}
    {{ 'and cells.# = examples.#'.replace('#', column) if group.is_coded else 'where examples.x is not null' }}
{{ 'union all' if group.cell != 'pair' and not loop.last }}
{% endfor %}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
