{# Matching the labels of a source with the classes of a model. #}

{# The text of the source's label, spelled as the model's classes are. #}
{% macro _label_text(model, source) %}
    {% set label = sqlbayes._column(source, model.label, "the model's label") %}
    {% do return(sqlbayes._text_of(label.sql, label.family, sqlbayes._truth_of(model.label_family))) %}
{% endmacro %}


{# A condition on the source: its label is one of the model's classes. #}
{% macro _has_known_label(model, source) %}
    {% set classes = sqlbayes._literals(model.classes) | join(', ') %}
    {% do return(sqlbayes._label_text(model, source) ~ ' in (' ~ classes ~ ')' if classes else 'false') %}
{% endmacro %}
