{#
    A registry holds each promoted version's model rows, and a record of every event: the version's `settings` row, a
    `rejected` row or a `pin` row. docs/model-table.md describes the columns.
#}

{# The columns that a registry adds to a model table's, with their types. Only records have those from `event` on. #}
{% macro _registry_columns() %}
    {% set columns = {'version': 'integer', 'run_id': 'text', 'event': 'integer', 'created_at': 'timestamp', 'reason': 'text'} %}
    {% for name in ['training_rows'] + sqlbayes._metric_names() + ['serving_metric', 'counts_digest', 'numbers_digest'] %}
        {% do columns.update({name: 'double'}) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{% macro _is_registry(types) %}
    {% do return('counts_digest' in types | map('lower') | list) %}
{% endmacro %}


{#
    SQL for a registry's records, with `is_serving` and `is_latest`. The last promotion or pin decides what serves. Where
    two runs that overlapped wrote the same version, the earlier one holds, and the other's rows are never read.
#}
{% macro _records(registry) %}
    {% set last = "over (order by case when kind = 'rejected' then 1 else 0 end, event desc, kind)" %}
    {% set query %}(
        select
            records.*, kind = 'settings' and version = first_value(version) {{ last }} as is_serving,
            row_number() over (order by event desc, kind) = 1 as is_latest
        from (
            select stored.*, row_number() over (partition by version, case when kind = 'pin' then event else 0 end order by created_at, run_id) as copy
            from {{ registry.render() }} as stored
            where event is not null
        ) as records
        where copy = 1
    ){% endset %}
    {% do return(query) %}
{% endmacro %}


{#
    SQL for the model rows of a `version`, by default the serving one: as they are `now`, and as the query is to read them
    `later`. A view follows whichever version serves by then. None if there is no such version and dbt is only compiling.
#}
{% macro _version_rows(registry, types, version) %}
    {% set version = none if version is none else sqlbayes._version_number('version', version) %}
    {% set records = sqlbayes._records(registry) %}
    {% set wanted = 'is_serving' if version is none else "kind = 'settings' and version = " ~ version %}
    {% set found = run_query('select version, run_id from ' ~ records ~ ' as records where ' ~ wanted).rows %}
    {% if not found and flags.EMPTY %}
        {% set found = run_query('select version, min(run_id) from ' ~ registry.render() ~ ' where version = 0 group by version').rows %}
    {% endif %}
    {% if not found and (flags.EMPTY or not sqlbayes._is_running()) %}
        {% do return(none) %}
    {% elif not found %}
        {% do sqlbayes._error(
            'the registry ' ~ registry.identifier ~ (' has promoted no model yet' if version is none else ' holds no promoted version ' ~ version)
            ~ '. sqlbayes.versions lists its candidates, with the reasons.'
        ) %}
    {% endif %}

    {% set segments = sqlbayes._each('segment_#', range(1, 101)) | select('in', types) | list %}
    {% set start = '(select ' ~ sqlbayes._row(sqlbayes._each('stored.#', sqlbayes._model_columns(segments | length) + ['version']), 12)
        ~ '\n        from ' ~ registry.render() ~ ' as stored' %}
    {% set now = start ~ ' where version = ' ~ found[0][0] | int ~ ' and run_id = ' ~ sqlbayes._literal(found[0][1]) ~ ')' %}
    {% set following = start ~ '\n        inner join ' ~ records ~ ' as serving on is_serving and serving.version = stored.version and serving.run_id = stored.run_id)' %}
    {% set follows = version is none and not flags.EMPTY and config.get('materialized') in ['view', 'materialized_view', 'ephemeral'] %}
    {% do return({'now': now, 'later': following if follows else now}) %}
{% endmacro %}


{# A variable from the command line or the environment may be text. #}
{% macro _version_number(argument, value) %}
    {% do return(sqlbayes._whole(argument, value | int if value is string and modules.re.fullmatch('[0-9]+', value) else value, 1)) %}
{% endmacro %}


{# How a macro on a registry starts. False if there is none to read yet. #}
{% macro _open_registry(name, registry, options) %}
    {% if not execute %}
        {% do return(false) %}
    {% endif %}
    {% do sqlbayes._refuse_unknown(name, options, []) %}
    {% set types = sqlbayes._types_of(sqlbayes._model_table(registry)) if sqlbayes._is_relation(registry) else {'': ''} %}
    {% if not sqlbayes._is_registry(types) and (types or sqlbayes._is_running()) %}
        {% do sqlbayes._error(name ~ " needs the ref() of a built model that calls sqlbayes.promote, and '" ~ registry ~ "' is not one.") %}
    {% endif %}
    {% do return(types | length > 0) %}
{% endmacro %}


{# The start of this dbt command in UTC, less some `days`, as a timestamp without a zone. #}
{% macro _started_at(days=0) %}
    {% set moment = run_started_at - modules.datetime.timedelta(seconds=(days * 86400) | int) %}
    {% do return(sqlbayes._cast("'" ~ moment.strftime('%Y-%m-%d %H:%M:%S') ~ "'", 'timestamp')) %}
{% endmacro %}


{% macro _metric_names() %}
    {% do return([
        'row_count', 'accuracy', 'balanced_accuracy', 'macro_f1', 'log_loss', 'brier_score', 'roc_auc',
        'baseline_accuracy', 'baseline_log_loss',
    ]) %}
{% endmacro %}
