{# A snapshot is a model without batches: its statistics merged as they are read, with what was learned from them. #}

{# The settings of a snapshot, with some `changes`. It remembers the column by which its counts have faded. #}
{% macro _snapshot_settings(model, changes) %}
    {% set settings = dict(model.settings, batch=none, **changes) %}
    {% do settings.update({'faded_by': model.batch} if model.half_life and model.batch else {}) %}
    {% do return(settings) %}
{% endmacro %}


{#
    CTEs ending in sqlbayes_snapshot, after `_open_model`: the merged statistics, the edges, these `settings` and
    further `parts` (see `_stacked`). Features that the settings lack are left out. A registry keeps `notes`
    ({column: SQL}) in the settings row.
#}
{% macro _snapshot_rows(model, settings, parts, notes={}) %}
{% set written = sqlbayes._settings_part(settings) %}
{% set segments = model.segments | map(attribute='sql') | list %}
{% set typed = ['class_label'] + segments %}
{% set keys = model.scope + ['kind', 'feature', 'category', 'class_index'] %}
{% set kept = model.features | selectattr('name', 'in', settings.features | map(attribute='name') | list) | list %}
{% set is_kept = sqlbayes._is_one_of(kept) if kept | length < model.features | length else none %}
{% set edges = sqlbayes._stored_edges('sqlbayes_model') ~ (' where ' ~ is_kept if is_kept else '') %}
{% set own = [
    {
        'from': 'sqlbayes_merged' if model.batch else 'sqlbayes_statistics',
        'columns': typed + ['kind', 'feature', 'category', 'n', 'mean', 'm2', 'minimum', 'maximum'],
    },
    {'kind': 'edge', 'from': edges, 'columns': ['feature', 'value']},
    dict(written, **{'from': 'sqlbayes_check', 'fixed': dict(written.fixed, **notes)}),
] %}
sqlbayes_statistics as (
    select
        {{ sqlbayes._row(model.scope + typed) }}, class_index, kind, feature,
        {{ sqlbayes._exact('category') }} as category,
        n, mean, m2, minimum, maximum
    from sqlbayes_model
    where n is not null{{ " and segment <> 'all'" if model.scope }}
        {{ 'and (feature is null or ' ~ is_kept ~ ')' if is_kept }}
),
{{ sqlbayes._merged('sqlbayes_merged', 'sqlbayes_statistics', keys, carried=typed) if model.batch }}
sqlbayes_snapshot as (
    {{ sqlbayes._stacked(own + parts, segments, has_batch=false, version=2) }}
),
{% endmacro %}


{# The part that keeps what the learners stored in a model, but for rows of the kinds that are `replaced`. #}
{% macro _learned_part(model, replaced=[]) %}
    {% set kinds = sqlbayes._each("'#'", ['settings', 'edge'] + replaced) | join(', ') %}
    {% do return({
        'from': 'sqlbayes_model where n is null and kind not in (' ~ kinds ~ ')',
        'columns': ['kind', 'feature', 'class_label', 'value'] + model.segments | map(attribute='sql') | list,
        'fixed': {'category': sqlbayes._exact('category')},
    }) %}
{% endmacro %}
