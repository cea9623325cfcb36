{# From the table that an export reads to its codes, with the edges and the segments written in as literals. #}

{# The key of the row's segment, from the columns that hold the `texts` of its group_by cells. #}
{% macro _frozen_segment(texts, segments) %}
    {% set branches = [] %}
    {% for segment in segments %}
        {% set conditions = [] %}
        {% for text in segment.texts %}
            {% set test = ' is null' if text is none else ' = ' ~ sqlbayes._literal(text) %}
            {% do conditions.append(texts[loop.index0] ~ test) %}
        {% endfor %}
        {% do branches.append('when ' ~ conditions | join(' and ') ~ ' then ' ~ sqlbayes._literal(segment.key)) %}
    {% endfor %}
    {% do return('case ' ~ branches | join(' ') ~ " else 'all' end" if branches else "'all'") %}
{% endmacro %}


{#
    CTEs ending in sqlbayes_coded, which has the carried columns, the segment and each feature's code, and a row_key if
    there are tokens. `numbers` are those of `_read_scorecard`.
#}
{% macro _frozen_rows(plan, numbers, verbatim, dialect) %}
{% set model, reader, segments = plan.model, sqlbayes._cell_dialect(dialect), numbers.segments[1:] %}
{% set columns, cells, codes, texts = dict(plan.carried), plan.carried | list, plan.carried | list, [] %}
{% for stored in model.segments %}
    {% set name = 'segment_' ~ loop.index %}
    {% set known = segments | map(attribute='texts') | map(attribute=loop.index0) | reject('none') | list %}
    {% set as_feature = {'truth': sqlbayes._truth_of(stored.family), 'type': sqlbayes._category_type()} %}
    {% set text = sqlbayes._frozen_category('given_' ~ name, as_feature, known, reader) %}
    {% do columns.update({'given_' ~ name: sqlbayes._frozen_column(model.group_by[loop.index0])}) %}
    {% do cells.append(sqlbayes._placeholder('_' ~ name, text, verbatim, reader) ~ ' as ' ~ name) %}
    {% do texts.append(name) %}
{% endfor %}
{% do codes.extend([sqlbayes._frozen_segment(texts, segments) ~ ' as segment'] if texts else []) %}
{% for feature in model.features %}
    {% set column, known = 'raw_' ~ feature.alias, numbers.codes.get(feature.name, {}) %}
    {% do columns.update({column: sqlbayes._frozen_column(feature.column)}) %}
    {% do cells.append(sqlbayes._frozen_cell(feature, column, known, verbatim, dialect) ~ ' as ' ~ feature.input) %}
    {% set edges = numbers.edges.get(feature.name, []) %}
    {% do codes.append(sqlbayes._literal_bin(feature, edges) | trim if feature.type.is_binned else feature.input) %}
{% endfor %}
{% set has_tokens = model.features | selectattr('type.is_list') | list %}
{% do codes.extend(['row_number() over () as row_key'] if has_tokens else []) %}
sqlbayes_columns as (
    select {{ sqlbayes._row(sqlbayes._aliased(columns)) }} from sqlbayes_input as source
),
sqlbayes_rows as (
    select {{ sqlbayes._list(cells) }} from sqlbayes_columns
),
sqlbayes_coded as (
    select {{ sqlbayes._list(codes) }} from sqlbayes_rows
),
{% endmacro %}
