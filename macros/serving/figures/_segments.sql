{# Reading the results of a segmented model, which start with its group_by columns. #}

{# Their quoted names, read from the result, since a macro renames a segment's column that clashes with its own. #}
{% macro _segment_names(query, model) %}
    {% set names = [] %}
    {% for name in (sqlbayes._column_names(query)[:model.group_by | length] if model.group_by else []) %}
        {% do names.append(sqlbayes._quote(name)) %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{# A row per segment, or one if there is none: its values as key_1, key_2, ..., its row_count and its place by size. #}
{% macro _segment_sizes(model) %}
    {% set priors = sqlbayes.priors(model.relation, **model.options) %}
    {% set keys = sqlbayes._segment_names(priors, model) %}
select
    {% for key in keys %}{{ key }} as key_{{ loop.index }}, {% endfor %}
    sum(row_count) as row_count,
    row_number() over (order by {{ (['sum(row_count) desc'] + keys) | join(', ') }}) as place
from ({{ priors }}) as priors
{{ sqlbayes._group_by(keys) }}
{% endmacro %}


{# A query's rows of the segment at this `place` of `sizes`, without the segment's columns. #}
{% macro _of_segment(query, model, sizes, place) %}
    {% if not model.group_by %}
        {% do return(query) %}
    {% endif %}
    {% set names, count = [], model.group_by | length %}
    {% for name in sqlbayes._column_names(query) %}
        {% do names.append('results.' ~ sqlbayes._quote(name)) %}
    {% endfor %}
select {{ names[count:] | join(', ') }}
from ({{ query }}) as results
inner join ({{ sizes }}) as chosen on chosen.place = {{ place }}
    {% for key in names[:count] %}
    and ({{ key }} = chosen.key_{{ loop.index }} or ({{ key }} is null and chosen.key_{{ loop.index }} is null))
    {% endfor %}
{% endmacro %}


{# The rows of `evaluate` as `segments`, and each metric's mean over them, weighted by their rows. #}
{% macro _over_segments(segments) %}
    {% set names = segments[0] | list %}
    {% set metrics = {'row_count': segments | map(attribute='row_count') | sum} %}
    {% for name in names[names.index('row_count') + 1:] %}
        {% set known, parts = segments | rejectattr(name, 'none') | list, [] %}
        {% for segment in known %}
            {% do parts.append(segment[name] * segment.row_count) %}
        {% endfor %}
        {% set row_count = known | map(attribute='row_count') | sum %}
        {% do metrics.update({name: (parts | sum) / row_count if known else none}) %}
    {% endfor %}
    {% do return(dict(metrics, segments=segments)) %}
{% endmacro %}
