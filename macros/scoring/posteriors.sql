{# Returns a row per source row and class: the `keep` columns, class_label, probability, log_score and class_rank, and in_set if the model has a cut-off for it. #}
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
    }, **sqlbayes._references(sets, 'results.@'))) }}
from sqlbayes_posteriors as results
{{ plan.rejoin }}
{{ 'where results.class_rank <= ' ~ sqlbayes._whole('top', top, 1) if top is not none }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{#
    The `steps` of `_decided`, and CTEs ending in sqlbayes_posteriors, a row per source row and class: the scope, class_index, class_label, prior, is_usual (it has the highest),
    probability, `columns` ({name: template}) and, if `ranked`, class_rank. Join it, as `results`, with `plan.rejoin` to
    have the carried columns.
#}
{% macro _posteriors(plan, steps, columns, ranked=false) %}
{% set standings = sqlbayes._each_class(plan, 'standing@') if ranked and plan.wide else [] %}
{{ steps.ctes }}
{{ sqlbayes._step('rounded', steps.last, sqlbayes._each_class(plan, sqlbayes._rounded('gap@') ~ ' as standing@')) if ranked }}
{{ sqlbayes._class_rows(
    dict(plan, carried=plan.carried | list + standings), 'sqlbayes_class_rows', 'sqlbayes_rounded' if ranked else 'sqlbayes_' ~ steps.last,
    dict(columns, probability='odds@ / total', **({'standing': 'standing@'} if ranked else {})),
) }}
sqlbayes_posteriors as (
    select {{ sqlbayes._broadcast(['classes']) }}
        class_rows.*, classes.class_label, classes.prior, classes.is_usual
    from {{ '(select unranked.*, ' ~ sqlbayes._class_rank(plan) ~ ' as class_rank from sqlbayes_class_rows as unranked)' if ranked else 'sqlbayes_class_rows' }} as class_rows
    inner join (
        select ranked.*, row_number() over ({{ sqlbayes._partition_by(plan.model.scope) }} order by {{ sqlbayes._rounded('-prior') }}, class_index) = 1 as is_usual
        from sqlbayes_classes as ranked
    ) as classes {{ sqlbayes._on('classes', 'class_rows', plan.model.scope + ['class_index']) }}
),
{% endmacro %}
