{#
    Returns a model table: a snapshot of `model` without batches, with a weight per feature and, for text, an
    offset per class and its own alpha. They minimise the log loss of out-of-fold scores on `source`, the training data.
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

    {% set untuned = dict(model, tuned=false, priors=none) %}
    {% set source, key_columns = sqlbayes._source(source), [] %}
    {% for name in sqlbayes._names('key', key) %}
        {% do key_columns.append(sqlbayes._column(source, name, 'key')) %}
    {% endfor %}
    {% set fitted = none if flags.EMPTY else sqlbayes._tuning(untuned, source, folds, sample, key_columns) %}
    {# The format is among the settings, so that a view which was written for another one stops. #}
    {% set settings = dict(model.settings, format=2, tuned=true, batch=none, placeholder=fitted is none) %}
    {% set segments = model.segments | map(attribute='sql') | list %}
    {% set keys = ['kind', 'feature', 'category', 'class_label'] + segments %}
    {% set parts = [
        {'from': 'sqlbayes_merged', 'columns': keys + ['n', 'mean', 'm2', 'minimum', 'maximum']},
        {'from': 'sqlbayes_fixed', 'columns': ['kind', 'feature', 'value']},
        sqlbayes._settings_part(settings, 'sqlbayes_check', batched=false),
    ] %}

    {% set query %}{% call sqlbayes._query('tune') %}
sqlbayes_model as (
    select * from {{ model.table }}
),
{{ sqlbayes._structure_check(model, 'sqlbayes_model') }}
sqlbayes_keyed as (
    select
        kind, feature, {{ sqlbayes._exact('category') }} as category, {{ (['class_label'] + segments) | join(', ') }},
        {{ sqlbayes._text_of('class_label', model.label_family) }} as class_text,
        {{ sqlbayes._segment_key(model.segments) }} as segment,
        n, mean, m2, minimum, maximum
    from sqlbayes_model
),

{{ sqlbayes._merged('sqlbayes_merged', 'sqlbayes_keyed', ['kind', 'feature', 'category', 'class_text', 'segment'], 'n is not null', ['class_label'] + segments) }}
sqlbayes_fixed as (
    select distinct kind, feature, value
    from sqlbayes_model
    where value is not null and kind not in ('weight', 'offset', 'alpha')
),

{% if fitted %}
{% set index = sqlbayes._index_of_class(model, sqlbayes._text_of('class_label', model.label_family)) %}
sqlbayes_weights as (
    {{ sqlbayes._unpivot('sqlbayes_check', [], {
        'feature': model.features | map(attribute='literal') | list, 'value': sqlbayes._doubles(fitted.weights),
    }) }}
),

    {% do parts.append({'kind': 'weight', 'from': 'sqlbayes_weights', 'columns': ['feature', 'value']}) %}
    {% if fitted.shares %}
sqlbayes_offsets as (
    select
        feature, class_label,
        share * {{ sqlbayes._case(index, range(1, model.classes | length + 1), sqlbayes._doubles(fitted.offsets)) }} as value
    from (select distinct class_label, class_text from sqlbayes_keyed where kind = 'class') as classes
    cross join (
        {{ sqlbayes._unpivot('sqlbayes_check', [], {'feature': sqlbayes._literals(fitted.shares), 'share': sqlbayes._doubles(fitted.shares.values())}) }}
    ) as shares
),
        {% do parts.append({'kind': 'offset', 'from': 'sqlbayes_offsets', 'columns': ['feature', 'class_label', 'value']}) %}
    {% endif %}
{% if fitted.alpha %}
{% do parts.append({'kind': 'alpha', 'columns': [], 'fixed': {'value': sqlbayes._doubles([fitted.alpha])[0]}}) %}
{% endif %}
{% endif %}

sqlbayes_tuned as (
    {{ sqlbayes._stacked(parts, segments, has_batch=false, version=2) }}
),

select * from sqlbayes_tuned
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{#
    Runs the passes and returns {weights, offsets, shares, alpha}. They keep their rows in three scratch tables beside
    this model; a run that fails leaves them for the next one to replace.
#}
{% macro _tuning(model, source, folds, sample, key) %}
    {% set scratch = {} %}
    {% for name in ['rows', 'model', 'evidence'] %}
        {% do scratch.update({name: api.Relation.create(
            database=this.database, schema=this.schema, type='table',
            identifier=sqlbayes._fold_case((this.identifier | lower)[:30] ~ '__sqlbayes_' ~ name ~ '_' ~ local_md5(this.identifier)[:6]),
        )}) %}
    {% endfor %}

    {% set dealt = sqlbayes._dealt_rows(model, source, sqlbayes._class_sizes(model, source), folds, sample, key) %}
    {% do sqlbayes._store(scratch.rows, dealt.query) %}
    {% set rows = dict(dealt, sql=scratch.rows.render(), name=source.name) %}
    {% do sqlbayes._store(scratch.model, sqlbayes._fold_statistics(model, rows)) %}
    {% set differing = sqlbayes._differing_feature(model, scratch.model) %}
    {% if differing is not none %}
        {% do sqlbayes._drop(scratch.values()) %}
        {% do sqlbayes._refuse_other_rows(model, source, "the column '" ~ differing ~ "' has other values there") %}
    {% endif %}

    {% set features, classes = model.features | length, model.classes | length %}
    {% set has_text = model.groups | selectattr('likelihood.tunes_alpha') | list | length > 0 %}
    {% set shares = sqlbayes._offset_shares(model) %}
    {% set given = {'point': [1] * features + [0] * classes, 'alpha': model.alpha if has_text else none} %}
    {% do sqlbayes._store(scratch.evidence, sqlbayes._evidence(model, scratch.model, rows, folds, shares)) %}
    {% set given_loss = sqlbayes._held_out_loss(model, scratch.evidence, given.point) %}

    {% set search = namespace(best=none, point=[0] * (features + classes), alpha=none, stored=none) %}
    {# The loss has one dip in alpha, so walk along the grid from the middle while it falls. #}
    {% for direction in ([[0.1, 0.03, 0.01, 0.003, 0.001], [0.3, 1, 3, 10, 30]] if has_text else []) %}
        {% for alpha in (direction if search.alpha in [none, 0.1] else []) %}
            {% do sqlbayes._store(scratch.evidence, sqlbayes._evidence(dict(model, trial_alpha=alpha), scratch.model, rows, folds, shares)) %}
            {% set point = sqlbayes._newton(model, scratch.evidence, search.point, rough=true) %}
            {% set loss = sqlbayes._held_out_loss(model, scratch.evidence, point) %}
            {% set search.stored = alpha %}
            {% if search.best is not none and loss >= search.best * (1 - 1e-6) %}
                {% break %}
            {% endif %}
            {% set search.best = loss %}
            {% set search.point = point %}
            {% set search.alpha = alpha %}
        {% endfor %}
    {% endfor %}
    {% if search.stored != search.alpha %}
        {% do sqlbayes._store(scratch.evidence, sqlbayes._evidence(dict(model, trial_alpha=search.alpha), scratch.model, rows, folds, shares)) %}
    {% endif %}
    {% set tuned = {'point': sqlbayes._newton(model, scratch.evidence, search.point), 'alpha': search.alpha} %}
    {% set loss = sqlbayes._held_out_loss(model, scratch.evidence, tuned.point) %}
    {% do sqlbayes._drop(scratch.values()) %}

    {% set is_better = loss < given_loss - 1e-12 %}
    {% do log(
        'sqlbayes: the held-out log loss of ' ~ model.name ~ ' is ' ~ given_loss | round(4) ~ ', and ' ~ loss | round(4) ~ ' when tuned.'
        ~ ('' if is_better else ' It keeps its weights of 1.'), info=true,
    ) %}
    {% set chosen = tuned if is_better else given %}
    {% do return({'weights': chosen.point[:features], 'offsets': chosen.point[features:], 'shares': shares, 'alpha': chosen.alpha}) %}
{% endmacro %}


{% macro _drop(tables) %}
    {% for table in tables %}
        {% do run_query('drop table if exists ' ~ table.render()) %}
    {% endfor %}
{% endmacro %}


{% macro _store(table, query) %}
    {% do sqlbayes._drop([table]) %}
    {% do run_query('create table ' ~ table.render() ~ ' as\n' ~ query) %}
    {% if sqlbayes._engine().analyzes %}
        {% do run_query('analyze ' ~ table.render()) %}
    {% endif %}
{% endmacro %}
