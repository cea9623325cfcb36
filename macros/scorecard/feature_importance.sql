{# Returns a row per feature: feature, importance (mutual information with the label, in nats) and weight. #}
{% macro feature_importance(model) %}
    {% set model = sqlbayes._begin('feature_importance', model, kwargs, []) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}

    {% set query %}{% call sqlbayes._query('feature_importance') %}
{{ sqlbayes._open_model(model) }}
{% for group in model.groups %}
{{ group.points(dict(model, is_shown=true), group) }}
{{ (group.information or sqlbayes._count_information)(model, group) }}
{% endfor %}
sqlbayes_information as (
    {{ sqlbayes._each('select * from #_information', model.groups | map(attribute='cte')) | join('\n    union all\n    ') }}
),

sqlbayes_features as (
    {{ sqlbayes._unpivot(
        '(select distinct ' ~ (model.scope or ['1 as one']) | join ~ ' from sqlbayes_classes) as trained', model.scope,
        {'feature': model.features | map(attribute='literal') | list},
    ) }}
),

select
    {{ sqlbayes._report_columns(model, 'segments', {
        'feature': 'features.feature',
        'importance': 'case when information.importance > 0 then information.importance else 0 end',
        'weight': 'weights.value' if model.tuned else sqlbayes._cast(1, 'double'),
    }) }}
from sqlbayes_features as features
left join sqlbayes_information as information {{ sqlbayes._on('information', 'features', model.scope + ['feature']) }}
{{ "left join sqlbayes_model as weights on weights.kind = 'weight' and weights.feature = features.feature" if model.tuned }}
{{ sqlbayes._own_segments(model, 'features') }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
