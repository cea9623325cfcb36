{#
    Returns a row per source row and class: the `keep` columns, class_label, probability, log_score and class_rank, and
    in_set if the model has a cut-off for it.
#}
{% macro posteriors(model, source, keep=none, top=none, shape='auto') %}
    {% set model = sqlbayes._begin('posteriors', model, kwargs, ['keep', 'top', 'shape']) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set plan = sqlbayes._plan(model, sqlbayes._source(source), keep, shape=shape) %}
    {% set sets = {'in_set': sqlbayes._in_set()} if 'coverage' in sqlbayes._cutoff_names(model) else {} %}
    {% set query %}{% call sqlbayes._query('posteriors') %}
{{ sqlbayes._posteriors(plan, sqlbayes._decided(plan, none), dict(sets, log_score='score@'), ranked=true) }}
select
    {{ sqlbayes._result_columns(plan, dict({
        'class_label': 'results.class_label',
        'probability': 'results.probability',
        'log_score': sqlbayes._null_if_infinite('results.log_score'),
        'class_rank': 'cast(results.class_rank as integer)',
    }, **({'in_set': 'results.in_set'} if sets else {}))) }}
from sqlbayes_posteriors as results
{{ plan.rejoin }}
{{ 'where results.class_rank <= ' ~ sqlbayes._whole('top', top, 1) if top is not none }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{#
    The `steps` of `_decided`, and CTEs ending in sqlbayes_posteriors, a row per source row and class: the scope,
    class_index, class_label, prior, is_usual (it has the highest), probability, `columns` ({name: template}) and, if
    `ranked`, class_rank. Join it, as `results`, with `plan.rejoin` to have the carried columns.
#}
{% macro _posteriors(plan, steps, columns, ranked=false) %}
{% set columns = dict(columns, probability='odds@ / total') %}
{{ steps.ctes }}
{% if ranked %}
    {% set carried = plan.carried | list + (sqlbayes._each_class(plan, 'standing@') if plan.wide else []) %}
{{ sqlbayes._step('rounded', steps.last, sqlbayes._each_class(plan, sqlbayes._rounded('gap@') ~ ' as standing@')) }}
{{ sqlbayes._class_rows(
    dict(plan, carried=carried), 'sqlbayes_class_rows', 'sqlbayes_rounded', dict(columns, standing='standing@'),
) }}
{% else %}
{{ sqlbayes._class_rows(plan, 'sqlbayes_class_rows', 'sqlbayes_' ~ steps.last, columns) }}
{% endif %}
sqlbayes_posteriors as (
    select {{ sqlbayes._broadcast(['classes']) }}
        class_rows.*, classes.class_label, classes.prior, classes.is_usual
    {% if ranked %}
    from (
        select unranked.*, {{ sqlbayes._class_rank(plan) }} as class_rank
        from sqlbayes_class_rows as unranked
    ) as class_rows
    {% else %}
    from sqlbayes_class_rows as class_rows
    {% endif %}
    inner join (
        select ranked.*, row_number() over (
            {{ sqlbayes._partition_by(plan.model.scope) }} order by {{ sqlbayes._rounded('-prior') }}, class_index
        ) = 1 as is_usual
        from sqlbayes_classes as ranked
    ) as classes {{ sqlbayes._on('classes', 'class_rows', plan.model.scope + ['class_index']) }}
),
{% endmacro %}


{# A class's rank, from 1. Wide, it is a count of the classes ahead, so no sort is needed. #}
{% macro _class_rank(plan) -%}
    {%- if plan.wide -%}
        {%- set is_ahead = 'standing@ < standing or (standing@ = standing and # < class_index)' -%}
        1 + {{ sqlbayes._each_class(plan, 'case when ' ~ is_ahead ~ ' then 1 else 0 end') | join('\n            + ') }}
    {%- else -%}
        row_number() over (partition by row_key order by standing, class_index)
    {%- endif -%}
{%- endmacro %}
