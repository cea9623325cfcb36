{% macro duckdb__sqlbayes_engine() %}
    {% do return({
        'double': 'double', 'singles': ['float'], 'materialized': 'materialized ', 'inlined': 'not materialized ',
        'numbers_rows': true, 'packs_rows': true, 'has_private_tables': true, 'replaces_tables': true,
        'max_joins': 100, 'max_terms': 1000, 'cached_groups': 16384,
    }) %}
{% endmacro %}

{#
    DuckDB turns unusual spaces into plain ones outside literals, and loses track of those after a quote in a block
    comment.
#}
{% macro duckdb__sqlbayes_literal(text) %}
    {% set plain = sqlbayes.default__sqlbayes_literal(text) %}
    {% set spaces = '\u00a0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u200b\u200c\u200d'
        ~ '\u200e\u200f\u202f\u205f\u2060\u3000\ufeff' %}
    {% if not modules.re.search('[' ~ spaces ~ ']', text) %}
        {% do return(plain) %}
    {% endif %}
    {% set spelled = namespace(text=plain) %}
    {% for code in [160] + range(8192, 8208) | list + [8239, 8287, 8288, 12288, 65279] %}
        {% set spelled.text = spelled.text.replace(spaces[loop.index0], "' || chr(" ~ code ~ ") || '") %}
    {% endfor %}
    {% do return('(' ~ spelled.text ~ ')') %}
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

{% macro duckdb__sqlbayes_is_text(expression) %}
    {% do return('regexp_matches(typeof(' ~ expression ~ "), '^(VARCHAR|ENUM)')") %}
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
    {% set selected = carried | list %}
    {% for name, expressions in columns.items() %}
        {% do selected.append('unnest([' ~ expressions | join(', ') ~ ']) as ' ~ name) %}
    {% endfor %}
    select {{ sqlbayes._row(selected) }} from {{ relation }}
{% endmacro %}


{% macro duckdb__sqlbayes_uncollated(text) %}
    {% do return('decode(encode(' ~ text ~ '))') %}
{% endmacro %}


{% macro duckdb__sqlbayes_shortcut(quick, general) %}
    {# Checks cost more than arithmetic here, and a branch runs only on the rows that reach it. #}
    {% set either -%}
        coalesce(
            {{ quick }},
            -- That is quick, but NULL if any term is missing. Only such rows are summed again, with checks.
            {{ general }}
        )
    {%- endset %}
    {% do return(either) %}
{% endmacro %}


{% macro duckdb__sqlbayes_bucket_of(expressions, count) %}
    {% do return('cast(hash(' ~ expressions ~ ') % ' ~ count ~ ' as integer)') %}
{% endmacro %}


{% macro duckdb__sqlbayes_explode(relation, carried, array, name) %}
    select {{ (carried + ['unnest(' ~ array ~ ') as ' ~ name]) | join(', ') }}
    from {{ relation }}
{% endmacro %}

{% macro duckdb__sqlbayes_describe(relation) %}
    {% set listed = [] if relation.external else adapter.get_columns_in_relation(relation) %}
    {% if not relation.external and '.' not in listed | map(attribute='name') | join %}
        {% do return(listed) %}
    {% endif %}
    {# The adapter cannot describe an external_location that calls read_csv, and lists a struct's fields as columns. #}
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
    {% do return([] if relation.external else sqlbayes._run(query).rows | map('first') | list) %}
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
    {% set query -%}
        select
        {%- for column in columns %}
            case when typeof({{ column }}) = 'BOOLEAN' then 2 else coalesce(try_cast(
                regexp_extract(cast(stats({{ column }}) as varchar), '(?i)approx.unique.?: ([1-9][0-9]*)', 1) as double
            ), 1e9) end as size_{{ loop.index }}{{ ',' if not loop.last }}
        {%- endfor %}
        from {{ relation.render() }} as source
        limit 1
    {%- endset %}
    {% set rows = sqlbayes._run(query).rows %}
    {% do return(rows[0] | map('int') | list if rows else none) %}
{% endmacro %}


{% macro duckdb__sqlbayes_count_at_most(array, number, unrolled) %}
    {% do return('len(list_filter(' ~ array ~ ', lambda edge: edge <= ' ~ number ~ '))') %}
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
    {% set words -%}
        case
            -- A text with as many bytes as characters is ASCII, and is quicker to split than to search for words.
            when strlen({{ text }}) = length({{ text }})
                then string_split(regexp_replace({{ text }}, '[^a-z0-9_ ]', ' ', 'g'), ' ')
            else {{ matches }}
        end
    {%- endset %}
    {% do return(words) %}
{% endmacro %}

{% macro duckdb__sqlbayes_squeeze_spaces(text) %}
    {% do return('regexp_replace(' ~ text ~ ', ' ~ sqlbayes._literal(sqlbayes._spaces_pattern()) ~ ", ' ', 'g')") %}
{% endmacro %}

{% macro duckdb__sqlbayes_word_ngrams(words, longest) %}
    {% do return(sqlbayes._duckdb_ngrams(words, longest, " || ' ' || ")) %}
{% endmacro %}


{% macro duckdb__sqlbayes_character_ngrams(text, longest) %}
    {# substring() walks from the start of the text for every piece. #}
    {% set grams = sqlbayes._duckdb_ngrams('letters', longest, ' || ') %}
    {% set of_text %}[{{ grams }} for letters in [regexp_extract_all({{ text }}, '(?s).')]][1]{% endset %}
    {% do return(of_text) %}
{% endmacro %}


{% macro _duckdb_ngrams(units, longest, joint) %}
    {% set lists = [units] %}
    {% for size in range(2, longest + 1) %}
        {% set gram = sqlbayes._each(units ~ '[i + #]', range(1, size + 1)) | join(joint) %}
        {% set grams %}[{{ gram }} for i in range(len({{ units }}) - {{ size - 1 }})]{% endset %}
        {% do lists.append(grams) %}
    {% endfor %}
    {% do return('list_concat(' ~ lists | join(', ') ~ ')' if longest > 1 else units) %}
{% endmacro %}


{% macro duckdb__sqlbayes_replace_all(text, pattern, replacement) %}
    {% do return('regexp_replace(' ~ text ~ ', ' ~ pattern ~ ', ' ~ replacement ~ ", 'g')") %}
{% endmacro %}


{% macro duckdb__sqlbayes_drop_tables(relations) %}
    {# dbt closes the connection when the model is built, which drops its temporary tables. #}
    {% do sqlbayes.default__sqlbayes_drop_tables(relations) if not sqlbayes._has_private_tables() %}
{% endmacro %}
