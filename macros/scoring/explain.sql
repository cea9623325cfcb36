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
    {% set weight = 'coalesce(weights.weight, 1)' if model.tuned else sqlbayes._cast(1, 'double') %}
    {# Tables often have a column of this name, and keeping it should not be an error. #}
    {% set weight_name = 'feature_weight' if 'weight' in plan.kept_names | map('lower') else 'weight' %}

    {% set query %}{% call sqlbayes._query('explain') %}
{{ sqlbayes._parameters_and_rows(plan) }}
{{ sqlbayes._narrow_scores(plan) }}
sqlbayes_rivals as (
    select
        row_key, segment, max(best) as best,
        max(case when class_rank = 1 then class_index end) as winner,
        max(case when class_rank = 2 then class_index end) as runner_up
    from sqlbayes_class_rows
    where class_rank <= 2
    group by row_key, segment
),

sqlbayes_parts as (
    select row_key, feature, feature_value, class_index, own_term as term from sqlbayes_terms where own_term is not null
    {% for group in plan.groups if group.likelihood.tokens %}
    union all
    select tokens.row_key, tokens.feature, tokens.category, tokens.class_index, {{ weight }} * tokens.log_p
    from {{ group.cte }}_token_terms as tokens
    {{ 'left join sqlbayes_weights as weights on weights.feature = tokens.feature' if model.tuned }}
    {% endfor %}
    union all
    select scored.row_key, null, null, classes.class_index, classes.log_prior
    from {{ plan.unique }} as scored
    inner join sqlbayes_classes as classes on classes.segment = scored.segment
),

sqlbayes_sides as (
    select
        rivals.row_key, rivals.segment, rivals.best, rivals.winner, rivals.runner_up, parts.feature, parts.feature_value,
        sum(case when parts.class_index = rivals.winner then parts.term end) as in_favour,
        sum(case when parts.class_index = rivals.runner_up then parts.term end) as opposed
    from sqlbayes_parts as parts
    inner join sqlbayes_rivals as rivals on rivals.row_key = parts.row_key
    where parts.class_index in (rivals.winner, rivals.runner_up)
    group by 1, 2, 3, 4, 5, 6, 7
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
        'feature_value': 'results.feature_value',
        'contribution': 'results.contribution',
        weight_name: weight,
        'contribution_rank': 'cast(results.contribution_rank as integer)',
    }) }}
from sqlbayes_ranked as results
left join sqlbayes_classes as winners on winners.segment = results.segment and winners.class_index = results.winner
left join sqlbayes_classes as runners_up on runners_up.segment = results.segment and runners_up.class_index = results.runner_up
{{ 'left join sqlbayes_weights as weights on weights.feature = results.feature' if model.tuned }}
{{ plan.rejoin }}
{{ 'where results.contribution_rank <= ' ~ sqlbayes._whole('top', top, 1) if top is not none }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
