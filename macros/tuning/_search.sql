{#
    Runs the passes and returns {weights, offsets, shares, alpha}. They keep their rows in four scratch tables beside
    this model; a run that fails leaves them for the next one to replace.
#}
{% macro _tuning(model, source, folds, sample, key) %}
    {% set scratch = {} %}
    {% for name in ['rows', 'counts', 'models', 'evidence'] %}
        {% do scratch.update({name: api.Relation.create(
            database=this.database, schema=this.schema, type='table',
            identifier=sqlbayes._fold_case((this.identifier | lower)[:30] ~ '__sqlbayes_' ~ name ~ '_' ~ local_md5(this.identifier)[:6]),
        )}) %}
    {% endfor %}

    {% set dealt = sqlbayes._dealt_rows(model, source, sqlbayes._class_sizes(model, source), folds, sample, key) %}
    {% do sqlbayes._store(scratch.rows, dealt.query) %}
    {% set rows = dict(dealt, sql=scratch.rows.render(), name=source.name) %}
    {% do sqlbayes._store(scratch.counts, sqlbayes._fold_counts(model, rows)) %}
    {% set differing = sqlbayes._differing_feature(model, scratch.counts, dealt.is_whole) %}
    {% if differing is not none %}
        {% do sqlbayes._drop(scratch.values()) %}
        {% do sqlbayes._refuse_other_rows(model, source, "the column '" ~ differing ~ "' has other values there") %}
    {% endif %}

    {% do sqlbayes._store(scratch.models, sqlbayes._fold_models(model, scratch.counts, folds)) %}

    {% set features, classes = model.features | length, model.classes | length %}
    {% set has_text = 'tokens' in model.features | map(attribute='cell') | list %}
    {% set shares = sqlbayes._offset_shares(model) %}
    {% set given = {'point': [1] * features + [0] * classes, 'alpha': model.alpha if has_text else none} %}
    {% do sqlbayes._store(scratch.evidence, sqlbayes._evidence(model, scratch.models, rows, shares)) %}
    {% set given_loss = sqlbayes._held_out_loss(model, scratch.evidence, given.point) %}

    {% set search = namespace(best=none, point=[0] * (features + classes), alpha=none, stored=none) %}
    {# The loss has one dip in alpha, so walk along the grid from the middle while it falls. #}
    {% for direction in ([[0.1, 0.03, 0.01, 0.003, 0.001], [0.3, 1, 3, 10, 30]] if has_text else []) %}
        {% for alpha in (direction if search.alpha in [none, 0.1] else []) %}
            {% do sqlbayes._store(scratch.evidence, sqlbayes._evidence(dict(model, text_alpha=sqlbayes._number(alpha)), scratch.models, rows, shares)) %}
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
        {% do sqlbayes._store(scratch.evidence, sqlbayes._evidence(dict(model, text_alpha=sqlbayes._number(search.alpha)), scratch.models, rows, shares)) %}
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
    {% do sqlbayes._analyze(table) %}
{% endmacro %}
