{# How a public macro starts: from the user's ref() to a model, or to an error that says what to build. #}

{# Refuses options that the macro `name` does not know, reads its model as `_read_model`, and advises the planner. #}
{% macro _begin(name, relation, options, known) %}
    {% do sqlbayes._refuse_unknown(name, options if execute else {}, known + ['version']) %}
    {% set model = sqlbayes._read_model(relation, options.get('version')) %}
    {% if model is not none %}
        {% if model.unmet and name != 'promote' and sqlbayes._is_running() %}
            {% do sqlbayes._error(model.name ~ ' has no cut-offs: ' ~ model.unmet ~ '. Read its registry instead.') %}
        {% endif %}
        {% do sqlbayes._advise_planner() %}
    {% endif %}
    {% do return(model) %}
{% endmacro %}


{# A `_model`, or none when dbt is only parsing or compiling and there is no model to read yet. #}
{% macro _read_model(relation, version=none) %}
    {% if not execute %}
        {% do return(none) %}
    {% elif not sqlbayes._is_relation(relation) %}
        {% do sqlbayes._error(
            "model must be the ref() or source() of a table built by sqlbayes.fit, not '" ~ relation ~ "'."
        ) %}
    {% endif %}
    {% set table = sqlbayes._model_table(relation) %}
    {% set stored = sqlbayes._stored_model(table, version=version) %}
    {% if stored is not none and (flags.EMPTY or not stored.placeholder) %}
        {% do return(stored) %}
    {% elif not sqlbayes._is_running() %}
        {% do return(none) %}
    {% elif stored is none %}
        {% do sqlbayes._error(
            'the model ' ~ table.render() ~ ' is not built, or holds no batch. '
            ~ 'Run: dbt build -s ' ~ table.identifier ~ '+'
        ) %}
    {% endif %}
    {% do sqlbayes._refuse_placeholder(table) %}
{% endmacro %}


{% macro _refuse_placeholder(table) %}
    {% do sqlbayes._error(
        table.render() ~ ' is a placeholder left by --empty. '
        ~ 'Train it: dbt build --full-refresh -s ' ~ table.identifier ~ '+'
    ) %}
{% endmacro %}


{# How a macro on a whole registry starts. False if there is none to read yet. #}
{% macro _open_registry(name, registry, options) %}
    {% if not execute %}
        {% do return(false) %}
    {% endif %}
    {% do sqlbayes._refuse_unknown(name, options, []) %}
    {% set is_relation = sqlbayes._is_relation(registry) %}
    {% set types = sqlbayes._types_of(sqlbayes._model_table(registry)) if is_relation else {} %}
    {% if is_relation and not types and not sqlbayes._is_running() %}
        {% do return(false) %}
    {% elif not sqlbayes._is_registry(types) %}
        {% do sqlbayes._error(
            name ~ " needs the ref() of a built model that calls sqlbayes.promote, and '" ~ registry ~ "' is not one."
        ) %}
    {% endif %}
    {% do return(true) %}
{% endmacro %}


{#
    A unit test turns every ref into a CTE of fixture rows. The model's stands for the table that is built.
    `model` here is dbt's node.
#}
{% macro _model_table(relation) %}
    {% if not relation.is_cte %}
        {% do return(relation) %}
    {% endif %}
    {% set name = relation.identifier.replace('__dbt__cte__', '') %}
    {% if model.resource_type != 'unit_test' %}
        {% do sqlbayes._error("the model " ~ name ~ " is ephemeral. Give it materialized='table'.") %}
    {% endif %}
    {% do return(api.Relation.create(
        database=model.database, schema=var('sqlbayes_model_schema', model.schema), identifier=name,
    )) %}
{% endmacro %}
