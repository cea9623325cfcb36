{#
    Reading a table whose column types are not known, by the scorer's own rules. Where the `dialect` can ask for a type,
    the query does, as `predict` does of a CTE. sqlglot cannot translate that, so for another engine it is added
    to `verbatim`.
#}

{# The dialect whose helpers read the cells of an export to `dialect`. #}
{% macro _cell_dialect(dialect) %}
    {% set dialect = 'spark' if dialect == 'databricks' else dialect %}
    {% set asking = ['athena', 'bigquery', 'duckdb', 'postgres', 'snowflake', 'spark', 'sqlite', 'trino'] %}
    {% do return(dialect if dialect in asking else 'portable') %}
{% endmacro %}


{# SQLite reads the quoted name of an absent column as a string, unless it is qualified. #}
{% macro _frozen_column(name) %}
    {% do return('source.' ~ sqlbayes._output_name(name)) %}
{% endmacro %}


{# What stands for `expression` in the export's `sql`. #}
{% macro _placeholder(name, expression, verbatim, dialect) %}
    {% if dialect in ['portable', sqlbayes._own_dialect()] %}
        {% do return(expression) %}
    {% endif %}
    {% do verbatim.update({'sqlbayes_read_' ~ name ~ '_': expression}) %}
    {% do return('sqlbayes_read_' ~ name ~ '_') %}
{% endmacro %}


{# A feature's cell, from the `column` that holds it as it came. `known` are the model's categories of it. #}
{% macro _frozen_cell(feature, column, known, verbatim, dialect) %}
    {% set reader = sqlbayes._cell_dialect(dialect) %}
    {% set has_singles = reader != 'portable' and sqlbayes._single_types(reader) %}
    {% set number = {'sql': column, 'family': 'unknown' if has_singles else 'fraction'} %}
    {% if feature.part == 'missing' %}
        {% set is_present = sqlbayes._is_present(number, reader) if feature.is_number else column ~ ' is not null' %}
        {% do return(sqlbayes._placeholder(feature.alias, sqlbayes._missing_flag(is_present), verbatim, reader)) %}
    {% elif feature.part %}
        {% set name = 'sqlbayes_date_' ~ feature.alias ~ '_' %}
        {% do verbatim.update({name: sqlbayes._helper_of(dialect, 'date_part')(column, feature.part)}) %}
        {% set part = {'sql': sqlbayes._date_name(name, feature.part), 'family': 'text'} %}
        {% do return(sqlbayes._cell(part, feature, 'portable')) %}
    {% elif feature.kind == 'tags' and feature.delimiter %}
        {% set exact = sqlbayes._text_of(column, 'other', dialect=reader) %}
        {% set text = sqlbayes._placeholder(feature.alias, exact, verbatim, reader) %}
        {% set delimiter = sqlbayes._literal(feature.delimiter) %}
        {% do return('replace(' ~ text ~ ', ' ~ delimiter ~ ', ' ~ sqlbayes._tag_separator() ~ ')') %}
    {% elif feature.kind == 'tags' %}
        {% do return(sqlbayes._tag_text(column, none)) %}
    {% endif %}
    {% set cell = sqlbayes._cell(number, feature, reader) if feature.type.reads == 'number'
        else sqlbayes._frozen_category(column, feature, known, reader) %}
    {% do return(sqlbayes._placeholder(feature.alias, cell, verbatim, reader)) %}
{% endmacro %}


{# `_cell` for a feature that reads text, with the column's family left for the query to find. #}
{% macro _frozen_category(column, feature, known, dialect) %}
    {% if dialect == 'portable' %}
        {# No type can be asked for, so the column is taken to hold what the model's categories are. #}
        {% set values = known | reject('eq', sqlbayes._missing_code()) | list %}
        {% set number = '(?m)^-?(?:0|[1-9][0-9]*)(?:[.][0-9]*[1-9])?(?:e[-+][0-9]+)?$' %}
        {% set family = 'integer' if feature.truth == 'words' else 'boolean' %}
        {% set spelled = sqlbayes._cell({'sql': column, 'family': family}, feature, dialect) %}
        {% if not values or modules.re.findall(number, values | join('\n')) != values %}
            {% do return(spelled) %}
        {% endif %}
        {% set text = sqlbayes._cast(column, 'text') %}
        {% set fraction = sqlbayes._cell({'sql': column, 'family': 'single'}, feature, dialect) %}
        {% do return('case when ' ~ text ~ " like '%.%' then " ~ fraction ~ ' else ' ~ spelled ~ ' end') %}
    {% endif %}
    {% set cell = sqlbayes._cell({'sql': column, 'family': 'unknown'}, feature, dialect) %}
    {% set is_text = sqlbayes._is_text(column, dialect) %}
    {% if not (feature.truth and is_text) %}
        {% do return(cell) %}
    {% endif %}
    {# The number 1 is true, but the text '1' is not the text 'true'. #}
    {% set text = sqlbayes._cell({'sql': column, 'family': 'other'}, feature, dialect) %}
    {% do return('case when ' ~ is_text ~ ' then ' ~ text ~ ' else ' ~ cell ~ ' end') %}
{% endmacro %}
