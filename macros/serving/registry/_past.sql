{# What `promote` needs to know of the registry that it appends to, which is the model being built. #}

{#
    It refuses a configuration that could lose versions. Returns:

    exists      true if the table is built and stays
    promoted    the versions that it holds; `serving` is one of them, and `pinned` too if a pin is the latest event
    newest      the highest version that was ever given, and `event` the latest event
    last        the record of the latest candidate
#}
{% macro _registry_history() %}
    {% set advice = "Give it materialized='incremental', incremental_strategy='append' and full_refresh=false." %}
    {% if config.get('materialized') != 'incremental' or config.get('unique_key') or sqlbayes._strategy(config).replaces != 'nothing' %}
        {% do sqlbayes._error('a registry must only be appended to. ' ~ advice) %}
    {% endif %}
    {% do sqlbayes._take_turn(this.render()) %}
    {% set types = sqlbayes._types_of(this) %}
    {% set history = {'exists': is_incremental(), 'promoted': [], 'serving': none, 'pinned': none, 'newest': 0, 'event': 0, 'last': none} %}
    {% if history.exists and not sqlbayes._is_registry(types) %}
        {% do sqlbayes._error(this.identifier ~ ' exists and is not a registry. Drop it, or give this model another name.') %}
    {% elif not sqlbayes._is_registry(types) %}
        {% do return(history) %}
    {% endif %}

    {% set query %}
        select version, event, kind, ':' || category, value, row_count, counts_digest, numbers_digest, mean, case when is_serving then 1 else 0 end
        from {{ sqlbayes._records(this) }} as records
        order by event, kind desc
    {% endset %}
    {% for version, event, kind, category, newest, row_count, counts, numbers, fine, is_serving in run_query(query).rows %}
        {% set version = version | int %}
        {% do history.update({
            'event': event | int, 'newest': [history.newest, version, (newest or 0) | int] | max, 'pinned': version if kind == 'pin' else none,
            'serving': version if is_serving | int else history.serving,
        }) %}
        {% do history.promoted.extend([version] if kind == 'settings' else []) %}
        {% do history.update({} if kind == 'pin' else {'last': {
            'version': version, 'category': category[1:], 'row_count': row_count | float, 'counts_digest': counts | float, 'numbers_digest': numbers | float,
            'fine_digest': none if fine is none else fine | float, 'is_promoted': kind == 'settings',
        } }) %}
    {% endfor %}
    {% if history.event and not history.exists %}
        {% do sqlbayes._error(
            'a full refresh would destroy the versions in ' ~ this.identifier ~ '. ' ~ advice ~ ' To start again, drop the table.'
        ) %}
    {% endif %}
    {% do return(history) %}
{% endmacro %}


{# Refuses a candidate whose label or segments the registry's columns cannot hold as they are. #}
{% macro _refuse_misfit(model) %}
    {% set advice = ' Start a registry of another name for it.' %}
    {% set count = sqlbayes._each('segment_#', range(1, 101)) | select('in', sqlbayes._types_of(this) | map('lower') | list) | list | length %}
    {% set settings = run_query('select settings from ' ~ this.render() ~ " where kind = 'settings' and version > 0 limit 1").rows %}
    {% set before = fromjson(settings[0][0]).group_by if settings else model.group_by %}
    {% if count != model.group_by | length or before | map('lower') | list != model.group_by | map('lower') | list %}
        {% do sqlbayes._error(model.name ~ ' has other segments (group_by) than the versions in ' ~ this.identifier ~ '.' ~ advice) %}
    {% endif %}

    {% set roles = {'class_label': "the label '" ~ model.label} %}
    {% for name in model.group_by %}
        {% do roles.update({'segment_' ~ loop.index: "the group_by column '" ~ name}) %}
    {% endfor %}
    {% set types, found = sqlbayes._stored_types(this.render(), roles | list), [] %}
    {% for column, type in types.items() %}
        {% do found.append('min(case when ' ~ sqlbayes._misfits(column, type) ~ ' then ' ~ sqlbayes._type_of(column) ~ ' end) as misfit_' ~ loop.index) %}
    {% endfor %}
    {% set row = run_query(sqlbayes._show_newlines('select ' ~ found | join(', ') ~ ' from ' ~ model.table ~ " as stored where kind = 'class'")).rows[0] %}
    {% for column, type in types.items() %}
        {% if row[loop.index0] %}
            {% do sqlbayes._error(
                roles[column] ~ "' has the type " ~ row[loop.index0] ~ ' in ' ~ model.name ~ ', but ' ~ type ~ ' in ' ~ this.identifier ~ '.' ~ advice
            ) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
