{# Returns a mapping of a model's structure, or none while there is no model to read. #}
{% macro describe(model) %}
    {% set model = sqlbayes._begin('describe', model, kwargs, []) %}
    {% if model is none %}
        {% do return(none) %}
    {% endif %}
    {% set features = [] %}
    {% for feature in model.features %}
        {% do features.append({
            'name': feature.name, 'kind': feature.kind, 'column': feature.column, 'part': feature.part,
        }) %}
    {% endfor %}
    {% do return({
        'label': model.label, 'label_family': model.label_family, 'classes': model.classes, 'features': features,
        'group_by': model.group_by, 'sample_weight': model.sample_weight,
        'tuned': model.tuned, 'boosted': true if model.boosted else false, 'is_registry': model.is_versioned,
        'constraints': model.constraints, 'overrides': model.overrides,
    }) %}
{% endmacro %}


{#
    Returns {name: {family, is_numeric, text, number}}. `text` is SQL for a cell as categories are compared, and
    `number` for it as a double.
#}
{% macro describe_table(source) %}
    {% if not sqlbayes._is_relation(source) %}
        {% do sqlbayes._error("describe_table takes a ref() or a source(), not '" ~ source ~ "'.") %}
    {% endif %}
    {% set columns = {} %}
    {% for name, family in (sqlbayes._columns_of(source) if execute else {}).items() %}
        {% set text = sqlbayes._show_newlines(sqlbayes._text_of(sqlbayes._quote(name), family)) %}
        {% set number = sqlbayes._cast(sqlbayes.quote(name), 'double') %}
        {% set is_numeric = sqlbayes._is_numeric(family) %}
        {% do columns.update({name: {'family': family, 'is_numeric': is_numeric, 'text': text, 'number': number}}) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}
