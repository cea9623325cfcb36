{#
    What the learner `name` works on, or none if dbt is not building it:

    model, source   see `_plain_model_and_source`
    key             the names of the columns whose equal values stay in one fold
    scratch         a `_scratch` of the tables that both learners need, and the `extra_tables`
#}
{% macro _learning_task(name, model, source, key, extra_tables=[]) %}
    {% if not model.alpha %}
        {% do sqlbayes._error(
            name ~ ' cannot weigh the infinite scores of a model with alpha=0. '
            ~ 'Fit ' ~ model.name ~ ' with a positive alpha.'
        ) %}
    {% elif source.is_cte or (source is string and modules.re.fullmatch('\\w+', source)) %}
        {% do sqlbayes._error(
            name ~ ' runs queries of its own, which cannot see a CTE or an ephemeral model. '
            ~ 'Make its source a view or a table.'
        ) %}
    {% elif not sqlbayes._is_running() or flags.WHICH == 'show' %}
        {% do return(none) %}
    {% endif %}
    {% set plain, source = sqlbayes._plain_model_and_source(model, source) %}
    {% set key = sqlbayes._names('key', key) or model.get('key', []) %}
    {% for column in key %}
        {% do sqlbayes._column(source, column, 'key') %}
    {% endfor %}
    {% set scratch = sqlbayes._scratch(['rows', 'counts', 'models', 'evidence'] + extra_tables) %}
    {% do return({'model': plain, 'source': source, 'key': key, 'scratch': scratch}) %}
{% endmacro %}


{# The query of a learner that has no task. `dbt show` must write nothing, so it shows the model as last built. #}
{% macro _untrained(name) %}
    {% if not execute or flags.WHICH != 'show' %}
        {% do return(sqlbayes._unbuilt(name ~ ' needs dbt run or dbt build')) %}
    {% elif not load_relation(this) or 'format_version' not in sqlbayes._columns_of(this) | map('lower') %}
        {% do sqlbayes._error(
            name ~ ' writes tables as it learns, so dbt show only shows a model that is built. '
            ~ 'Give ' ~ name ~ ' a model of its own, build that with dbt run, and then show it by its name.'
        ) %}
    {% endif %}
    {% do log('sqlbayes: dbt show does not run ' ~ name ~ '. These rows are those of the last build.', info=true) %}
    {% do return('select * from ' ~ this.render()) %}
{% endmacro %}


{# [the model as it was counted, without points or explicit priors; the source, with its weights faded likewise] #}
{% macro _plain_model_and_source(model, source) %}
    {% set faded = sqlbayes._faded_source(model, sqlbayes._source(source)) %}
    {% do return([dict(sqlbayes._as_counted(model), priors=none, sample_weight=faded.sample_weight), faded.source]) %}
{% endmacro %}


{#
    Stores the dealt rows and the model of each fold, and returns the `_dealt_source` with its `untestable` features.
    It refuses rows that did not train the model, and a key that leaves nothing to validate on.
#}
{% macro _deal(task, sizes, folds, sample) %}
    {% set model, scratch = task.model, task.scratch %}
    {% set groups, cells = sqlbayes._fold_groups(task, folds), sqlbayes._dealt_cells(model, task.source) %}
    {% set query = sqlbayes._dealt_rows_query(model, task.source, cells, sizes, folds, sample, groups.fold) %}
    {% do sqlbayes._store(scratch, 'rows', query) %}
    {% set rows = sqlbayes._dealt_source(task, cells, folds, groups.count) %}
    {% if groups.fold and not rows.can_validate and rows.observations >= sqlbayes._fewest_to_validate() %}
        {% do sqlbayes._clear(scratch) %}
        {% do sqlbayes._error(
            groups.subject ~ ' has too few values in ' ~ rows.name ~ ' for a class to be both learned and held out. '
            ~ 'Name the column that tells who a row is about as the key, or name none.'
        ) %}
    {% elif rows.copies %}
        {% do log(
            'sqlbayes: ' ~ rows.copies ~ (' row of ' if rows.copies == 1 else ' rows of ') ~ rows.name
            ~ (' is a copy' if rows.copies == 1 else ' are copies')
            ~ ' of another row. Copies count as one observation.',
            info=true,
        ) %}
    {% endif %}

    {% do sqlbayes._store(scratch, 'counts', sqlbayes._fold_counts(model, rows)) %}
    {% set is_whole = groups.fold or sizes.values() | map(attribute='rows') | sum <= sample %}
    {% set differing = sqlbayes._differing_feature(model, scratch.counts, is_whole) %}
    {% if differing is not none %}
        {% do sqlbayes._clear(scratch) %}
        {% set difference = "the column '" ~ differing ~ "' has other values there" %}
        {% do sqlbayes._refuse_other_rows(model, task.source, difference) %}
    {% endif %}
    {% set untestable = sqlbayes._untestable_features(model, scratch.counts) if groups.fold else [] %}
    {% do sqlbayes._store(scratch, 'models', sqlbayes._fold_models(model, scratch.counts, folds, untestable)) %}
    {% do return(dict(rows, untestable=untestable)) %}
{% endmacro %}


{#
    The binned features that have most of their known cells in bins that one fold has to itself, as the rent has among
    forty shops. No fold's model both learns such a bin and is judged on it, yet new shops will fall in it.
#}
{% macro _untestable_features(model, counts) %}
    {% set binned = model.features | selectattr('type.is_binned') | list %}
    {% if not binned %}
        {% do return([]) %}
    {% endif %}
    {% set query %}
        select feature_index
        from (
            select
                {{ sqlbayes._index_by_name(binned) }} as feature_index,
                sum(n) as weight, count(distinct batch) as folds
            from {{ counts }}
            where {{ sqlbayes._is_bin_of(binned) }} and n > 0
            group by feature, category
        ) as bins
        group by feature_index
        having sum(case when folds = 1 then weight else 0 end) > 0.500001 * sum(weight)
    {% endset %}
    {% set indexes = sqlbayes._run(query).rows | map('first') | map('int') | list %}
    {% do return(binned | selectattr('index', 'in', indexes) | list) %}
{% endmacro %}


{# SQL for whether a row of statistics is that of a bin of one of the `features`, and not of their missing cells. #}
{% macro _is_bin_of(features) %}
    {% set names = features | map(attribute='literal') | join(', ') %}
    {% do return('feature in (' ~ names ~ ") and category <> '" ~ features[0].type.missing_code ~ "'") %}
{% endmacro %}


{#
    The stored table of dealt rows as a source, with what its folds got:

    sql, name, columns, aliases, holds_bins   as for any source
    row_count, observations       in the sample, where a row may stand for many observations
    copies                        how many rows only repeat another
    folds                         for each: its `rows`, and its observations outside the largest class, as `minority`
    group_count                   how many keys or days were dealt (see `_fold_groups`), or none
    can_validate                  true if enough observations have a class that another fold can teach
#}
{% macro _dealt_source(task, cells, fold_count, group_count) %}
    {% set query %}
        select
            fold, count(observations) as row_count, coalesce(sum(observations), 0) as observations,
            sum(spare_copies) as copies, count(*) over (partition by class_text) as class_folds,
            dense_rank() over (order by class_text) as class_number
        from {{ task.scratch.rows }}
        group by fold, class_text
    {% endset %}
    {% set found, sizes, folds = sqlbayes._numbers_of(query), {}, [] %}
    {% for own in found %}
        {% do sizes.update({own.class_number: sizes.get(own.class_number, 0) + own.observations}) %}
    {% endfor %}
    {% set largest = (sizes | dictsort(by='value') | last)[0] if sizes else none %}
    {% for fold in range(fold_count) %}
        {% set own = found | selectattr('fold', 'eq', fold) | list %}
        {% do folds.append({
            'rows': own | map(attribute='row_count') | sum,
            'minority': own | rejectattr('class_number', 'eq', largest) | map(attribute='observations') | sum,
        }) %}
    {% endfor %}
    {% set teachable = found | selectattr('class_folds', 'gt', 1) | map(attribute='observations') | sum %}
    {% do return({
        'sql': task.scratch.rows, 'name': task.source.name, 'columns': cells.columns, 'aliases': cells.aliases,
        'holds_bins': true,
        'row_count': found | map(attribute='row_count') | sum | int,
        'observations': sizes.values() | sum,
        'copies': found | map(attribute='copies') | sum | round | int,
        'folds': folds,
        'group_count': group_count,
        'can_validate': teachable > sqlbayes._fewest_to_validate() - 1e-6,
    }) %}
{% endmacro %}


{# With fewer validation observations than this, no two models are compared. #}
{% macro _fewest_to_validate() %}
    {% do return(10) %}
{% endmacro %}
