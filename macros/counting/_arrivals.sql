{# The SQL with which an incremental run compares its new batches with the stored ones: see `_history`. #}

{# A condition: a stored column of this `type` would round, respell or reject the value in `column`. #}
{% macro _misfits(column, type) %}
    {% set capacity, actual = sqlbayes._type_capacity(type), sqlbayes._type_of(column) %}
    {# Only text can be cast to a number whatever the column's type. #}
    {% set number = sqlbayes._cast(sqlbayes._cast(column, 'text'), 'double') %}
    {% set condition %}case
            when {{ column }} is null or {{ actual }} = {{ sqlbayes._literal(type) }} then false
            {% if capacity.patterns %}
            when {{ sqlbayes._chain(sqlbayes._each(actual ~ " like '#'", capacity.patterns), 'or', 16) }}
                {% if capacity.limit %}
                then abs({{ number }}) >= {{ sqlbayes._number(capacity.limit) }}
                {% else %}
                then false
                {% endif %}
            {% endif %}
            else true
        end{% endset %}
    {% do return(condition) %}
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
{% set stored_batch = batch_text if is_text else 'cast(' ~ batch_text ~ ' as ' ~ history.types.batch ~ ')' %}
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
        case when batch_misfit is null then {{ stored_batch }} end as stored_batch
    from sqlbayes_typed as typed
),

sqlbayes_all_classes as (
    select {{ class_text }} as class_text from sqlbayes_class_totals
    union distinct
    select {{ sqlbayes._text_of('class_label', history.stored.label_family) }}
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


{#
    A SELECT of the stored batches, as `repeated`, that dbt keeps even if they arrive again. None if it keeps none.
    `model` here is dbt's node, whose `batch` is the span of a microbatch.
#}
{% macro _kept_batches(history) %}
    {% set is_windowed = history.strategy.replaces == 'window' and model.batch %}
    {% if not is_windowed and history.strategy.replaces != 'nothing' %}
        {% do return(none) %}
    {% endif %}
    {% set query %}
        select batch as repeated from {{ history.table }} where kind = 'settings'
        {% if is_windowed %}
        {% set span = [model.batch.event_time_start, model.batch.event_time_end] %}
        {% set start, end = sqlbayes._each(history.strategy.moment, span) %}
            and not (batch >= {{ start }} and batch < {{ end }})
        {% endif %}
    {% endset %}
    {% do return(query | trim) %}
{% endmacro %}
