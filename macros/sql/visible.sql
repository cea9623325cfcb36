{#
    A source whose columns are known and which a query of our own can read, after its `opening`: the WITH clause of an
    ephemeral model, or nothing. None if dbt is only compiling and it cannot be read. `owner` is who asks, for errors.
#}
{% macro _visible(given, owner) %}
    {% set source = sqlbayes._source(given) %}
    {% set cannot_see = owner ~ ' cannot see the columns of ' %}
    {% set way_out = ' List the columns under their kinds.' if owner == 'auto' else '' %}
    {% if sqlbayes._is_cte_name(given) %}
        {% do sqlbayes._error(
            cannot_see ~ "'" ~ given ~ "', which is a CTE or plain SQL. Pass a ref() or a source()."
            ~ way_out.replace('List', 'Or list')
        ) %}
    {% elif source.columns or not sqlbayes._is_running() %}
        {% do return(source if source.columns else none) %}
    {% elif given is not string and not given.is_cte %}
        {% do sqlbayes._error(cannot_see ~ given.render() ~ ', which is not built. Run: dbt build -s +' ~ model.name) %}
    {% elif model.resource_type == 'unit_test' %}
        {% do sqlbayes._error(cannot_see ~ 'the fixture ' ~ source.name ~ '.' ~ way_out) %}
    {% endif %}

    {% set ctes = {} %}
    {% do sqlbayes._ephemeral_ctes(source.name.replace('__dbt__cte__', '', 1), ctes) %}
    {% set opening = 'with ' ~ ctes.values() | join(',\n') ~ '\n' %}
    {% set types = sqlbayes._queried_types(source.sql, opening) %}
    {% do return(sqlbayes._new_source(source.sql, source.name, source.relation, types, opening)) %}
{% endmacro %}


{# Whether a source is given as text by the user. `_parent` gives text too, for an ephemeral model. #}
{% macro _is_cte_name(given) %}
    {% do return(given is string and not given.startswith('__dbt__cte__')) %}
{% endmacro %}


{# For a macro that can do without the types: the `_visible` source if there is one, and else the plain one. #}
{% macro _best_seen(given, owner) %}
    {% set source = sqlbayes._source(given) %}
    {% set is_hidden = sqlbayes._is_cte_name(given) or model.resource_type == 'unit_test' %}
    {% do return(source if is_hidden or source.columns else sqlbayes._visible(given, owner) or source) %}
{% endmacro %}


{# {column: type} of a table that the catalog does not list. The outer join gives a row even if it is empty. #}
{% macro _queried_types(table, opening) %}
    {% set names, types = sqlbayes._column_names('select * from ' ~ table, opening), [] %}
    {% for name in names %}
        {% do types.append(sqlbayes._type_of('source.' ~ sqlbayes._quote(name)) ~ ' as type_' ~ loop.index) %}
    {% endfor %}
    {% set query %}
        select {{ types | join(', ') }}
        from (select 1 as one) as once
        left join (select * from {{ table }} limit 1) as source on true
    {% endset %}
    {% set row = run_query(opening ~ sqlbayes._show_newlines(query | trim)).rows[0] %}
    {% do return(dict(zip(names, row | list))) %}
{% endmacro %}


{#
    Adds to `ctes` ({name: CTE}) those of an ephemeral model and of the ephemeral models that it reads. dbt writes them
    only after a model has been rendered, so here the model's code is rendered again, with `_parent` for ref().
#}
{% macro _ephemeral_ctes(name, ctes) %}
    {% set found = [] %}
    {% for node in graph.nodes.values() if node.resource_type == 'model' and node.config.materialized == 'ephemeral' %}
        {% do found.append(node) if name in [node.alias, node.name] %}
    {% endfor %}
    {% set own = found[0] %}
    {% for id in own.depends_on.nodes if id in graph.nodes and graph.nodes[id].config.materialized == 'ephemeral' %}
        {% do sqlbayes._ephemeral_ctes(graph.nodes[id].alias, ctes) if graph.nodes[id].alias not in ctes %}
    {% endfor %}
    {% set code = modules.re.sub('\\bref\\s*[(]', "sqlbayes._parent('" ~ own.unique_id ~ "', ", own.raw_code) %}
    {% do ctes.update({name: '__dbt__cte__' ~ name ~ ' as (\n' ~ render(code) ~ '\n)'}) %}
{% endmacro %}


{#
    What ref() gives in the model with this `id`. dbt's own refuses a model that is not a parent of the one being built.
#}
{% macro _parent(id, first, second=none, v=none, version=none) %}
    {% set name, parent_ids = second or first, graph.nodes[id].depends_on.nodes %}
    {% for parent_id in parent_ids if parent_id in graph.nodes and graph.nodes[parent_id].name == name %}
        {% set parent = graph.nodes[parent_id] %}
        {% do return('__dbt__cte__' ~ parent.alias if parent.config.materialized == 'ephemeral'
            else api.Relation.create(database=parent.database, schema=parent.schema, identifier=parent.alias)) %}
    {% endfor %}
{% endmacro %}
