{# Naming and reading the columns of a result. #}

{# A quoted name that, if plain and lower-case, can be selected without quotes on any warehouse. #}
{% macro _output_name(name) %}
    {% do return(sqlbayes._quote(sqlbayes._find_column({'columns': {}}, name))) %}
{% endmacro %}


{# The select list of scored rows: the kept columns, then `added` ({name: expression}), whose names must be new. #}
{% macro _result_columns(plan, added, advice='Leave it out of keep, or rename it upstream.') %}
    {% set taken = plan.kept_names | map('lower') | list %}
    {% set items = plan.kept | list %}
    {% for name, expression in added.items() %}
        {% if name | lower in taken %}
            {% do sqlbayes._error("the result would have two columns named '" ~ name ~ "', one kept from " ~ plan.source.name ~ '. ' ~ advice) %}
        {% endif %}
        {% do items.append(expression ~ ' as ' ~ sqlbayes._output_name(name)) %}
    {% endfor %}
    {% do return(sqlbayes._list(items, 4)) %}
{% endmacro %}


{# p_<class> for each class: plain lower-case names, distinct within PostgreSQL's 63 bytes. #}
{% macro _probability_names(classes, prefix) %}
    {# Percent-encoding spells each byte that is not a plain character as %XX. #}
    {% set bytes = modules.re.sub('%..', '_', prefix | urlencode) | length %}
    {% set room = [57 - bytes, 3] | max %}
    {% set stems = [] %}
    {% for text in classes %}
        {% do stems.append(prefix ~ ('p_' ~ modules.re.sub('[^a-z0-9_]', '_', text | lower))[:room]) %}
    {% endfor %}
    {# A repeat takes the next number that is free, where a class's own name counts as taken. #}
    {% set names, numbers, taken = [], {}, set(stems) %}
    {% for stem in stems %}
        {% if stem in numbers %}
            {% for number in range(numbers[stem] + 1, 2 * stems | length + 2) if stem ~ '_' ~ number not in taken %}
                {% do numbers.update({stem: number}) %}
                {% break %}
            {% endfor %}
        {% endif %}
        {% do names.append(stem ~ '_' ~ numbers[stem] if stem in numbers else stem) %}
        {% if stem in numbers %}
            {% do log(
                "sqlbayes: the classes '" ~ classes[stems.index(stem)] ~ "' and '" ~ classes[loop.index0] ~ "' would both be " ~ stem
                ~ ', so the second is ' ~ names[-1] ~ '. A mapping in probabilities gives other names.', info=true,
            ) %}
        {% endif %}
        {% do numbers.setdefault(stem, 1) %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{# The select list of a report: the columns segment_1, segment_2, ... of `alias` under their group_by names, then `columns`. #}
{% macro _report_columns(model, alias, columns) %}
    {% set slices = dict(zip(model.group_by, sqlbayes._each('segment_#', range(1, model.group_by | length + 1)))) %}
    {% do return(sqlbayes._sliced_columns(slices, alias, columns)) %}
{% endmacro %}


{# The same for any `slices` ({name: column}). A name that `columns` ({name: expression}) already uses gets the prefix segment_. #}
{% macro _sliced_columns(slices, alias, columns) %}
    {% set items = [] %}
    {% for name, column in slices.items() %}
        {% do items.append(alias ~ '.' ~ column ~ ' as ' ~ sqlbayes._output_name('segment_' ~ name if name | lower in columns else name)) %}
    {% endfor %}
    {% do return(sqlbayes._list(items + sqlbayes._aliased(columns), 4)) %}
{% endmacro %}


{# A total of weights, as a whole number unless there are weights. #}
{% macro _as_count(expression, weighted) %}
    {% do return(expression if weighted else sqlbayes._cast(expression, 'integer')) %}
{% endmacro %}


{# `fetch` for a query whose columns are all numbers: floats, or none for NULL. #}
{% macro _numbers_of(query) %}
    {% set records = sqlbayes.fetch(query) %}
    {% for record in records %}
        {% for name, cell in record.items() | list %}
            {% do record.update({name: none if cell is none else cell | float}) %}
        {% endfor %}
    {% endfor %}
    {% do return(records) %}
{% endmacro %}


{#
    The names of a query's columns, after an `opening` WITH clause. dbt 2 names none in an empty result, and dbt 1's
    schema of a query lists the fields of a struct as columns.
#}
{% macro _column_names(query, opening='') %}
    {% set empty = opening ~ sqlbayes._show_newlines('select * from (' ~ query ~ ') as results limit 0') %}
    {% if dbt_version.startswith('1.') %}
        {% do return(run_query(empty).column_names | list) %}
    {% endif %}
    {% do return(adapter.get_column_schema_from_query(empty) | map(attribute='name') | list) %}
{% endmacro %}
