{#
    Returns a row per feature: feature, importance and weight. Importance is the mutual information with the label in
    nats, or in a boosted model how far the feature's points move a score. With labelled rows it adds their impact.
#}
{% macro feature_importance(model, source=none, weighted=true) %}
    {% set model = sqlbayes._begin('feature_importance', model, kwargs, ['source', 'weighted']) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}

    {% set query %}{% call sqlbayes._query('feature_importance') %}
{{ sqlbayes._open_model(model) }}
{% if source is not none %}
sqlbayes_impacts as (
{{ sqlbayes._hide_newlines(sqlbayes._impacts(model, sqlbayes._source(source), weighted)) }}
),
{% endif %}
{% if model.boosted %}
sqlbayes_information as (
    select feature, value as importance from sqlbayes_model where kind = 'importance'
),
{% else %}
{% for group in model.groups %}
{{ group.points(dict(model, is_shown=true), group) }}
{{ (group.information or sqlbayes._count_information)(model, group) }}
{% endfor %}
sqlbayes_information as (
    {{ sqlbayes._each('select * from #_information', model.groups | map(attribute='cte')) | join('\n    union all\n    ') }}
),
{% endif %}

sqlbayes_features as (
    {{ sqlbayes._unpivot(
        '(select distinct ' ~ (model.scope or ['1 as one']) | join ~ ' from sqlbayes_classes) as trained', model.scope,
        {'feature': (model.features + (model.pairs or [])) | map(attribute='literal') | list},
    ) }}
),

select
    {{ sqlbayes._report_columns(model, 'segments', dict({
        'feature': 'features.feature',
        'importance': 'case when information.importance > 0 then information.importance else 0 end',
        'weight': 'weights.value' if model.tuned and not model.boosted else sqlbayes._cast(1, 'double'),
    }, **({} if source is none else {'impact': 'impacts.impact'}))) }}
from sqlbayes_features as features
left join sqlbayes_information as information {{ sqlbayes._on('information', 'features', ([] if model.boosted else model.scope) + ['feature']) }}
{{ "left join sqlbayes_model as weights on weights.kind = 'weight' and weights.feature = features.feature" if model.tuned and not model.boosted }}
{{ 'left join sqlbayes_impacts as impacts ' ~ sqlbayes._on('impacts', 'features', model.scope + ['feature']) if source is not none }}
{{ sqlbayes._own_segments(model, 'features') }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
