{# What every command shares. `request()` is written beside this file for each run. #}

{# Working tables get a prefix of this run's own, so that two runs can share a schema. #}
{% macro generate_alias_name(custom_alias_name=none, node=none) %}
    {% set published = request().published %}
    {% do return(published[node.name] if node.name in published else request().prefix ~ node.name) %}
{% endmacro %}


{% macro drop_working_tables(results) %}
    {% for result in results | reverse if result.status == 'success' and result.node.alias.startswith(request().prefix) %}
        {% set node = result.node %}
        {% do adapter.drop_relation(api.Relation.create(
            database=node.database, schema=node.schema, identifier=node.alias, type=node.config.materialized,
        )) %}
    {% endfor %}
    {# dbt runs hooks in a transaction that it does not commit. #}
    {% do return('commit' if target.type in ['postgres', 'redshift'] else '') %}
{% endmacro %}


{# Hands a value to the Python process, which reads dbt's log. #}
{% macro send(name, value) %}
    {% do log(request().prefix ~ tojson({name: value}), info=true) %}
{% endmacro %}


{% macro refuse(message) %}
    {% do send('usage_error', message) %}
    {% do sqlbayes._error(message) %}
{% endmacro %}


{# A query's rows as a list of mappings that JSON can hold. #}
{% macro fetch(query) %}
    {% set table = run_query(sqlbayes._show_newlines(query)) %}
    {% set names = table.column_names | map('lower') | list %}
    {% set records = [] %}
    {% for row in table.rows %}
        {% set record = {} %}
        {% for cell in row.values() %}
            {% set exact = cell is none or cell is string or cell is boolean or cell is integer %}
            {% do record.update({names[loop.index0]: cell if exact else cell | float if cell is number else cell | string}) %}
        {% endfor %}
        {% do records.append(record) %}
    {% endfor %}
    {% do return(records) %}
{% endmacro %}


{# The SQL of a model that keeps one JSON document, and the way to read it back. #}
{% macro keep_document(name, document) %}
    {% do send(name, document) %}
    {% do return('select ' ~ sqlbayes._cast(sqlbayes._literal(tojson(document)), 'text') ~ ' as sqlbayes_document') %}
{% endmacro %}

{% macro read_document(relation) %}
    {% do return(fromjson(run_query('select sqlbayes_document from ' ~ relation).rows[0][0])) %}
{% endmacro %}


{# The table with this [[database,] schema,] name, as written or as the warehouse folds it. None if absent. #}
{% macro find_table(parts) %}
    {% for spelled in [parts, parts | map('lower') | list, parts | map('upper') | list] %}
        {% set full = [target.database, target.schema][:3 - spelled | length] + spelled %}
        {% set relation = api.Relation.create(database=full[0], schema=full[1], identifier=full[2]) %}
        {% if adapter.get_columns_in_relation(relation) %}
            {% do return(relation) %}
        {% endif %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{% macro data_table() %}
    {% do return(find_table(request().table) or refuse(
        "there is no table '" ~ request().table | join('.') ~ "'. Write schema.table for one outside " ~ target.schema ~ '.'
    )) %}
{% endmacro %}


{% macro model_table() %}
    {% do return(find_table([request().name]) or refuse(
        "there is no model '" ~ request().name ~ "' in the schema " ~ target.schema ~ '. Train it first, or check --name.'
    )) %}
{% endmacro %}


{% macro is_registry(relation) %}
    {% do return('counts_digest' in adapter.get_columns_in_relation(relation) | map(attribute='name') | map('lower') | list) %}
{% endmacro %}


{# The settings of a model table's latest run, or of a registry's serving version. #}
{% macro stored_settings(relation) %}
    {% set query = 'select settings from ' ~ relation ~ " where kind = 'settings'" %}
    {% if is_registry(relation) %}
        {% set query = query ~ ' and version in (select version from (' ~ sqlbayes.versions(relation) ~ ") as versions where status = 'serving')" %}
    {% endif %}
    {% set rows = run_query(query ~ ' order by coalesce(value, 0) desc limit 1').rows %}
    {% do return(fromjson(rows[0][0]) if rows else refuse("'" ~ relation.identifier ~ "' holds no model that serves.")) %}
{% endmacro %}


{# The data's spelling of a name, by the rule of names.py. #}
{% macro find_column(name, columns) %}
    {% if name in columns %}
        {% do return(name) %}
    {% endif %}
    {% set separators, matches = modules.re.compile('[\\s_-]'), [] %}
    {% for column in columns if separators.sub('', column | lower) == separators.sub('', name | lower) %}
        {% do matches.append(column) %}
    {% endfor %}
    {% if matches | length != 1 %}
        {% do send('missing_column', {'name': name, 'columns': columns | list}) %}
        {% do sqlbayes._error('a column is missing.') %}
    {% endif %}
    {% do return(matches[0]) %}
{% endmacro %}


{# Stops the run if the table exists and is not one that this command wrote, as `mark`, a column, tells. #}
{% macro refuse_to_replace(name, mark) %}
    {% set existing = find_table([name]) %}
    {% if existing and not (sqlbayes._columns_of(existing) | map('lower') | select('in', mark) | list) %}
        {% do refuse("the table '" ~ name ~ "' exists and was not written by sqlbayes. Choose another name.") %}
    {% elif existing and is_registry(existing) %}
        {% do refuse("the table '" ~ name ~ "' is a registry, whose versions would be lost. Choose another name.") %}
    {% endif %}
{% endmacro %}


{# Tells a model from another that was later stored under its name. #}
{% macro model_stamp(relation) %}
    {% set totals = fetch('select count(*) as size, sum(n) as n, sum(abs(value)) as value from ' ~ relation)[0] %}
    {% do return([totals.size | int, totals.n | round(2), (totals.value or 0) | round(2)] | map('float') | list) %}
{% endmacro %}
