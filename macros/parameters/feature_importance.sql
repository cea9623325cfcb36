{# Returns a row per feature: feature, importance (mutual information with the label, in nats) and weight. #}
{% macro feature_importance(model) %}
    {% set model = sqlbayes._begin('feature_importance', model, kwargs, []) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}

    {% set query %}{% call sqlbayes._query('feature_importance') %}
{{ sqlbayes._open_model(model) }}
{% for group in model.groups %}
{{ group.likelihood.parameters(model, group) }}
{{ group.likelihood.information(model, group) }}
{% endfor %}
sqlbayes_information as (
    {{ sqlbayes._each('select * from #_information', model.groups | map(attribute='cte')) | join('\n    union all\n    ') }}
),

sqlbayes_features as (
    {{ sqlbayes._unpivot(
        '(select distinct segment from sqlbayes_classes) as trained', ['segment'],
        {'feature': model.features | map(attribute='literal') | list},
    ) }}
),

select
    {{ sqlbayes._report_columns(model, 'segments', {
        'feature': 'features.feature',
        'importance': 'case when information.importance > 0 then information.importance else 0 end',
        'weight': 'weights.weight' if model.tuned else sqlbayes._cast(1, 'double'),
    }) }}
from sqlbayes_features as features
left join sqlbayes_information as information {{ sqlbayes._on('information', 'features', ['segment', 'feature']) }}
{{ 'left join sqlbayes_weights as weights on weights.feature = features.feature' if model.tuned }}
{{ sqlbayes._own_segments(model, 'features') }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
