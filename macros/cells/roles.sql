{# The columns that are not features: the label, the weight and the segments. #}


{# A row's frequency weight, or 1 without a `name`. It stops the query at a NULL, negative or infinite one. #}
{% macro _weight_of(source, name) %}
    {% if not name %}
        {% do return(sqlbayes._cast(1, 'double')) %}
    {% endif %}
    {% set column = sqlbayes._column(source, name, 'sample_weight', numeric=true) %}
    {% set weight = sqlbayes._cast(column.sql, 'double') %}
    {% set message = sqlbayes._message([
        "the sample_weight column '" ~ name ~ "' holds ",
        'coalesce(' ~ sqlbayes._cast(column.sql, 'text') ~ ", 'NULL')",
        '. Weights must be finite numbers of 0 or more: correct or filter out those rows.',
    ]) %}
    {% do return(
        'case when ' ~ weight ~ ' between 0 and 1e100 then ' ~ weight
        ~ '\n            when ' ~ sqlbayes._fail(message) ~ ' then 0 end'
    ) %}
{% endmacro %}


{# The conditions under which a row counts as an example: it has a label, and a weight other than 0. #}
{% macro _labelled(source, label, sample_weight) %}
    {% set conditions = [sqlbayes._is_present(sqlbayes._column(source, label, 'the label'))] %}
    {% if sample_weight %}
        {% set weight = sqlbayes._column(source, sample_weight, 'sample_weight', numeric=true) %}
        {% do conditions.append('coalesce(' ~ weight.sql ~ ', 1) <> 0') %}
    {% endif %}
    {% do return(conditions) %}
{% endmacro %}


{# The text that identifies a row's segment, from columns that have `sql` and `family`. 'all' is the pooled one. #}
{% macro _segment_key(columns, fold=none) %}
    {% set texts = [] %}
    {% for column in columns %}
        {% do texts.append(sqlbayes._text_of(column.sql, column.family, column.truth)) %}
    {% endfor %}
    {% set key = sqlbayes._joined_key(texts) if texts else "'all'" %}
    {% do return(sqlbayes._cast(fold, 'text') ~ " || '/' || " ~ key if fold else key) %}
{% endmacro %}


{# The group_by columns. Each has a `value` in its own type, in which NaN and infinities join the NULL segment. #}
{% macro _segment_columns(source, names, stored=[], role='group_by') %}
    {% set columns = [] %}
    {% for name in names %}
        {% set column = sqlbayes._column(source, name, role) %}
        {% set if_present %}case when {{ sqlbayes._is_present(column) }} then {{ column.sql }} end{% endset %}
        {% do columns.append(dict(
            column,
            value=if_present if sqlbayes._may_be_fractional(column.family) else column.sql,
            truth=sqlbayes._truth_of(stored[loop.index0].family) if stored else none,
        )) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}
