{#
    Returns a model table: raw statistics that add up, with the settings and a format version.
    docs/model-table.md describes its rows.
#}
{% macro fit(
    source, label,
    categorical=[], gaussian=[], binned=[], text=[], counts=[], poisson=[],
    alpha=1.0, priors=none, unseen='skip', variance='population', var_smoothing=1e-9,
    bins=none, bin_edges={}, text_options={}, sample_weight=none, group_by=[], batch=none,
    kernel=[], dates=[], tags=[], missing=none, auto=false, exclude=[], half_life=none, key=none, time=none
) %}
    {% if not execute %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set arguments = {
        'categorical': categorical, 'gaussian': gaussian, 'binned': binned, 'text': text, 'counts': counts,
        'poisson': poisson, 'alpha': alpha, 'priors': priors, 'unseen': unseen, 'variance': variance,
        'var_smoothing': var_smoothing, 'bins': bins, 'bin_edges': bin_edges, 'text_options': text_options,
        'sample_weight': sample_weight, 'group_by': group_by, 'batch': batch, 'kernel': kernel, 'dates': dates,
        'tags': tags, 'missing': missing, 'auto': sqlbayes._flag('auto', auto), 'exclude': exclude,
        'half_life': half_life, 'key': key, 'time': time,
    } %}
    {# Any further kind in the registry is an argument too. #}
    {% do sqlbayes._refuse_unknown('fit', kwargs, (arguments | list + sqlbayes._kinds() | list) | unique | list) %}
    {% set stored = sqlbayes._continued_model(batch) %}
    {% set choice = sqlbayes._auto(source, sqlbayes._name('label', label), dict(arguments, **kwargs), stored) %}
    {% if choice is none %}
        {% do return(sqlbayes._unbuilt('auto needs dbt run or dbt build')) %}
    {% endif %}
    {% set source = choice.source %}
    {% set settings = sqlbayes._settings(label, choice.arguments, source, stored) %}
    {% do sqlbayes._refuse_repeats(source, settings) %}

    {% do sqlbayes._advise_planner() %}
    {% set history = sqlbayes._history(settings, stored) %}
    {% set batch_type = sqlbayes._fading_batch_type(settings, source, history) %}
    {# Refuses a batch that cannot age. #}
    {% do sqlbayes._batch_time('batch', batch_type, batch) if batch_type %}
    {% set settings = dict(settings, placeholder=true) if flags.EMPTY and not history else settings %}
    {% set source = sqlbayes._steadied(source, settings) %}
    {% set frozen = history.table if history else none %}
    {% set training = sqlbayes._training(settings, source, frozen=frozen, like=stored or {}) %}
    {% set query %}{% call sqlbayes._query('fit') %}
{{ source.ctes }}
{{ sqlbayes._examples(training) }}
{{ sqlbayes._training_problems(training, history) }}
{{ sqlbayes._trained(training, sqlbayes._settings_part(settings, stored)) }}
{{ sqlbayes._model_rows('sqlbayes_trained', training.segment_columns, training.texts) }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
