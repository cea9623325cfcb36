{#
    Fails, with the rows of `drift` at fault, if `metric` is above `value` for any of `features` (by default, all) and
    sampling noise cannot explain that. With no rows to measure it fails too, with a row of NULLs.
#}
{% test max_drift(model, source, value=0.25, metric='psi', features=none, version=none) %}
{{ sqlbayes._drift_bound(model, source, value, metric, features, version) }}
{% endtest %}


{% macro _drift_bound(relation, source, value, metric, features, version) %}
    {% if not execute %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set metric = sqlbayes._choice('metric', metric, ['psi', 'missing_share', 'unseen_share']) %}
    {% set limit = sqlbayes._number(sqlbayes._real('value', value, 0)) %}
    {% set names = sqlbayes._names('features', features) %}
    {% set model = sqlbayes._begin('max_drift', relation, {'version': version}, []) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set known = model.features | map(attribute='name') | list %}
    {% for name in names if name not in known %}
        {% do sqlbayes._error("features names '" ~ name ~ "', which the model does not use." ~ sqlbayes._suggestion(name, known)) %}
    {% endfor %}

    {% set training = sqlbayes._drift_training(model, sqlbayes._source(source), true) %}
    {% set columns = sqlbayes._drift_columns() %}
    {# Chance can carry a share past the limit only if training had some of it, and kept within the limit. #}
    {% set broken = {
        'psi': columns.psi ~ ' - noise_psi > ' ~ limit ~ ' and is_real',
        'missing_share': 'new_missing > ' ~ limit ~ ' and (is_real or old_missing not between 1e-9 and ' ~ limit ~ ')',
        'unseen_share': 'unseen_share > ' ~ limit ~ ' and (is_real or usual_unseen not between 1e-9 and ' ~ limit ~ ')',
    }[metric] %}
    {% set query %}{% call sqlbayes._query('max_drift') %}
{{ sqlbayes._drift_tables(model, training) }}
{{ sqlbayes._drift_evidence(model, training, names) }}
select
    {{ sqlbayes._report_columns(model, 'drifted', columns) }}
from (select 1 as one) as once
left join sqlbayes_evidence as drifted on true
where {{ 'false' if flags.EMPTY else 'feature is null or (' ~ broken ~ ')' }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
