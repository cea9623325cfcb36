{#
    How the learner `name` starts. Returns the plain `model` behind the one that it was given, the `source`, the names of
    the `key` columns and the `scratch` tables by name; or none if dbt is not running queries.
#}
{% macro _lesson(name, model, source, key) %}
    {% if not model.alpha %}
        {% do sqlbayes._error(name ~ ' cannot weigh the infinite scores of a model with alpha=0. Fit ' ~ model.name ~ ' with a positive alpha.') %}
    {% elif source.is_cte or (source is string and modules.re.fullmatch('\\w+', source)) %}
        {% do sqlbayes._error(
            name ~ ' runs queries of its own, which cannot see a CTE or an ephemeral model. Make its source a view or a table.'
        ) %}
    {% elif not sqlbayes._is_running() %}
        {% do return(none) %}
    {% endif %}
    {% set faded = sqlbayes._faded_source(model, sqlbayes._source(source)) %}
    {% set source, key, scratch = faded.source, sqlbayes._names('key', key) or model.get('key', []), {} %}
    {% for column in key %}
        {% do sqlbayes._column(source, column, 'key') %}
    {% endfor %}
    {% set tables = ['dictionary', 'cells', 'knots', 'pairs', 'pair_knots', 'state_0', 'state_1', 'points_0', 'points_1'] if name == 'boost' else [] %}
    {% for table in ['rows', 'counts', 'models', 'evidence'] + tables %}
        {% do scratch.update({table: sqlbayes._scratch_table((this.identifier | lower)[:30] ~ '__sqlbayes_' ~ table ~ '_' ~ local_md5(this.identifier)[:6])}) %}
    {% endfor %}
    {% do return({'model': dict(sqlbayes._as_counted(model), priors=none, sample_weight=faded.sample_weight), 'source': source, 'key': key, 'scratch': scratch}) %}
{% endmacro %}


{#
    Stores the dealt rows, and the models of the folds that they leave, and returns the rows as a source with the counts
    of `_fold_census`. It refuses rows that did not train the model, and a key that leaves nothing to judge.
#}
{% macro _deal(lesson, sizes, folds, sample) %}
    {% set model, scratch = lesson.model, lesson.scratch %}
    {% set groups = sqlbayes._fold_groups(lesson, folds) %}
    {% set dealt = sqlbayes._dealt_rows(model, lesson.source, sizes, folds, sample, groups.fold) %}
    {% do sqlbayes._store(scratch.rows, dealt.query) %}
    {% set census = sqlbayes._fold_census(scratch.rows, folds) %}
    {% set rows = dict(dealt, sql=scratch.rows, name=lesson.source.name, group_count=groups.count, **census) %}
    {% if groups.fold and not census.can_judge and census.observations >= sqlbayes._fewest_judged() %}
        {% do sqlbayes._drop(scratch.values()) %}
        {% do sqlbayes._error(
            groups.subject ~ ' has too few values in ' ~ rows.name ~ ' for a class to be both learned and held out. '
            ~ 'Name the column that tells who a row is about as the key, or name none.'
        ) %}
    {% elif census.copies %}
        {% do log(
            'sqlbayes: ' ~ census.copies ~ (' row of ' if census.copies == 1 else ' rows of ') ~ rows.name
            ~ (' is a copy' if census.copies == 1 else ' are copies') ~ ' of another row. Copies count as one observation.',
            info=true,
        ) %}
    {% endif %}

    {% do sqlbayes._store(scratch.counts, sqlbayes._fold_counts(model, rows)) %}
    {% set differing = sqlbayes._differing_feature(model, scratch.counts, dealt.is_whole) %}
    {% if differing is not none %}
        {% do sqlbayes._drop(scratch.values()) %}
        {% do sqlbayes._refuse_other_rows(model, lesson.source, "the column '" ~ differing ~ "' has other values there") %}
    {% endif %}
    {% do sqlbayes._store(scratch.models, sqlbayes._fold_models(model, scratch.counts, folds)) %}
    {% do return(rows) %}
{% endmacro %}
