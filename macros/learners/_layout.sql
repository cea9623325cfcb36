{# What `_softmax` and `_each_class` need of a plan. A learner's scores are finite, so no class can vanish. #}
{% macro _learner_layout(classes, wide) %}
    {% do return(sqlbayes._new_plan(classes, wide, can_vanish=false)) %}
{% endmacro %}
