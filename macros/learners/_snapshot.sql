{#
    The query of the learner `name`. `learned` has its `ctes`, a `model` whose scorecard gives the points,
    further `parts` and further `settings`. Without that it is a placeholder.
#}
{% macro _snapshot(name, model, learned) %}
    {% set segments = model.segments | map(attribute='sql') | list %}
    {% set changes = dict(learned.settings if learned else {}, tuned=true, points=true, placeholder=learned is none) %}
    {% set point_columns = segments + ['class_label', 'kind', 'feature', 'category', 'value'] %}
    {% set parts = learned.parts + [{'from': 'sqlbayes_stored_points', 'columns': point_columns}] if learned else [] %}

    {% set query %}{% call sqlbayes._query(name) %}
{{ sqlbayes._open_model(model) }}
{% if learned %}
{{ learned.ctes }}
{{ sqlbayes._points_to_store(learned.model) }}
{% endif %}
{{ sqlbayes._snapshot_rows(model, sqlbayes._snapshot_settings(model, changes), parts) }}
{{ sqlbayes._model_rows('sqlbayes_snapshot', segments) }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
