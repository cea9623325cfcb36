{#
    Returns a model table: a snapshot of `model` without batches, with a weight per feature, an offset per class
    and, for text, its own alpha, and with the points that result. They minimise the log loss of out-of-fold scores on `source`, the training data.
#}
{% macro tune(model, source, folds=10, sample=100000, key=none) %}
    {% set model = sqlbayes._begin('tune', model, kwargs, ['folds', 'sample', 'key']) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% elif not model.alpha %}
        {% do sqlbayes._error('tune cannot weigh the infinite scores of a model with alpha=0. Fit ' ~ model.name ~ ' with a positive alpha.') %}
    {% elif source.is_cte or (source is string and modules.re.fullmatch('\\w+', source)) %}
        {% do sqlbayes._error(
            "tune runs queries of its own, which cannot see a CTE or an ephemeral model. Make its source a view or a table."
        ) %}
    {% endif %}
    {% set folds = sqlbayes._whole('folds', folds, 2, 100) %}
    {% set sample = sqlbayes._whole('sample', sample, 100) %}
    {% if not sqlbayes._is_running() %}
        {% do return(sqlbayes._unbuilt('tune needs dbt run or dbt build')) %}
    {% endif %}

    {% set untuned = dict(model, priors=none, stores_points=false, is_weighted=false, text_alpha=none) %}
    {% set source, key_columns = sqlbayes._source(source), [] %}
    {% for name in sqlbayes._names('key', key) %}
        {% do key_columns.append(sqlbayes._column(source, name, 'key')) %}
    {% endfor %}
    {% set fitted = none if flags.EMPTY else sqlbayes._tuning(untuned, source, folds, sample, key_columns) %}
    {% do return(sqlbayes._snapshot(untuned, model.settings, fitted)) %}
{% endmacro %}


{# The model's statistics merged over its batches, and what `_tuning` has `fitted`. Without that it is a placeholder. #}
{% macro _snapshot(model, settings, fitted) %}
    {% set segments = model.segments | map(attribute='sql') | list %}
    {% set typed, literals = ['class_label'] + segments, model.features | map(attribute='literal') | list %}
    {% set parts = [
        {'from': 'sqlbayes_merged', 'columns': typed + ['kind', 'feature', 'category', 'n', 'mean', 'm2', 'minimum', 'maximum']},
        {'kind': 'edge', 'from': sqlbayes._stored_edges('sqlbayes_model'), 'columns': ['feature', 'value']},
        dict(sqlbayes._settings_part(dict(settings, tuned=true, points=true, batch=none, placeholder=fitted is none)), **{'from': 'sqlbayes_check'}),
    ] %}

    {% set query %}{% call sqlbayes._query('tune') %}
{{ sqlbayes._open_model(model) }}
sqlbayes_statistics as (
    select
        {{ sqlbayes._row(model.scope + typed + ['class_index', 'kind', 'feature', sqlbayes._exact('category') ~ ' as category']) }},
        n, mean, m2, minimum, maximum
    from sqlbayes_model
    where n is not null{{ " and segment <> 'all'" if model.scope }}
),
{{ sqlbayes._merged('sqlbayes_merged', 'sqlbayes_statistics', model.scope + ['kind', 'feature', 'category', 'class_index'], carried=typed) }}

{% if fitted %}
    {% set offset = sqlbayes._case('class_index', range(1, model.classes | length + 1), sqlbayes._doubles(fitted.offsets)) %}
sqlbayes_weights as (
    {{ sqlbayes._unpivot('(select 1 as one) as once', [], {
        'feature': literals, 'value': sqlbayes._doubles(fitted.weights), 'share': sqlbayes._doubles(fitted.shares),
    }) }}
),

sqlbayes_offsets as (
    select feature, class_index, class_label, share * {{ offset }} as value
    from sqlbayes_classes
    cross join sqlbayes_weights
    {{ "where segment = 'all'" if model.scope }}
),

{{ sqlbayes._points_to_store(dict(
    model, is_weighted=true, weights='sqlbayes_weights', offsets='sqlbayes_offsets',
    text_alpha=sqlbayes._number(fitted.alpha) if fitted.alpha else none,
)) }}
    {% do parts.extend([
        {'kind': 'weight', 'from': 'sqlbayes_weights', 'columns': ['feature', 'value']},
        {'kind': 'offset', 'from': 'sqlbayes_offsets', 'columns': ['feature', 'class_label', 'value']},
        {'from': 'sqlbayes_stored_points', 'columns': typed + ['kind', 'feature', 'category', 'value']},
    ]) %}
    {% do parts.extend([{'kind': 'alpha', 'columns': [], 'fixed': {'value': sqlbayes._doubles([fitted.alpha])[0]}}] if fitted.alpha else []) %}
{% endif %}

sqlbayes_tuned as (
    {{ sqlbayes._stacked(parts, segments, has_batch=false, version=2) }}
),

{{ sqlbayes._model_rows('sqlbayes_tuned', segments) }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
