{# Naming a class of a model. #}

{# A class given in Jinja, spelled as `_text_of` spells it in SQL. #}
{% macro _class_text(value) %}
    {% if value is boolean %}
        {% do return('true' if value else 'false') %}
    {% elif value is number and value % 1 == 0 %}
        {% do return(value | int | string) %}
    {% endif %}
    {% do return(value | string) %}
{% endmacro %}


{# The position of a class in the model, from 1. A placeholder has no classes, and accepts any. #}
{% macro _class_index(model, argument, value) %}
    {% set text = sqlbayes._respelled(sqlbayes._class_text(value), sqlbayes._truth_of(model.label_family)) %}
    {# Files spell truth as True or TRUE, and a label that is read as text keeps that. #}
    {% for own in model.classes if text in ['true', 'false'] and text not in model.classes and own | lower == text %}
        {% do return(model.classes.index(own) + 1) %}
    {% endfor %}
    {% if model.placeholder %}
        {% do return(1) %}
    {% elif text not in model.classes %}
        {% do sqlbayes._error(
            argument ~ " names the class '" ~ text ~ "', which the model does not have. Its classes are: "
            ~ model.classes[:20] | join(', ') ~ (', ...' if model.classes | length > 20 else '.')
        ) %}
    {% endif %}
    {% do return(model.classes.index(text) + 1) %}
{% endmacro %}


{# `owner` begins the message, as in "override needs". #}
{% macro _require_two_classes(owner, model, advice) %}
    {% if model.classes | length != 2 and not model.placeholder %}
        {% do sqlbayes._error(
            owner ~ ' two classes, so that what is for one is against the other, and ' ~ model.name ~ ' has '
            ~ model.classes | length ~ '. ' ~ advice ~ ', or make the label true or false.'
        ) %}
    {% endif %}
{% endmacro %}


{# The `deciding` of a macro that cannot do without a positive class. #}
{% macro _required_class(name, model, positive_class) %}
    {% if positive_class is not defined or positive_class is none %}
        {% do sqlbayes._error(name ~ ' needs positive_class, one of: ' ~ model.classes[:20] | join(', ') ~ '.') %}
    {% endif %}
    {% do return({'positive_class': positive_class}) %}
{% endmacro %}


{# An aggregate: the `column` of the class whose class_index is `index`. #}
{% macro _pivot(column, index) %}
    {% do return('max(case when class_index = ' ~ index ~ ' then ' ~ column ~ ' end)') %}
{% endmacro %}
