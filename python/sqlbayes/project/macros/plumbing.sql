{# What every command shares. #}

{#
    What Python asks for. dbt would render a variable that is text, so the JSON comes in a list. One parse serves many
    requests: only `prefix` and `published` may decide anything before `execute`.
#}
{% macro request() %}
    {% do return(fromjson(var('request')[0])) %}
{% endmacro %}


{# Working tables get a prefix of this run's own, so that two runs can share a schema. #}
{% macro generate_alias_name(custom_alias_name=none, node=none) %}
    {% set published = request().published %}
    {% do return(published[node.name] if node.name in published else request().prefix ~ node.name) %}
{% endmacro %}


{% macro drop_working_tables(results) %}
    {% if not results or not request().clean_up %}
        {% do return('') %}
    {% endif %}
    {% set prefix = request().prefix %}
    {% for result in results | reverse if result.status == 'success' and result.node.alias.startswith(prefix) %}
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
    {% do log('sqlbayes_sends=' ~ tojson({name: value}), info=true) if execute %}
{% endmacro %}


{% macro fail(message) %}
    {% do exceptions.raise_compiler_error('sqlbayes: ' ~ message) %}
{% endmacro %}


{% macro refuse(message) %}
    {% do send('usage_error', message) %}
    {% do fail(message) %}
{% endmacro %}


{# The SQL of a model that keeps one JSON document, and the way to read it back. #}
{% macro keep_document(name, document) %}
    {% do send(name, document) %}
    {% do return('select ' ~ sqlbayes.literal(tojson(document)) ~ ' as sqlbayes_document') %}
{% endmacro %}

{% macro read_document(relation) %}
    {% do return(fromjson(run_query('select sqlbayes_document from ' ~ relation).rows[0][0])) %}
{% endmacro %}


{# The table with this [[database,] schema,] name, as written or as the warehouse folds it. None if absent. #}
{% macro find_table(parts) %}
    {% for spelled in [parts, parts | map('lower') | list, parts | map('upper') | list] %}
        {# A Spark target has no database. #}
        {% set full = [target.get('database'), target.schema][:3 - spelled | length] + spelled %}
        {% set relation = api.Relation.create(database=full[0], schema=full[1], identifier=full[2]) %}
        {% if adapter.get_columns_in_relation(relation) %}
            {% do return(relation) %}
        {% endif %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{% macro data_table() %}
    {% do return(find_table(request().table) or refuse(
        "there is no table '" ~ request().table | join('.') ~ "'. "
        ~ 'Write schema.table for one outside ' ~ target.schema ~ '.'
    )) %}
{% endmacro %}


{% macro model_table() %}
    {% do return(find_table([request().name]) or refuse(
        "there is no model '" ~ request().name ~ "' in the schema " ~ target.schema ~ '. '
        ~ 'Train it first, or check ' ~ request().flags.name ~ '.'
    )) %}
{% endmacro %}


{#
    The data's spelling of a name, or none. common/names.py has the same rule for files, which are read before dbt
    starts. tests/wrapper/test_second_copies.py holds the two equal.
#}
{% macro match_column(name, columns) %}
    {% if name in columns %}
        {% do return(name) %}
    {% endif %}
    {% set separators, matches = modules.re.compile('[\\s_-]'), [] %}
    {% for column in columns if separators.sub('', column | lower) == separators.sub('', name | lower) %}
        {% do matches.append(column) %}
    {% endfor %}
    {% do return(matches[0] if matches | length == 1 else none) %}
{% endmacro %}


{% macro find_column(name, columns) %}
    {% set found = match_column(name, columns) %}
    {% if found is none %}
        {% do send('missing_column', {'name': name, 'columns': columns | list}) %}
        {% do fail('a column is missing.') %}
    {% endif %}
    {% do return(found) %}
{% endmacro %}


{# Stops the run if the table exists and is not one that this command wrote, as `mark`, a column, tells. #}
{% macro refuse_to_replace(name, mark) %}
    {% set existing = find_table([name]) %}
    {% set columns = sqlbayes.describe_table(existing) | map('lower') | list if existing else [] %}
    {% if columns and mark not in columns %}
        {% do refuse("the table '" ~ name ~ "' exists and was not written by sqlbayes. Choose another name.") %}
    {% elif 'counts_digest' in columns %}
        {% do refuse("the table '" ~ name ~ "' is a registry, whose versions would be lost. Choose another name.") %}
    {% endif %}
{% endmacro %}


{# The 'final' or 'trial' model of the method that was asked for. dbt must see the refs of every method. #}
{% macro stage(rows) %}
    {% set models = {'fit': ref(rows ~ '_fit'), 'tuned': ref(rows ~ '_tuned'), 'boosted': ref(rows ~ '_boosted')} %}
    {% do return(models[request().stage if execute else 'fit']) %}
{% endmacro %}


{# Tells a model from another that was later stored under its name. #}
{% macro model_stamp(relation) %}
    {% set totals = sqlbayes.fetch(
        'select count(*) as size, sum(n) as n, sum(abs(value)) as value from ' ~ relation
    )[0] %}
    {% do return([totals.size | int, totals.n | round(2), (totals.value or 0) | round(2)] | map('float') | list) %}
{% endmacro %}
