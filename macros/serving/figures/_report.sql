{# What `model_figures` and `holdout_figures` share. #}

{# `_begin` for a macro that calls public ones, with the `relation` and the `options` to pass on. #}
{% macro _begin_report(name, relation, options, known) %}
    {% set model = sqlbayes._begin(name, relation, options, known) %}
    {% do return(dict(model, relation=relation, options=options) if model else none) %}
{% endmacro %}


{% macro _largest_classes(model) %}
    {% set query %}
select class_label, sum(row_count) as row_count
from ({{ sqlbayes.priors(model.relation, **model.options) }}) as priors
group by 1
order by 2 desc, 1
    {% endset %}
    {% do return(sqlbayes.fetch(query)) %}
{% endmacro %}


{#
    The label of the one of two `classes` that a report is about: the one `given`, or that of the model's order or its
    last override, or else the rarer. None for more classes.
#}
{% macro _reported_class(model, classes, given) %}
    {% set known = [given, (model.constraints or {}).get('positive_class')]
        + model.overrides[-1:] | map(attribute='positive_class') | list %}
    {% set index = sqlbayes._positive_index(model, (known | reject('none') | list + [none])[0]) %}
    {% if classes | length != 2 %}
        {% do return(none) %}
    {% endif %}
    {% set is_larger = index == sqlbayes._class_index(model, 'a label', classes[0].class_label) %}
    {% do return(classes[0 if is_larger else 1].class_label) %}
{% endmacro %}
