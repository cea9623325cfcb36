{# Small things that both learners use. #}

{# What `_softmax` and `_each_class` need of a plan. A learner's scores are finite, so no class can vanish. #}
{% macro _learner_layout(classes, wide) %}
    {% do return(sqlbayes._new_plan(classes, wide, can_vanish=false)) %}
{% endmacro %}


{# The model's features whose cell type has a `flag`, such as 'is_binned'. #}
{% macro _features_whose_type(model, flag) %}
    {% set features = [] %}
    {% for feature in model.features if feature.type[flag] %}
        {% do features.append(feature) %}
    {% endfor %}
    {% do return(features) %}
{% endmacro %}


{# A SELECT of {column: its value in each row}. #}
{% macro _constant_rows(columns) %}
    {% do return(sqlbayes._unpivot('(select 1 as one) as once', [], columns)) %}
{% endmacro %}
