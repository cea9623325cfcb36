{#
    Returns a row per feature (and segment): psi, missing_share, unseen_share and training_missing_share.

    The source is summarised as training would, as one class, and compared with the model's statistics. psi adds the
    population stability index of missing against present cells to that of the present values. A feature stored as
    moments is compared as two normal distributions.
#}
{% macro drift(model, source, weighted=true) %}
    {% set model = sqlbayes._begin('drift', model, kwargs, ['weighted']) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set query %}{% call sqlbayes._query('drift') %}
{{ sqlbayes._drift_tables(model, sqlbayes._drift_training(model, sqlbayes._source(source), weighted)) }}
select
    {{ sqlbayes._report_columns(model, 'drifted', sqlbayes._drift_columns()) }}
from sqlbayes_drift as drifted
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# The result's columns, as expressions on sqlbayes_drift. #}
{% macro _drift_columns() %}
    {% set psi -%}
        value_psi
        + {{ sqlbayes._psi_term('old_missing', 'new_missing') }}
        + {{ sqlbayes._psi_term('(1 - old_missing)', '(1 - new_missing)') }}
    {%- endset %}
    {% do return({
        'feature': 'feature',
        'psi': psi,
        'missing_share': 'new_missing',
        'unseen_share': 'unseen_share',
        'training_missing_share': 'old_missing',
    }) %}
{% endmacro %}


{# The training that summarises the source: with the model's features and edges, and without its label. #}
{% macro _drift_training(model, source, weighted) %}
    {# Unlabelled rows seldom have weights, so a column that cannot be seen is not assumed. #}
    {% set sample_weight = sqlbayes._usable_weight(model, source, weighted) if source.columns else none %}
    {% set features = [] %}
    {% for feature in model.settings.features %}
        {% do features.append(dict(feature, missing=false)) %}
    {% endfor %}
    {% set settings = dict(model.settings, features=features, label=none, batch=none, sample_weight=sample_weight) %}
    {% do return(sqlbayes._training(settings, source, frozen='sqlbayes_model', like=model)) %}
{% endmacro %}
