{#
    A `_source` whose columns are known and which a query of our own can read, after its `opening`: the WITH clause of an
    ephemeral model, or nothing. None if dbt is only compiling and it cannot be read. `owner` is who asks, for errors.
#}
{% macro _visible(given, owner) %}
    {% set source = dict(sqlbayes._source(given), opening='') %}
    {% if given is string %}
        {% do sqlbayes._error(
            owner ~ " cannot see the columns of '" ~ given ~ "', which is a CTE or plain SQL. Pass a ref() or a source()."
            ~ (' Or list the columns under their kinds.' if owner == 'auto' else '')
        ) %}
    {% elif source.columns or not sqlbayes._is_running() %}
        {% do return(source if source.columns else none) %}
    {% elif not given.is_cte %}
        {% do sqlbayes._error(owner ~ ' cannot see the columns of ' ~ given.render() ~ ', which is not built. Run: dbt build -s +' ~ model.name) %}
    {% elif model.resource_type == 'unit_test' %}
        {% do sqlbayes._error(owner ~ ' cannot see the columns of the fixture ' ~ source.name ~ '. List the columns under their kinds.') %}
    {% endif %}

    {% set ctes = {} %}
    {% do sqlbayes._ephemeral_ctes(given.identifier.replace('__dbt__cte__', '', 1), ctes) %}
    {% set opening = 'with ' ~ ctes.values() | join(',\n') ~ '\n' %}
    {% set names, types = sqlbayes._column_names('select * from ' ~ source.sql, opening), [] %}
    {% for name in names %}
        {% do types.append(sqlbayes._type_of('source.' ~ sqlbayes._quote(name)) ~ ' as type_' ~ loop.index) %}
    {% endfor %}
    {% set row = run_query(opening ~ sqlbayes._show_newlines(
        'select ' ~ types | join(', ') ~ ' from (select 1 as one) as once left join (select * from ' ~ source.sql ~ ' limit 1) as source on true'
    )).rows[0] %}
    {% set types = dict(zip(names, row | list)) %}
    {% do return(dict(source, opening=opening, types=types, columns=sqlbayes._families(types))) %}
{% endmacro %}


{#
    Adds to `ctes` ({name: CTE}) those of an ephemeral model and of the ephemeral models that it reads. dbt writes them only
    after a model has been rendered, so here the model's code is rendered again, with `_parent` for ref().
#}
{% macro _ephemeral_ctes(name, ctes) %}
    {% set found = [] %}
    {% for node in graph.nodes.values() if node.resource_type == 'model' and node.config.materialized == 'ephemeral' and name in [node.alias, node.name] %}
        {% do found.append(node) %}
    {% endfor %}
    {% for id in found[0].depends_on.nodes if id in graph.nodes and graph.nodes[id].config.materialized == 'ephemeral' %}
        {% do sqlbayes._ephemeral_ctes(graph.nodes[id].alias, ctes) if graph.nodes[id].alias not in ctes %}
    {% endfor %}
    {% set code = modules.re.sub('\\bref\\s*[(]', "sqlbayes._parent('" ~ found[0].unique_id ~ "', ", found[0].raw_code) %}
    {% do ctes.update({name: '__dbt__cte__' ~ name ~ ' as (\n' ~ render(code) ~ '\n)'}) %}
{% endmacro %}


{# What ref() gives in the model with this `id`. dbt's own refuses a model that is not a parent of the one being built. #}
{% macro _parent(id, first, second=none, v=none, version=none) %}
    {% for parent_id in graph.nodes[id].depends_on.nodes if parent_id in graph.nodes and graph.nodes[parent_id].name == (second or first) %}
        {% set parent = graph.nodes[parent_id] %}
        {% do return('__dbt__cte__' ~ parent.alias if parent.config.materialized == 'ephemeral'
            else api.Relation.create(database=parent.database, schema=parent.schema, identifier=parent.alias)) %}
    {% endfor %}
{% endmacro %}
