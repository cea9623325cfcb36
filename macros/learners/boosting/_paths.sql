{#
    The two long joins of a round go through the table of each row's cells. That table is the same for all paths, so it
    holds path 0 alone, and the paths travel through it side by side, as columns. A key of another path is that of
    path 0 plus the path.

    `names` are templates for `_each_class`, such as 'gradient@'.
#}

{# The columns path<n>_<name>, for each path and fitted class. #}
{% macro _path_columns(job, names) %}
    {% set columns = [] %}
    {% for name in sqlbayes._class_columns(job, names) %}
        {% do columns.extend(sqlbayes._each('path#_' ~ name, range(job.paths))) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{% macro _class_columns(job, names) %}
    {% set columns = [] %}
    {% for name in names %}
        {% do columns.extend(sqlbayes._each_class(job.fitted_classes, name) if '@' in name else [name]) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{# A SELECT of the `relation` with its paths as columns. They are NULL for a path that lacks the `key`. #}
{% macro _paths_to_columns(job, relation, key, names) %}
    {% set path, columns, has_several = 'mod(' ~ key ~ ', ' ~ job.paths ~ ')', [], job.paths > 1 %}
    {% for name in sqlbayes._class_columns(job, names) %}
        {% set value = 'max(case when path = # then ' ~ name ~ ' end)' if has_several else name %}
        {% do columns.extend(sqlbayes._each(value ~ ' as path#_' ~ name, range(job.paths))) %}
    {% endfor %}
    select
        {{ sqlbayes._and_class(job, 'first_key as ' ~ key) }},
        {{ sqlbayes._list(columns) }}
    from (select *, {{ path }} as path, {{ key }} - {{ path }} as first_key from {{ relation }}) as by_path
    {{ sqlbayes._group_by(['first_key'] + job.by_class) if has_several }}
{% endmacro %}


{# The reverse. #}
{% macro _paths_to_rows(job, relation, key, names) %}
    {% set plain, spread = sqlbayes._class_columns(job, names), {'path': range(job.paths) | list} %}
    {% for name in plain %}
        {% do spread.update({name: sqlbayes._each('path#_' ~ name, range(job.paths))}) %}
    {% endfor %}
    select {{ sqlbayes._row([key ~ ' + path as ' ~ key] + job.by_class + plain) }}
    from ({{ sqlbayes._unpivot(relation, [key] + job.by_class, spread) }}) as by_path
    where {{ plain[0] }} is not null
{% endmacro %}
