{# Reading the cells of a table whose column types are not known. #}

{# SQLite reads the quoted name of an absent column as a string, unless it is qualified. #}
{% macro _frozen_column(name) %}
    {% do return('source.' ~ sqlbayes._output_name(name)) %}
{% endmacro %}


{# {category: the whole number that stands for it}. The code of a bin or pair stands for itself. #}
{% macro _frozen_keys(feature, categories) %}
    {% set keys = {} %}
    {% for category in categories | sort(case_sensitive=true) if feature.cell != 'tokens' %}
        {% do keys.update({category: category | int if feature.cell in ['bin', 'pair'] else loop.index}) %}
    {% endfor %}
    {% do return(keys) %}
{% endmacro %}


{# What sqlglot cannot translate is added to `verbatim`, in the export's `dialect`. #}
{% macro _frozen_cell(feature, keys, verbatim, dialect) %}
    {% set column, helpers = sqlbayes._frozen_column(feature.column), sqlbayes._helpers(['date_part', 'quote'], dialect) %}
    {% if feature.part == 'missing' %}
        {% do return(sqlbayes._missing_flag((sqlbayes._frozen_finite(column) if feature.is_number else column) ~ ' is not null')) %}
    {% elif feature.part %}
        {% set name = 'sqlbayes_date_' ~ feature.alias ~ '_' %}
        {% do verbatim.update({name: sqlbayes._show_newlines(helpers.date_part('source.' ~ helpers.quote(feature.column), feature.part))}) %}
        {% do return(sqlbayes._date_name(name, feature.part)) %}
    {% elif feature.kind == 'tags' %}
        {% do return(
            'replace(' ~ column ~ ', ' ~ sqlbayes._literal(feature.delimiter) ~ ', ' ~ sqlbayes._tag_separator() ~ ')' if feature.delimiter
            else sqlbayes._tag_text(column, none)
        ) %}
    {% elif feature.reads != 'number' %}
        {% do return(sqlbayes._frozen_text(column, keys | reject('eq', sqlbayes._missing_code()) | list)) %}
    {% endif %}
    {% do return(sqlbayes._frozen_finite(column)) %}
{% endmacro %}


{% macro _frozen_finite(column) %}
    {% set number = sqlbayes._cast(column, 'double') %}
    {% do return('case when ' ~ sqlbayes.default__sqlbayes_is_finite(number) ~ ' then ' ~ number ~ ' end') %}
{% endmacro %}


{# A cell as text, spelled like the `known` values if those are booleans or numbers: engines write true as 1, and 1 as 1.0. #}
{% macro _frozen_text(column, known) %}
    {% set text = sqlbayes._cast(column, 'text') %}
    {% set numbers = [] %}
    {% for value in known if modules.re.fullmatch('-?[0-9]+([.][0-9]*[1-9])?', value) %}
        {% do numbers.append(value) %}
    {% endfor %}
    {% if known and not known | reject('in', ['true', 'false']) | list %}
        {% do return('case ' ~ text ~ " when '1' then 'true' when '0' then 'false' else lower(" ~ text ~ ') end') %}
    {% elif known and numbers == known %}
        {% do return('case when ' ~ text ~ " like '%.%' then rtrim(rtrim(" ~ text ~ ", '0'), '.') else " ~ text ~ ' end') %}
    {% endif %}
    {% do return(text) %}
{% endmacro %}


{# The select item that turns a cleaned cell into its bin or its category's key. An unknown category is 0. #}
{% macro _frozen_code(feature, keys, edges) %}
    {% set x, branches = feature.input, [] %}
    {% if feature.cell == 'bin' %}
        {% for edge in edges %}
            {% do branches.append('when ' ~ x ~ ' < ' ~ sqlbayes._number(edge) ~ ' then ' ~ loop.index0) %}
        {% endfor %}
    {% elif feature.reads == 'category' %}
        {% for category, key in keys.items() %}
            {% do branches.append('when ' ~ x ~ ' = ' ~ sqlbayes._literal(category) ~ ' then ' ~ key) %}
        {% endfor %}
    {% else %}
        {% do return(x) %}
    {% endif %}
    {% set missing = ' else ' ~ keys.get(sqlbayes._missing_code(), -1) if feature.missing else '' %}
    {% do return('case ' ~ branches | join(' ') ~ ' when ' ~ x ~ ' is not null then ' ~ edges | length ~ missing ~ ' end as ' ~ feature.code) %}
{% endmacro %}


{# The key of the row's segment. #}
{% macro _frozen_segment(model, all_segments) %}
    {% set segments, cells, branches = all_segments[1:], [], [] %}
    {% for name in model.group_by %}
        {% set known = segments | map(attribute='texts') | map(attribute=loop.index0) | reject('none') | list %}
        {% do cells.append(sqlbayes._frozen_text(sqlbayes._frozen_column(name), known)) %}
    {% endfor %}
    {% for segment in segments %}
        {% set conditions = [] %}
        {% for text in segment.texts %}
            {% do conditions.append(cells[loop.index0] ~ (' is null' if text is none else ' = ' ~ sqlbayes._literal(text))) %}
        {% endfor %}
        {% do branches.append('when ' ~ conditions | join(' and ') ~ ' then ' ~ sqlbayes._literal(segment.key)) %}
    {% endfor %}
    {% do return('case ' ~ branches | join(' ') ~ " else 'all' end" if branches else "'all'") %}
{% endmacro %}
