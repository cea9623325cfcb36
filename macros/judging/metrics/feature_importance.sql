{#
    Returns a row per feature: feature, importance and weight. Importance is the mutual information with the label in
    nats, or in a boosted model how far the feature's points move a score. With labelled rows it adds their impact.
#}
{% macro feature_importance(model, source=none, weighted=true) %}
    {% set model = sqlbayes._begin('feature_importance', model, kwargs, ['source', 'weighted']) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set has_weights = model.tuned and not model.boosted %}
    {% set names = (model.features + (model.pairs or [])) | map(attribute='literal') | list %}
    {% set segments -%}
        (select distinct {{ model.scope | join or '1 as one' }} from sqlbayes_classes) as trained
    {%- endset %}
    {% set information_keys = ([] if model.boosted else model.scope) + ['feature'] %}
    {% set columns = {
        'feature': 'features.feature',
        'importance': 'case when information.importance > 0 then information.importance else 0 end',
        'weight': 'weights.value' if has_weights else sqlbayes._cast(1, 'double'),
    } %}
    {% do columns.update({} if source is none else {'impact': 'impacts.impact'}) %}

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
    {% for group in model.groups %}
    select * from {{ group.cte }}_information
    {{ 'union all' if not loop.last }}
    {% endfor %}
),
{% endif %}

sqlbayes_features as (
    {{ sqlbayes._unpivot(segments, model.scope, {'feature': names}) }}
),

select
    {{ sqlbayes._report_columns(model, 'segments', columns) }}
from sqlbayes_features as features
left join sqlbayes_information as information {{ sqlbayes._on('information', 'features', information_keys) }}
{% if has_weights %}
left join sqlbayes_model as weights on weights.kind = 'weight' and weights.feature = features.feature
{% endif %}
{% if source is not none %}
left join sqlbayes_impacts as impacts {{ sqlbayes._on('impacts', 'features', model.scope + ['feature']) }}
{% endif %}
{{ sqlbayes._own_segments(model, 'features') }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
