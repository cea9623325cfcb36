{#
    The query of a snapshot: the model's statistics merged over its batches, and what was `learned`. Without that it is a
    placeholder. `learned` has its `ctes`, a `model` whose scorecard gives the points, further `parts` (see `_stacked`)
    and further `settings`.
#}
{% macro _snapshot(name, model, learned) %}
    {% set segments = model.segments | map(attribute='sql') | list %}
    {% set typed = ['class_label'] + segments %}
    {% set settings = dict(model.settings, tuned=true, points=true, batch=none, placeholder=learned is none, **(learned.settings if learned else {})) %}
    {% set parts = [
        {'from': 'sqlbayes_merged', 'columns': typed + ['kind', 'feature', 'category', 'n', 'mean', 'm2', 'minimum', 'maximum']},
        {'kind': 'edge', 'from': sqlbayes._stored_edges('sqlbayes_model'), 'columns': ['feature', 'value']},
        dict(sqlbayes._settings_part(settings), **{'from': 'sqlbayes_check'}),
    ] + (learned.parts + [{'from': 'sqlbayes_stored_points', 'columns': typed + ['kind', 'feature', 'category', 'value']}] if learned else []) %}

    {% set query %}{% call sqlbayes._query(name) %}
{{ sqlbayes._open_model(model) }}
sqlbayes_statistics as (
    select
        {{ sqlbayes._row(model.scope + typed + ['class_index', 'kind', 'feature', sqlbayes._exact('category') ~ ' as category']) }},
        n, mean, m2, minimum, maximum
    from sqlbayes_model
    where n is not null{{ " and segment <> 'all'" if model.scope }}
),
{{ sqlbayes._merged('sqlbayes_merged', 'sqlbayes_statistics', model.scope + ['kind', 'feature', 'category', 'class_index'], carried=typed) }}
{% if learned %}
{{ learned.ctes }}
{{ sqlbayes._points_to_store(learned.model) }}
{% endif %}
sqlbayes_snapshot as (
    {{ sqlbayes._stacked(parts, segments, has_batch=false, version=2) }}
),

{{ sqlbayes._model_rows('sqlbayes_snapshot', segments) }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
