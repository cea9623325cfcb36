{# Helpers that reshape rows. #}

{#
    A SELECT that turns each row of `relation` into several. It returns the `carried` columns and, for each
    entry {name: [expressions]} of `columns`, a column that takes the expressions in turn. The lists are equally
    long, each has one type, and NULLs are kept. `rescan` is always false, and stays because users' own helpers take it.
#}
{% macro _unpivot(relation, carried, columns) %}
    {% do return(adapter.dispatch('sqlbayes_unpivot', 'sqlbayes')(relation, carried, columns, false) | trim) %}
{% endmacro %}

{% macro default__sqlbayes_unpivot(relation, carried, columns, rescan) %}
    {% set selected = carried | list %}
    {% for name, expressions in columns.items() %}
        {% set branches = [] %}
        {% for expression in expressions %}
            {% do branches.append('when ' ~ loop.index ~ ' then ' ~ expression) %}
        {% endfor %}
        {% do selected.append('case slots.slot ' ~ branches | join(' ') ~ ' end as ' ~ name) %}
    {% endfor %}
    select
        {{ sqlbayes._list(selected) }}
    from {{ relation }}
    cross join ({{ sqlbayes._integers(1, columns.values() | first | length) }}) as slots
{% endmacro %}


{# A SELECT of the whole numbers from `first` to `last`, in a column named slot. #}
{% macro _integers(first, last) %}
    {% do return(adapter.dispatch('sqlbayes_integers', 'sqlbayes')(first, last)) %}
{% endmacro %}

{% macro default__sqlbayes_integers(first, last) %}
    {% do return(
        'select slot from (values (' ~ range(first, last + 1) | join('), (') ~ ')) as numbers (slot)'
    ) %}
{% endmacro %}


{#
    A SELECT of the `carried` columns and, as `name`, each element of an array of text. A NULL or empty
    array gives no row.
#}
{% macro _explode(relation, carried, array, name) %}
    {% do return(adapter.dispatch('sqlbayes_explode', 'sqlbayes')(relation, carried, array, name) | trim) %}
{% endmacro %}

{% macro default__sqlbayes_explode(relation, carried, array, name) %}
    select {{ (carried + ['elements.' ~ name]) | join(', ') }}
    from {{ relation }}
    cross join unnest({{ array }}) as elements ({{ name }})
{% endmacro %}


{# The columns of a table, a view or an external source, each with a `name` and a `dtype`. #}
{% macro _describe(relation) %}
    {% do return(adapter.dispatch('sqlbayes_describe', 'sqlbayes')(relation)) %}
{% endmacro %}

{% macro default__sqlbayes_describe(relation) %}
    {% do return(adapter.get_columns_in_relation(relation)) %}
{% endmacro %}


{# The hidden column that numbers the rows of `relation` alike in every scan of one query, or none. #}
{% macro _row_identity(relation) %}
    {% do return(adapter.dispatch('sqlbayes_row_identity', 'sqlbayes')(relation)) %}
{% endmacro %}

{% macro default__sqlbayes_row_identity(relation) %}
    {% do return(none) %}
{% endmacro %}


{#
    How the rows to score get a row_key: the `key` expression, which is none if only `_content_key` will do; the
    `hidden` select item that it needs from the source; and the `evaluation` of the CTE that holds it. A `relation` may
    be read twice.
#}
{% macro _row_keys(relation) %}
    {% set engine, identity = sqlbayes._engine(), sqlbayes._row_identity(relation) if relation else none %}
    {% if identity %}
        {% set hidden %},
            -- This number is the same in every scan, so the rows are read again and need not be held in memory.
            {{ identity }} as sqlbayes_row_key
        {%- endset %}
        {% do return({'key': 'source.sqlbayes_row_key', 'hidden': hidden, 'evaluation': engine.inlined}) %}
    {% endif %}
    {% set key = 'row_number() over ()' if engine.numbers_rows else none %}
    {% do return({'key': key, 'hidden': '', 'evaluation': engine.materialized}) %}
{% endmacro %}


{#
    About how many values, 1 or more, each of `columns` of `relation`, aliased source, has; or none if that needs a
    scan.
#}
{% macro _distinct_estimates(relation, columns) %}
    {% do return(adapter.dispatch('sqlbayes_distinct_estimates', 'sqlbayes')(relation, columns)) %}
{% endmacro %}

{% macro default__sqlbayes_distinct_estimates(relation, columns) %}
    {% do return(none) %}
{% endmacro %}


{# A whole number from 0 to below `count`, from a quick hash of the expressions. An engine without one gives 0. #}
{% macro _bucket_of(expressions, count) %}
    {% do return(adapter.dispatch('sqlbayes_bucket_of', 'sqlbayes')(expressions | join(', '), count)) %}
{% endmacro %}

{% macro default__sqlbayes_bucket_of(expressions, count) %}
    {% do return('0') %}
{% endmacro %}


{#
    A key that is equal for two rows only if all of `expressions` (text, doubles and integers, NULLs included)
    are. Needed by engines without `numbers_rows`.
#}
{% macro _content_key(expressions) %}
    {% do return(adapter.dispatch('sqlbayes_content_key', 'sqlbayes')(expressions)) %}
{% endmacro %}

{% macro default__sqlbayes_content_key(expressions) %}
    {% set texts = [] %}
    {% for expression in expressions %}
        {% do texts.append(sqlbayes._cast(expression, 'text')) %}
    {% endfor %}
    {% do return(dbt.hash(sqlbayes._joined_key(texts)) | trim) %}
{% endmacro %}


{# The whole row of the table `alias` as one value, or none; and a select item that spreads that value into columns. #}
{% macro _packed_row(alias) %}
    {% do return(adapter.dispatch('sqlbayes_pack_row', 'sqlbayes')(alias) if sqlbayes._engine().packs_rows else none) %}
{% endmacro %}

{% macro default__sqlbayes_pack_row(alias) %}
    {% do return(alias) %}
{% endmacro %}

{% macro _unpack_row(column) %}
    {% do return(adapter.dispatch('sqlbayes_unpack_row', 'sqlbayes')(column)) %}
{% endmacro %}

{% macro default__sqlbayes_unpack_row(column) %}
    {% do return(column ~ '.*') %}
{% endmacro %}


{# A hint, placed after `select`, that the tables with these aliases are small enough to send to every worker. #}
{% macro _broadcast(aliases) %}
    {% do return(adapter.dispatch('sqlbayes_broadcast', 'sqlbayes')(aliases) if aliases else '') %}
{% endmacro %}

{% macro default__sqlbayes_broadcast(aliases) %}
    {% do return('') %}
{% endmacro %}


{# A hint, placed after `select`, that a long select list be compiled apart from the steps that follow. #}
{% macro _apart() %}
    {% do return(sqlbayes._engine().apart) %}
{% endmacro %}


{#
    A SELECT of the `columns` of about one in `step` of a source's rows. They are drawn by their `identity`, a list of
    expressions that tell rows apart, if there is one. Otherwise their place draws them, or chance where they have none.
#}
{% macro _thinned(source, columns, step, identity=[]) %}
    {% set keys = sqlbayes._row_keys(source.relation) %}
    {% set draw = sqlbayes._bucket_of(identity or ['sqlbayes_draw'], step) ~ ' = 0' if identity or keys.key
        else adapter.dispatch('sqlbayes_chance', 'sqlbayes')(step) %}
    select {{ columns | join(', ') }}
    from (
        select source.*, {{ keys.key or 0 }} as sqlbayes_draw
        from (select *{{ keys.hidden }} from {{ source.sql }}) as source
    ) as source
    where {{ draw if step > 1 else 'true' }}
{% endmacro %}

{% macro default__sqlbayes_chance(step) %}
    {% do return('rand() * ' ~ step ~ ' < 1') %}
{% endmacro %}
