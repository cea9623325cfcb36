{#
    Returns a row per fold (and segment): fold, then the columns of `evaluate`. Each fold is scored by a model with
    this one's settings, whose statistics, vocabulary and automatic edges come from the other folds. Rows go to
    folds by `fold` of the key, which is by default the model's key, or else the day of its time.
#}
{% macro cross_validate(model, source, key=none, folds=5, seed=0) %}
    {% set model = sqlbayes._begin('cross_validate', model, kwargs, ['key', 'folds', 'seed']) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% elif model.tuned or model.overrides %}
        {% do sqlbayes._error(
            'cross_validate trains each fold as fit does, so it cannot judge ' ~ model.name ~ ', which was tuned, '
            ~ 'boosted or overridden. Pass the model from fit, or evaluate this one on held-out rows.'
        ) %}
    {% endif %}
    {% set key = sqlbayes._names('key', key) or model.get('key', []) %}
    {% set is_by_day = not key and model.get('time') %}
    {% set source = sqlbayes._best_seen(source, 'cross_validate') if is_by_day else sqlbayes._source(source) %}
    {% set columns = [] %}
    {% for name in key %}
        {% do columns.append(sqlbayes._column(source, name, 'key')) %}
    {% endfor %}
    {% if is_by_day %}
        {% do columns.append({'sql': sqlbayes._day_text(source, model.time), 'family': 'text'}) %}
    {% endif %}
    {% set folds = sqlbayes._whole('folds', folds, 2, 100) %}
    {% set fold = sqlbayes._fold_of(columns, folds, seed) %}
    {% set faded = sqlbayes._faded_source(model, source) %}
    {% set training = sqlbayes._training(
        dict(model.settings, batch=none, sample_weight=faded.sample_weight), faded.source,
        folds={'count': folds, 'expression': fold}, conditions=[sqlbayes._has_known_label(model, source)], like=model,
    ) %}
    {% set folded = dict(
        model, table='sqlbayes_fold_models', folded=true, scope=['segment'], sample_weight=faded.sample_weight,
        cutoffs=none,
    ) %}
    {% set class_text = sqlbayes._text_of('class_label', model.label_family) %}
    {% set plan = sqlbayes._judging(folded, faded.source, fold=fold, log_odds=true) %}

    {% set query %}{% call sqlbayes._query('cross_validate') %}
sqlbayes_stored as (
    select stored.*, {{ sqlbayes._index_of_class(model, class_text) }} as class_index
    from {{ model.table }} as stored
),
{{ sqlbayes._structure_check(model, 'sqlbayes_stored') }}
{{ sqlbayes._examples(training) }}
{{ sqlbayes._trained(training) }}
sqlbayes_fold_models as {{ sqlbayes._materialized() }}(
    select * from sqlbayes_trained
),
{{ sqlbayes._metrics(plan) }}
cross join sqlbayes_check
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
