{# A report on two classes has the unit of `points_table` throughout: log odds. #}

{#
    How many of the report's points one of `scorecard` makes, once it is taken relative to the mean of the classes. Two
    classes then each have half of their log odds.
#}
{% macro _points_factor(model) %}
    {% do return(2 if model.classes | length == 2 else 1) %}
{% endmacro %}


{# A query of the `average` that `points_table` takes off each feature's log odds of `positive`, or none. #}
{% macro _average_odds(model, positive) %}
    {% if positive is none or not model.alpha %}
        {% do return(none) %}
    {% endif %}
    {% set sign = '' if sqlbayes._class_index(model, 'positive_class', positive) == 2 else '-' %}
    {% set query %}{% call sqlbayes._query('averages') %}
{{ sqlbayes._open_model(model) }}
{{ sqlbayes._scorecard(model) }}
{{ sqlbayes._cell_odds(model) }}
select {{ sqlbayes._report_columns(model, 'segments', {'feature': 'feature', 'average': sign ~ 'average'}) }}
from sqlbayes_cells as cells
{{ sqlbayes._own_segments(model, 'cells') }}
where is_missing
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# The rows of a chart, with their points times `factor` and less their feature's of the `averages`. #}
{% macro _in_log_odds(rows, factor, averages) %}
    {% for row in rows if row.points is not none %}
        {% do row.update({'points': factor * row.points - (averages.get(row.feature) or 0)}) %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}


{#
    The rows of `points_table`, each with the values of its `segment`. There are none if it has over 1,000, and the
    result is none for a model that has no such table.
#}
{% macro _listed_points(model, positive) %}
    {% if positive is none or not model.alpha or model.features | rejectattr('type.is_coded') | list %}
        {% do return(none) %}
    {% endif %}
    {% set table, listed = sqlbayes.points_table(model.relation, positive, **model.options), [] %}
    {% set rows = sqlbayes.fetch('select * from (' ~ table ~ ') as bands limit 1001') %}
    {% for row in rows if rows | length <= 1000 %}
        {% set cells, count = row.items() | list, model.group_by | length %}
        {% do listed.append(dict(cells[count:], segment=cells[:count] | map('last') | list)) %}
    {% endfor %}
    {% do return(listed) %}
{% endmacro %}
