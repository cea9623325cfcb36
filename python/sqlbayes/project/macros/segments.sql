{# Reading the results of a segmented model, which start with its group_by columns. #}

{# A query's quoted columns. A macro renames a segment's column that clashes with its own, so they are read from the result. #}
{% macro result_names(query) %}
    {% set names = [] %}
    {% for name in run_query('select * from (' ~ query ~ ') as results limit 0').column_names %}
        {% do names.append(adapter.quote(name)) %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{% macro segment_keys(query, group_by) %}
    {% do return(result_names(query)[:group_by | length] if group_by else []) %}
{% endmacro %}


{#
    A query's rows of one segment, without the segment's columns. `segment` has the model's `group_by`, the `table`
    that report/segments.sql builds, and a `place` in it.
#}
{% macro of_segment(query, segment) %}
    {% if not segment.group_by %}
        {% do return(query) %}
    {% endif %}
    {% set names, count = result_names(query), segment.group_by | length %}
select results.{{ names[count:] | join(', results.') }}
from ({{ query }}) as results
inner join {{ segment.table }} as chosen on chosen.place = {{ segment.place }}
    {% for key in names[:count] %}
    and (results.{{ key }} = chosen.key_{{ loop.index }} or (results.{{ key }} is null and chosen.key_{{ loop.index }} is null))
    {% endfor %}
{% endmacro %}
