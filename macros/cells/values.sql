{#
    Reading the cells of the user's table: features, labels, weights and segments. The SQL is this warehouse's, unless
    an export names its `dialect`.
#}

{% macro _double_of(expression, family, dialect=none) %}
    {% do return(expression if family == 'double' else sqlbayes._cast(expression, 'double', dialect)) %}
{% endmacro %}


{# A cell as a double, with NULL for NaN and infinities. #}
{% macro _number_of(expression, family, dialect=none) %}
    {% set number = sqlbayes._double_of(expression, family, dialect) %}
    {% do return(
        number if family == 'integer'
        else 'case when ' ~ sqlbayes._is_finite(number, dialect) ~ ' then ' ~ number ~ ' end'
    ) %}
{% endmacro %}


{#
    A number as it is compared with bin edges. A 32-bit float stands for every number that rounds to it, so it
    reaches an edge within its own rounding error, and sets one at its shortest spelling if that is lower.
#}
{% macro _edge_number_of(expression, family, sets_edges=false, dialect=none) %}
    {% set number = sqlbayes._number_of(expression, family, dialect) %}
    {% if family not in ['single', 'unknown'] %}
        {% do return(number) %}
    {% endif %}
    {% set half_step = 'power(2e0, floor(ln(abs(' ~ number ~ ')) / ln(2e0) + 1e-12) - 24)' %}
    {% set moved = 'least(' ~ number ~ ', ' ~ sqlbayes._cast(sqlbayes._cast(expression, 'text'), 'double') ~ ')' if sets_edges
        else number ~ ' + 0.999999e0 * ' ~ half_step %}
    {% set is_single = (sqlbayes._is_single(expression, dialect) ~ ' and ' if family == 'unknown' else '')
        ~ number ~ ' <> 0' %}
    {% do return('case when ' ~ is_single ~ ' then ' ~ moved ~ ' else ' ~ number ~ ' end') %}
{% endmacro %}


{#
    The one rule of equality: two categories, classes or segments are the same value if these texts have the same
    bytes. A number has one spelling whatever its type (1, 1.0 and 1.00 all give '1'), and NaN and infinities give
    NULL. `truth` is how the model spells true and false, if it does: as 'words' or as 'digits'.
#}
{% macro _text_of(expression, family, truth=none, dialect=none) %}
    {% set text = expression if family == 'text' else sqlbayes._cast(expression, 'text', dialect) %}
    {% set spelled = sqlbayes._exact(text, dialect) if family in ['text', 'other', 'unknown'] else text %}
    {% if family == 'unknown' %}
        {% set is_fractional = sqlbayes._is_fractional(expression, dialect) %}
        {% set number = sqlbayes._number_text(expression, sqlbayes._engine(dialect).fractions, dialect) %}
        {% set either = 'case when ' ~ is_fractional ~ ' then ' ~ number ~ ' else ' ~ text ~ ' end' %}
        {% set spelled = sqlbayes._exact(either, dialect) %}
    {% elif sqlbayes._may_be_fractional(family) %}
        {% set spelled = sqlbayes._number_text(expression, family, dialect) %}
    {% endif %}
    {% set words, digits = ["'true'", "'false'"], ["'1'", "'0'"] %}
    {% if truth == 'words' and (family == 'unknown' or sqlbayes._is_numeric(family)) %}
        {% do return('coalesce(' ~ sqlbayes._case(spelled, digits, words) ~ ', ' ~ spelled ~ ')') %}
    {% elif truth == 'digits' and family in ['unknown', 'boolean'] %}
        {% do return('coalesce(' ~ sqlbayes._case(spelled, words, digits) ~ ', ' ~ spelled ~ ')') %}
    {% endif %}
    {% do return(spelled) %}
{% endmacro %}


{% macro _number_text(expression, family, dialect=none) %}
    {% set text = sqlbayes._cast(expression, 'text', dialect) %}
    {# Going through text keeps a 32-bit 0.1 at 0.1, and is a valid cast from any type. #}
    {% set number = expression if family == 'double' else sqlbayes._cast(text, 'double', dialect) %}
    {% set whole = sqlbayes._cast(sqlbayes._cast(number, 'integer', dialect), 'text', dialect) %}
    {% set shortest = sqlbayes._double_text(number, dialect) %}
    {% set branches = [
        'when abs(' ~ number ~ ') < 9e15 then case when ' ~ number ~ ' = floor(' ~ number ~ ')',
        'then ' ~ whole ~ ' else ' ~ shortest ~ ' end',
        'when ' ~ sqlbayes._is_finite(number, dialect) ~ ' then ' ~ (shortest if family == 'double' else text),
    ] %}
    {% if family in ['fraction', 'unknown'] %}
        {# A decimal with more than the 15 digits that a double is sure to hold keeps them all. #}
        {% set trimmed = 'regexp_replace(' ~ text ~ ", '[.]?0*$', '')" %}
        {% set digits = 'regexp_replace(replace(' ~ trimmed ~ ", '.', ''), '^-?0*', '')" %}
        {% do branches.insert(0,
            'when ' ~ text ~ " like '%.%' and lower(" ~ text ~ ") not like '%e%' and length(" ~ digits ~ ') > 15 then ' ~ trimmed
        ) %}
    {% endif %}
    {% do return('case ' ~ branches | join(' ') ~ ' end') %}
{% endmacro %}


{% macro _may_be_fractional(family) %}
    {% do return(family in ['double', 'single', 'fraction', 'unknown']) %}
{% endmacro %}


{# How a stored label or segment of this family spells true and false. #}
{% macro _truth_of(family) %}
    {% do return('words' if family == 'boolean' else 'digits' if sqlbayes._is_numeric(family) else none) %}
{% endmacro %}


{# A condition: the column's cell is not NULL, NaN or infinite. #}
{% macro _is_present(column, dialect=none) %}
    {% if not sqlbayes._may_be_fractional(column.family) %}
        {% do return(column.sql ~ ' is not null') %}
    {% elif column.family != 'unknown' %}
        {% do return(sqlbayes._number_of(column.sql, column.family, dialect) ~ ' is not null') %}
    {% endif %}
    {% set number = column.sql if sqlbayes._engine(dialect).fractions == 'double'
        else sqlbayes._cast(sqlbayes._cast(column.sql, 'text', dialect), 'double', dialect) %}
    {% do return(
        'case when ' ~ sqlbayes._is_fractional(column.sql, dialect)
        ~ ' then coalesce(' ~ sqlbayes._is_finite(number, dialect) ~ ', false)'
        ~ ' else ' ~ column.sql ~ ' is not null end'
    ) %}
{% endmacro %}


{# A row's frequency weight. It stops the query at a NULL, negative or infinite one. #}
{% macro _weight_of(source, name) %}
    {% set column = sqlbayes._column(source, name, 'sample_weight', numeric=true) %}
    {% set weight = sqlbayes._cast(column.sql, 'double') %}
    {% set message = sqlbayes._message([
        "the sample_weight column '" ~ name ~ "' holds ", 'coalesce(' ~ sqlbayes._cast(column.sql, 'text') ~ ", 'NULL')",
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
        {% do conditions.append('coalesce(' ~ sqlbayes._column(source, sample_weight, 'sample_weight', true).sql ~ ', 1) <> 0') %}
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
        {% set present = sqlbayes._is_present(column) %}
        {% set value = 'case when ' ~ present ~ ' then ' ~ column.sql ~ ' end' if sqlbayes._may_be_fractional(column.family) else column.sql %}
        {% do columns.append(dict(column, value=value, truth=sqlbayes._truth_of(stored[loop.index0].family) if stored else none)) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{% macro _missing_code() %}
    {% do return('(missing)') %}
{% endmacro %}


{# A finite double as text that every engine spells alike, to be hashed. Engines print fractions differently. #}
{% macro _portable_text(x) %}
    {% set whole -%}
        case when abs({{ x }}) >= 9e15 or {{ x }} <> floor(least(greatest({{ x }}, -9e15), 9e15))
            then sign({{ x }}) * floor((ln(abs({{ x }})) + 800) * 1e8) else {{ x }} end
    {%- endset %}
    {% do return(sqlbayes._cast(sqlbayes._cast(whole, 'integer'), 'text')) %}
{% endmacro %}


{% macro _is_moment(column) %}
    {% do return(sqlbayes._other_sort(column.type or '') in ['date', 'timestamp']) %}
{% endmacro %}


{# A column's cell as text that depends neither on the engine nor on the connection's time zone. #}
{% macro _portable_cell(column) %}
    {% if sqlbayes._is_moment(column) %}
        {% do return(sqlbayes._portable_text('floor(' ~ sqlbayes._epoch_seconds(column.sql) ~ ')')) %}
    {% elif sqlbayes._other_sort(column.type or '') == 'list' %}
        {% do return(sqlbayes._tag_text(column.sql, none)) %}
    {% endif %}
    {% do return(sqlbayes._text_of(column.sql, column.family)) %}
{% endmacro %}
