{#
    Returns a row per source row and feature (per token for text), and one for the prior: the `keep` columns,
    predicted_class, versus_class, feature, feature_value, contribution, weight and contribution_rank.
    A row's contributions sum to ln(P(the predicted class, or `positive_class`) / P(versus_class)).
#}
{% macro explain(model, source, keep=none, top=none, positive_class=none, prior=true) %}
    {% set model = sqlbayes._begin('explain', model, kwargs, ['keep', 'top', 'positive_class', 'prior']) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set plan = sqlbayes._plan(model, sqlbayes._source(source), keep, shape='narrow', explained=true) %}
    {% set steps = sqlbayes._decided(plan, sqlbayes._decision(model, none, none, none)) %}
    {% set steps = sqlbayes._with_rival(plan, steps, sqlbayes._positive_index(model, positive_class)) %}
    {% set weight = 'coalesce(weights.value, 1)' if model.tuned else sqlbayes._cast(1, 'double') %}
    {# Tables often have a column of this name, and keeping it should not be an error. #}
    {% set weight_name = 'feature_weight' if 'weight' in plan.kept_names | map('lower') else 'weight' %}

    {% set query %}{% call sqlbayes._query('explain') %}
{{ steps.ctes }}
{{ sqlbayes._contributions(plan, steps) }}
sqlbayes_ranked as (
    select
        contributions.*,
        row_number() over (
            partition by row_key
            order by
                {{ sqlbayes._rounded('coalesce(least(abs(contribution), 1e290), 1e290)') }} desc,
                {{ sqlbayes._byte_order("coalesce(feature, '')") }},
                {{ sqlbayes._byte_order("coalesce(feature_value, '')") }}
        ) as contribution_rank
    from sqlbayes_contributions as contributions
    {{ 'where feature is not null' if not sqlbayes._flag('prior', prior) }}
),

select
    {{ sqlbayes._result_columns(plan, {
        'predicted_class': 'choices.class_label',
        'versus_class': 'rivals.class_label',
        'feature': "coalesce(results.feature, '(prior)')",
        'feature_value': sqlbayes._uncollated('results.feature_value'),
        'contribution': 'results.contribution',
        weight_name: weight,
        'contribution_rank': 'cast(results.contribution_rank as integer)',
    }) }}
from sqlbayes_ranked as results
{% for alias, column in [('choices', 'choice'), ('rivals', 'rival')] %}
left join sqlbayes_classes as {{ alias }} on {{ alias }}.class_index = results.{{ column }}
    {% if model.scope %}and {{ alias }}.segment = 'all'{% endif %}
{% endfor %}
{% if model.tuned %}
left join sqlbayes_model as weights on weights.kind = 'weight' and weights.feature = results.feature
{% endif %}
{{ plan.rejoin }}
{{ 'where results.contribution_rank <= ' ~ sqlbayes._whole('top', top, 1) if top is not none }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
