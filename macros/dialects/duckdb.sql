{% macro duckdb__sqlbayes_engine() %}
    {% do return({
        'double': 'double', 'singles': ['float'], 'materialized': 'materialized ', 'inlined': 'not materialized ',
        'numbers_rows': true, 'packs_rows': true, 'cheap_scans': true, 'optimistic': true,
        'max_joins': 100, 'max_terms': 1000,
    }) %}
{% endmacro %}

{% macro duckdb__sqlbayes_fail(message) %}
    {% do return('error(' ~ message ~ ')') %}
{% endmacro %}

{% macro duckdb__sqlbayes_is_finite(number) %}
    {% do return('isfinite(' ~ number ~ ')') %}
{% endmacro %}

{% macro duckdb__sqlbayes_is_fractional(expression) %}
    {% do return('regexp_full_match(typeof(' ~ expression ~ "), 'FLOAT|DOUBLE|DECIMAL.*[)]')") %}
{% endmacro %}

{% macro duckdb__sqlbayes_scaled_square(difference, scale) %}
    {# Overflow gives infinity here, so no clamp is needed. power() is several times slower than a product. #}
    {% set scaled = '((' ~ difference ~ ') * ' ~ scale ~ ')' %}
    {% do return(scaled ~ ' * ' ~ scaled) %}
{% endmacro %}

{% macro duckdb__sqlbayes_is_single(expression) %}
    {% do return('typeof(' ~ expression ~ ") = 'FLOAT'") %}
{% endmacro %}


{% macro duckdb__sqlbayes_exact(text) %}
    {% do return('(' ~ text ~ ' collate "C")') %}
{% endmacro %}


{% macro duckdb__sqlbayes_hash_integer(text) %}
    {% do return("cast('0x' || left(md5(" ~ text ~ '), 15) as bigint)') %}
{% endmacro %}

{% macro duckdb__sqlbayes_unpivot(relation, carried, columns, rescan) %}
    {% set width = columns.values() | first | length %}
    {% if rescan and width <= 32 %}
        {% for position in range(width) %}
            {% set selected = carried | list %}
            {% for name, expressions in columns.items() %}
                {% do selected.append(expressions[position] ~ ' as ' ~ name) %}
            {% endfor %}
    select {{ selected | join(', ') }} from {{ relation }}
    {{ 'union all' if not loop.last }}
        {% endfor %}
    {% else %}
        {% set selected = carried | list %}
        {% for name, expressions in columns.items() %}
            {% do selected.append('unnest([' ~ expressions | join(', ') ~ ']) as ' ~ name) %}
        {% endfor %}
    select
        {{ sqlbayes._list(selected) }}
    from {{ relation }}
    {% endif %}
{% endmacro %}

{% macro duckdb__sqlbayes_explode(relation, carried, array, name) %}
    select {{ (carried + ['unnest(' ~ array ~ ') as ' ~ name]) | join(', ') }}
    from {{ relation }}
{% endmacro %}

{% macro duckdb__sqlbayes_describe(relation) %}
    {% if not relation.external %}
        {% do return(adapter.get_columns_in_relation(relation)) %}
    {% endif %}
    {# A source's external_location may be a call of read_csv, which the adapter cannot describe. #}
    {% set columns = [] %}
    {% for row in run_query('describe select * from ' ~ relation.render()).rows %}
        {% do columns.append({'name': row[0], 'dtype': row[1]}) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{# A table's column names in lower case, if DuckDB stores it. Views, files and the tables of other systems have none. #}
{% macro _duckdb_stored_columns(relation) %}
    {% set place = sqlbayes._literals([relation.database, relation.schema, relation.identifier]) %}
    {% set query %}
        select lower(column_name)
        from duckdb_columns()
        where table_oid in (select table_oid from duckdb_tables())
            and database_oid in (select database_oid from duckdb_databases() where type = 'duckdb')
            and [database_name, schema_name, table_name] = [{{ place | join(', ') }}]
    {% endset %}
    {% do return([] if relation.external else run_query(sqlbayes._show_newlines(query)).rows | map('first') | list) %}
{% endmacro %}

{% macro duckdb__sqlbayes_row_identity(relation) %}
    {# A column of that name hides the rowid. #}
    {% set columns = sqlbayes._duckdb_stored_columns(relation) %}
    {% do return('rowid' if columns and 'rowid' not in columns else none) %}
{% endmacro %}

{% macro duckdb__sqlbayes_distinct_estimates(relation, columns) %}
    {# Only DuckDB's own tables keep estimates, and not for every type. Version 1 words them differently. #}
    {% if not sqlbayes._duckdb_stored_columns(relation) %}
        {% do return(none) %}
    {% endif %}
    {% set estimates = [] %}
    {% for column in columns %}
        {% set found = 'regexp_extract(cast(stats(' ~ column ~ ") as varchar), '(?i)approx.unique.?: ([1-9][0-9]*)', 1)" %}
        {% do estimates.append(
            'case when typeof(' ~ column ~ ") = 'BOOLEAN' then 2 else coalesce(try_cast(" ~ found ~ ' as double), 1e9) end as size_' ~ loop.index
        ) %}
    {% endfor %}
    {% set query = 'select ' ~ estimates | join(', ') ~ ' from ' ~ relation.render() ~ ' as source limit 1' %}
    {% set rows = run_query(sqlbayes._show_newlines(query)).rows %}
    {% do return(rows[0] | map('int') | list if rows else none) %}
{% endmacro %}

{% macro duckdb__sqlbayes_labels(pairs, index) %}
    {% do return({
        'select': 'select list(class_label order by class_index) as labels\n    from (' ~ pairs ~ ')',
        'join': 'cross join sqlbayes_labels as classes', 'label': 'classes.labels[' ~ index ~ ']',
    }) %}
{% endmacro %}

{% macro duckdb__sqlbayes_count_at_most(array, number, unrolled) %}
    {% set counted = 'len(list_filter(' ~ array ~ ', lambda edge: edge <= ' ~ number ~ '))' %}
    {% if not unrolled %}
        {% do return(counted) %}
    {% endif %}
    {# Comparisons in two levels are four times faster than the lambda, which is left for edges past the 36th. #}
    {% set lines = ['case'] %}
    {% for base in range(0, 36, 6) %}
        {% set branches = [] %}
        {% for position in range(base + 5, base, -1) %}
            {% do branches.append('when ' ~ number ~ ' >= ' ~ array ~ '[' ~ position ~ '] then ' ~ position) %}
        {% endfor %}
        {% do lines.append('    when ' ~ number ~ ' < coalesce(' ~ array ~ '[' ~ (base + 6) ~ "], 'infinity') then case") %}
        {% do lines.append('        ' ~ sqlbayes._fill(branches + ['else ' ~ base ~ ' end'], 16)) %}
    {% endfor %}
    {% do return((lines + ['    else ' ~ counted, 'end']) | join('\n        ')) %}
{% endmacro %}

{% macro duckdb__sqlbayes_array_without(elements, literals) %}
    {% do return('list_filter(' ~ elements ~ ', lambda word: word not in (' ~ literals | join(', ') ~ '))') %}
{% endmacro %}

{% macro duckdb__sqlbayes_lower(text) %}
    {% do return('lower(' ~ text ~ ')') %}
{% endmacro %}

{% macro duckdb__sqlbayes_words(text, loose) %}
    {% set matches = 'regexp_extract_all(' ~ text ~ ', ' ~ sqlbayes._literal(sqlbayes._word_pattern()) ~ ')' %}
    {% if not loose %}
        {% do return(matches) %}
    {% endif %}
    {# The regular expression engine pays per match, and a text has far fewer punctuation marks than words. #}
    {% do return(
        'case\n            when strlen(' ~ text ~ ') = length(' ~ text ~ ')'
        ~ ' then string_split(regexp_replace(' ~ text ~ ", '[^a-z0-9_ ]', ' ', 'g'), ' ')"
        ~ '\n            else ' ~ matches ~ '\n        end'
    ) %}
{% endmacro %}

{% macro duckdb__sqlbayes_squeeze_spaces(text) %}
    {% do return('regexp_replace(' ~ text ~ ', ' ~ sqlbayes._literal(sqlbayes._spaces_pattern()) ~ ", ' ', 'g')") %}
{% endmacro %}

{% macro duckdb__sqlbayes_word_ngrams(words, longest) %}
    {% set lists = [words] %}
    {% for size in range(2, longest + 1) %}
        {% set neighbours = [] %}
        {% for offset in range(1, size + 1) %}
            {% do neighbours.append(words ~ '[i + ' ~ offset ~ ']') %}
        {% endfor %}
        {% do lists.append(
            '[' ~ neighbours | join(" || ' ' || ") ~ ' for i in range(len(' ~ words ~ ') - ' ~ (size - 1) ~ ')]'
        ) %}
    {% endfor %}
    {% do return('list_concat(' ~ lists | join(', ') ~ ')') %}
{% endmacro %}

{% macro duckdb__sqlbayes_character_ngrams(text, longest) %}
    {% set lists = [] %}
    {% for size in range(1, longest + 1) %}
        {% do lists.append(
            '[substring(' ~ text ~ ', i + 1, ' ~ size ~ ') for i in range(length(' ~ text ~ ') - ' ~ (size - 1) ~ ')]'
        ) %}
    {% endfor %}
    {% do return('flatten([' ~ lists | join(', ') ~ '])') %}
{% endmacro %}
