{# What `_stored_model` gives for the table that an incremental run adds to, or none. It refuses strategies that could lose batches. #}
{% macro _continued_model(batch) %}
    {% if config.get('materialized') != 'incremental' %}
        {% do return(none) %}
    {% elif batch is none %}
        {% do sqlbayes._error("an incremental fit needs batch, a column such as the load date. Add it, or use materialized='table'.") %}
    {% endif %}

    {% set strategy = sqlbayes._strategy(config) %}
    {% if strategy.replaces is none %}
        {% do sqlbayes._error(
            "an incremental fit must replace whole batches and leave the others, which the strategy '" ~ strategy.name
            ~ "' does not do here as it is configured. Use " ~ strategy.advice
            ~ '. Set no other key, partitions or predicates.'
        ) %}
    {% endif %}
    {% do return(sqlbayes._stored_model(this, repairing=true) if is_incremental() else none) %}
{% endmacro %}


{#
    On an incremental run, the model that the new batches join. Otherwise none. It refuses settings
    that would leave the table different from a full refresh; `_training_problems` checks the rows.

    table      SQL for the model table
    stored     what `_stored_model` gives for it
    strategy   see `_strategy`
    types      {column: type} for the columns that keep the user's types: the label, the segments and the batch
#}
{% macro _history(settings, stored) %}
    {% if stored is none %}
        {% do return(none) %}
    {% elif stored.structure.is_versioned %}
        {% do sqlbayes._error(this.identifier ~ ' is a registry, and fit cannot add to it. Train in a model of another name.') %}
    {% elif stored.settings.placeholder and not flags.EMPTY and sqlbayes._is_running() %}
        {% do sqlbayes._refuse_placeholder(this) %}
    {% endif %}
    {# Through JSON and back, since dbt 2 does not read every double exactly. #}
    {% set before = sqlbayes._counting_settings(stored.settings) %}
    {% for name, value in sqlbayes._counting_settings(fromjson(tojson(settings))).items() if before[name] != value and sqlbayes._is_running() %}
        {% do sqlbayes._error(
            'the batches in ' ~ this.identifier ~ ' were trained with different settings (' ~ name ~ '). '
            ~ 'Restore the old ones, or retrain with --full-refresh.'
        ) %}
    {% endfor %}

    {% for name in stored.structure.classes if settings.priors is mapping and name not in settings.priors %}
        {% do sqlbayes._error("priors has no entry for the class '" ~ name ~ "'. Give every class a probability.") %}
    {% endfor %}

    {% set columns = ['class_label', 'batch'] + sqlbayes._each('segment_#', range(1, stored.settings.group_by | length + 1)) %}
    {% do return({
        'table': this.render(),
        'stored': stored,
        'strategy': sqlbayes._strategy(config),
        'types': sqlbayes._stored_types(this.render(), columns),
    }) %}
{% endmacro %}


{% macro _stored_types(table, columns) %}
    {% set selected, types = [], {} %}
    {% for column in columns %}
        {% do selected.append(sqlbayes._type_of(column) ~ ' as type_' ~ loop.index) %}
    {% endfor %}
    {% set row = run_query('select ' ~ selected | join(', ') ~ ' from ' ~ table ~ ' limit 1').rows[0] %}
    {% for column in columns %}
        {% do types.update({column: row[loop.index0]}) %}
    {% endfor %}
    {% do return(types) %}
{% endmacro %}


{# A condition: a stored column of this `type` would round, respell or reject the value in `column`. #}
{% macro _misfits(column, type) %}
    {% set capacity, actual = sqlbayes._type_capacity(type), sqlbayes._type_of(column) %}
    {% set branches = ['when ' ~ column ~ ' is null or ' ~ actual ~ ' = ' ~ sqlbayes._literal(type) ~ ' then false'] %}
    {% if capacity.patterns %}
        {% set tests = sqlbayes._each(actual ~ " like '#'", capacity.patterns) %}
        {# Only text can be cast to a number whatever the column's type. #}
        {% set size = 'abs(' ~ sqlbayes._cast(sqlbayes._cast(column, 'text'), 'double') ~ ')' %}
        {% do branches.append(
            'when ' ~ sqlbayes._chain(tests, 'or', 16)
            ~ ' then ' ~ (size ~ ' >= ' ~ sqlbayes._number(capacity.limit) if capacity.limit else 'false')
        ) %}
    {% endif %}
    {% do return('case\n            ' ~ branches | join('\n            ') ~ '\n            else true\n        end') %}
{% endmacro %}


{#
    The CTEs that compare the new batches with the stored ones. They must compile whatever the new types are, or
    the warehouse would answer before sqlbayes_problems can.

    sqlbayes_arrivals      the class totals, with <column>_misfit naming a changed type, and `stored_batch`
    sqlbayes_all_classes   the classes that the model will have
#}
{% macro _arrivals(history, class_text) %}
{% set batch_text = sqlbayes._cast('batch', 'text') %}
{% set is_text = sqlbayes._type_capacity(history.types.batch).is_text or history.types.batch.startswith('enum') %}
sqlbayes_typed as (
    select
        {% for column, type in history.types.items() %}
        case when {{ sqlbayes._misfits(column, type) }} then {{ sqlbayes._type_of(column) }} end as {{ column }}_misfit,
        {% endfor %}
        totals.*
    from sqlbayes_class_totals as totals
),

sqlbayes_arrivals as (
    select
        typed.*,
        case when batch_misfit is null then {{ batch_text if is_text else 'cast(' ~ batch_text ~ ' as ' ~ history.types.batch ~ ')' }} end as stored_batch
    from sqlbayes_typed as typed
),

sqlbayes_all_classes as (
    select {{ class_text }} as class_text from sqlbayes_class_totals
    union distinct
    select {{ sqlbayes._text_of('class_label', history.stored.structure.label_family) }}
    from {{ history.table }}
    where kind = 'class' and batch not in (select stored_batch from sqlbayes_arrivals where stored_batch is not null)
),
{% endmacro %}


{# The (condition, message) pairs on sqlbayes_arrivals for a label, segment or batch whose type has changed. #}
{% macro _type_checks(training, history) %}
    {% set roles = {'class_label': "the label '" ~ training.label, 'batch': "the batch column '" ~ training.batch} %}
    {% for name in training.group_by %}
        {% do roles.update({'segment_' ~ loop.index: "the group_by column '" ~ name}) %}
    {% endfor %}
    {% set checks = [] %}
    {% for column, type in history.types.items() %}
        {% do checks.append(('count(' ~ column ~ '_misfit) > 0', [
            roles[column] ~ "' now has the type ", 'min(' ~ column ~ '_misfit)',
            ', but the model stores it as ' ~ type ~ '. Cast it to that upstream, or retrain with --full-refresh.',
        ])) %}
    {% endfor %}
    {% do return(checks) %}
{% endmacro %}


{# A SELECT of the stored batches, as `repeated`, that dbt keeps even if they arrive again. None if it keeps none. #}
{% macro _kept_batches(history) %}
    {% set stored = 'select batch as repeated from ' ~ history.table ~ " where kind = 'settings'" %}
    {% if history.strategy.replaces == 'window' and model.batch %}
        {% set start = history.strategy.moment.replace('#', model.batch.event_time_start | string) %}
        {% set end = history.strategy.moment.replace('#', model.batch.event_time_end | string) %}
        {% do return(stored ~ ' and not (batch >= ' ~ start ~ ' and batch < ' ~ end ~ ')') %}
    {% endif %}
    {% do return(stored if history.strategy.replaces == 'nothing' else none) %}
{% endmacro %}
