{# Fails, with the rows of `evaluate` at fault, if the model's `metric` on the labelled `source` is below `value`. #}
{% test min_metric(model, source, metric, value, version=none) %}
{{ sqlbayes._metric_bound(model, source, metric, '<', value, version) }}
{% endtest %}


{# The same, if the metric is above `value`. #}
{% test max_metric(model, source, metric, value, version=none) %}
{{ sqlbayes._metric_bound(model, source, metric, '>', value, version) }}
{% endtest %}


{# A metric that cannot be measured, as on no rows, fails too: a gate must not open by default. #}
{% macro _metric_bound(model, source, metric, comparison, value, version) %}
    {% set evaluation = sqlbayes.evaluate(model, source, version=version) %}
    {% if not execute %}
        {% do return(evaluation) %}
    {% endif %}
    {% set metric = sqlbayes._choice('metric', metric, sqlbayes._metric_names()) %}
    {% set limit = sqlbayes._number(sqlbayes._real('value', value)) %}
    {# The outer join leaves a row of NULLs where a segmented model has no result at all. #}
    {% set query %}
select evaluation.*
from (select 1 as one) as once
left join (
{{ evaluation }}
) as evaluation on true
    {% if flags.EMPTY %}
where false
    {% else %}
where {{ metric }} is null or {{ metric }} {{ comparison }} {{ limit }}
    {% endif %}
    {% endset %}
    {% set rows = sqlbayes._best_seen(source, 'evaluate') %}
    {% set bound = ('at least ' if comparison == '<' else 'at most ') ~ value %}
    {% set subject = metric ~ ' on ' ~ rows.name ~ ' must be ' ~ bound %}
    {% do return(sqlbayes._alarm(subject, query, rows)) %}
{% endmacro %}
