{# The points that one cell earns for one class. Both layouts use these. #}


{# 1 for a row whose segment the model does not know, so that all segments pooled score it; otherwise 0. #}
{% macro _is_pooled(segment) %}
    {% do return('case when ' ~ segment ~ " = 'all' then 1 else 0 end") %}
{% endmacro %}
