{# Candidates that do not belong in this registry. #}

{# Refuses a candidate whose label or segments the registry's columns cannot hold as they are. #}
{% macro _refuse_misfit(model, candidate) %}
    {% set advice = ' Start a registry of another name for it.' %}
    {% set columns = sqlbayes._types_of(this) | map('lower') | list %}
    {% set count = sqlbayes._segment_column_names(100) | select('in', columns) | list | length %}
    {% set settings_query -%}
        select settings from {{ this.render() }} where kind = 'settings' and version > 0 limit 1
    {%- endset %}
    {% set settings = run_query(settings_query).rows %}
    {% set before = fromjson(settings[0][0]).group_by if settings else model.group_by %}
    {% if count != model.group_by | length or before | map('lower') | list != model.group_by | map('lower') | list %}
        {% do sqlbayes._error(
            model.name ~ ' has other segments (group_by) than the versions in ' ~ this.identifier ~ '.' ~ advice
        ) %}
    {% endif %}

    {% set roles = {'class_label': "the label '" ~ model.label} %}
    {% for name in model.group_by %}
        {% do roles.update({'segment_' ~ loop.index: "the group_by column '" ~ name}) %}
    {% endfor %}
    {% set misfits = sqlbayes._queried_misfits(model, roles | list) if sqlbayes._names_types()
        else sqlbayes._listed_misfits(candidate, roles | list) %}
    {% for column, given, stored in misfits %}
        {% do sqlbayes._error(
            roles[column] ~ "' has the type " ~ given ~ ' in ' ~ model.name ~ ', but ' ~ stored
            ~ ' in ' ~ this.identifier ~ '.' ~ advice
        ) %}
    {% endfor %}
{% endmacro %}


{# (column, its type in the candidate, its type in the registry) for the `columns` whose values would change. #}
{% macro _queried_misfits(model, columns) %}
    {% set types = sqlbayes._stored_types(this.render(), columns) %}
    {% set misfits_query %}
        select
        {% for column, type in types.items() %}
            min(case when {{ sqlbayes._misfits(column, type) }} then {{ sqlbayes._type_of(column) }} end)
                as misfit_{{ loop.index }}{{ ',' if not loop.last }}
        {% endfor %}
        from {{ model.table }} as stored
        where kind = 'class'
    {% endset %}
    {% set row = sqlbayes._run(misfits_query).rows[0] %}
    {% set misfits = [] %}
    {% for column, type in types.items() %}
        {% do misfits.append((column, row[loop.index0], type)) if row[loop.index0] %}
    {% endfor %}
    {% do return(misfits) %}
{% endmacro %}


{# The same from the catalog, where SQL cannot name a type. #}
{% macro _listed_misfits(candidate, columns) %}
    {% set stored, misfits = sqlbayes._types_of(this), [] %}
    {% set given = sqlbayes._types_of(sqlbayes._model_table(candidate)) %}
    {% for column in columns %}
        {% set fits = sqlbayes._holds_type(stored[column], given[column]) %}
        {% do misfits.append((column, given[column], stored[column])) if not fits %}
    {% endfor %}
    {% do return(misfits) %}
{% endmacro %}


{% macro _refuse_other_label(candidate, serving) %}
    {% if candidate.label | lower != serving.label | lower %}
        {% do sqlbayes._error(
            candidate.name ~ " predicts the label '" ~ candidate.label ~ "', and the versions in " ~ serving.name
            ~ " predict '" ~ serving.label ~ "', so they cannot be compared. Start a registry of another name for it."
        ) %}
    {% endif %}
{% endmacro %}
