{#
    Returns a row per source row and feature (per token for text), and one for the prior: the `keep` columns,
    predicted_class, versus_class, feature, feature_value, contribution, weight and contribution_rank.
    A row's contributions sum to ln(P(predicted_class) / P(versus_class)).
#}
{% macro explain(model, source, keep=none, top=none) %}
    {% set model = sqlbayes._begin('explain', model, kwargs, ['keep', 'top']) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set plan = sqlbayes._plan(model, sqlbayes._source(source), keep, shape='narrow', explained=true) %}
    {% set impossible = sqlbayes._bounds().impossible %}
    {% set weight = 'coalesce(weights.value, 1)' if model.tuned else sqlbayes._cast(1, 'double') %}
    {# Tables often have a column of this name, and keeping it should not be an error. #}
    {% set weight_name = 'feature_weight' if 'weight' in plan.kept_names | map('lower') else 'weight' %}

    {% set query %}{% call sqlbayes._query('explain') %}
{{ sqlbayes._posteriors(plan, {'best': 'best'}, ranked=true) }}
sqlbayes_rivals as (
    select
        row_key, max(best) as best,
        max(case when class_rank = 1 then class_index end) as winner,
        max(case when class_rank = 2 then class_index end) as runner_up
    from sqlbayes_posteriors
    where class_rank <= 2
    group by row_key
),

sqlbayes_sides as (
    select
        rivals.row_key, rivals.best, rivals.winner, rivals.runner_up, terms.feature, terms.feature_value,
        sum(case when terms.class_index = rivals.winner then coalesce(terms.term, 0) end) as in_favour,
        sum(case when terms.class_index = rivals.runner_up then coalesce(terms.term, 0) end) as opposed
    from sqlbayes_terms as terms
    inner join sqlbayes_rivals as rivals on rivals.row_key = terms.row_key
    where terms.class_index in (rivals.winner, rivals.runner_up)
    group by 1, 2, 3, 4, 5, 6
),

-- When every class is impossible the priors decide alone.
sqlbayes_contributions as (
    select
        sides.*,
        case
            when opposed is null or least(in_favour, opposed) < {{ impossible }} then null
            when best < {{ impossible }} and feature is not null then 0
            else in_favour - opposed
        end as contribution
    from sqlbayes_sides as sides
),

sqlbayes_ranked as (
    select
        contributions.*,
        row_number() over (
            partition by row_key
            order by
                {{ sqlbayes._rounded('coalesce(least(abs(contribution), 1e290), 1e290)') }} desc,
                {{ sqlbayes._byte_order("coalesce(feature, '')") }}, {{ sqlbayes._byte_order("coalesce(feature_value, '')") }}
        ) as contribution_rank
    from sqlbayes_contributions as contributions
),

select
    {{ sqlbayes._result_columns(plan, {
        'predicted_class': 'winners.class_label',
        'versus_class': 'runners_up.class_label',
        'feature': "coalesce(results.feature, '(prior)')",
        'feature_value': sqlbayes._uncollated('results.feature_value'),
        'contribution': 'results.contribution',
        weight_name: weight,
        'contribution_rank': 'cast(results.contribution_rank as integer)',
    }) }}
from sqlbayes_ranked as results
{% for alias, column in [('winners', 'winner'), ('runners_up', 'runner_up')] %}
left join sqlbayes_classes as {{ alias }} on {{ alias }}.class_index = results.{{ column }}{{ ' and ' ~ alias ~ ".segment = 'all'" if model.scope }}
{% endfor %}
{{ "left join sqlbayes_model as weights on weights.kind = 'weight' and weights.feature = results.feature" if model.tuned }}
{{ plan.rejoin }}
{{ 'where results.contribution_rank <= ' ~ sqlbayes._whole('top', top, 1) if top is not none }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
