{#
    Fails, with the rows of `drift` at fault, if `metric` is above `value` for any of `features` (by default, all) and
    sampling noise cannot explain that. With no rows to measure it fails too, with a row of NULLs. A * in
    a feature's name stands for any text.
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
    {% set watched = sqlbayes._watched_features(model, names) %}
    {% if names and not watched %}
        {% do log('sqlbayes: no feature of ' ~ model.name ~ ' matches ' ~ names | join(' or ') ~ '.', info=true) %}
        {% do return('select 1 as one from (select 1 as one) as once where false') %}
    {% endif %}

    {% set training = sqlbayes._drift_training(model, sqlbayes._source(source), true) %}
    {% set columns = sqlbayes._drift_columns() %}
    {% set query %}{% call sqlbayes._query('max_drift') %}
{{ sqlbayes._drift_tables(model, training) }}
{{ sqlbayes._drift_significance(model, training, watched) }}
select
    {{ sqlbayes._report_columns(model, 'drifted', columns) }}
from (select 1 as one) as once
left join sqlbayes_significance as drifted on true
{% if flags.EMPTY %}
where false
{% elif metric == 'psi' %}
where feature is null or ({{ columns.psi }} - noise_psi > {{ limit }} and is_significant)
{% else %}
    {% set share = 'new_missing' if metric == 'missing_share' else 'unseen_share' %}
    {% set usual_share = 'old_missing' if metric == 'missing_share' else 'usual_unseen' %}
{# Chance can carry a share past the limit only if training had some of it, and kept within the limit. #}
where feature is null
    or ({{ share }} > {{ limit }} and (is_significant or {{ usual_share }} not between 1e-9 and {{ limit }}))
{% endif %}
    {% endcall %}{% endset %}
    {% set rows = sqlbayes._best_seen(source, 'max_drift') %}
    {% set subject = rows.name ~ ' has drifted from the rows that trained ' ~ model.name %}
    {% do return(sqlbayes._alarm(subject, query, rows)) %}
{% endmacro %}


{# The model's features that have one of the `names`. A pattern may match none, since `max_features` may drop them. #}
{% macro _watched_features(model, names) %}
    {% set known, watched = model.features | map(attribute='name') | list, [] %}
    {% for name in names %}
        {% if '*' in name and name not in known %}
            {% set pattern = '(?is)' ~ modules.re.escape(name).replace('\\*', '.*') %}
            {% for own in known if modules.re.fullmatch(pattern, own) %}
                {% do watched.append(own) %}
            {% endfor %}
        {% else %}
            {% do watched.append(sqlbayes._named_feature(model.features, 'features', name).name) %}
        {% endif %}
    {% endfor %}
    {% do return(watched) %}
{% endmacro %}
