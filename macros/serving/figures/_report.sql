{# What `model_figures` and `holdout_figures` share. #}

{# `_begin` for a macro that calls public ones, with the `relation` and the `options` to pass on. #}
{% macro _begin_report(name, relation, options) %}
    {% set model = sqlbayes._begin(name, relation, options, []) %}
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
