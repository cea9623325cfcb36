{# The model that an incremental run adds to, or none. It refuses strategies that could lose batches. #}
{% macro _continued_model(batch) %}
    {% if config.get('materialized') != 'incremental' %}
        {% do return(none) %}
    {% elif batch is none %}
        {% do sqlbayes._error(
            "an incremental fit needs batch, a column such as the load date. Add it, or use materialized='table'."
        ) %}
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
    On an incremental run, what the new batches join. Otherwise none. It refuses settings
    that would leave the table different from a full refresh; `_training_problems` checks the rows.

    table      SQL for the model table
    stored     its `_model`
    strategy   see `_strategy`
    types      {column: type} for the columns that keep the user's types: the label, the segments and the batch
#}
{% macro _history(settings, stored) %}
    {% if stored is none %}
        {% do return(none) %}
    {% elif stored.is_versioned %}
        {% do sqlbayes._error(
            this.identifier ~ ' is a registry, and fit cannot add to it. Train in a model of another name.'
        ) %}
    {% elif stored.placeholder and not flags.EMPTY and sqlbayes._is_running() %}
        {% do sqlbayes._refuse_placeholder(this) %}
    {% endif %}
    {% set before = sqlbayes._counting_settings(stored.settings) %}
    {# Through JSON and back, since dbt 2 does not read every double exactly. #}
    {% set after = sqlbayes._counting_settings(fromjson(tojson(settings))) %}
    {% for name, value in after.items() if before[name] != value and sqlbayes._is_running() %}
        {% do sqlbayes._error(
            'the batches in ' ~ this.identifier ~ ' were trained with different settings (' ~ name ~ '). '
            ~ 'Restore the old ones, or retrain with --full-refresh.'
        ) %}
    {% endfor %}

    {% for name in stored.classes if settings.priors is mapping and name not in settings.priors %}
        {% do sqlbayes._error("priors has no entry for the class '" ~ name ~ "'. Give every class a probability.") %}
    {% endfor %}

    {% set columns = ['class_label', 'batch'] + sqlbayes._segment_column_names(stored.group_by | length) %}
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
