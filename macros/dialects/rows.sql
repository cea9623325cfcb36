{# Helpers that reshape rows. #}

{#
    A SELECT that turns each row of `relation` into several. It returns the `carried` columns and, for each
    entry {name: [expressions]} of `columns`, a column that takes the expressions in turn. The lists are equally
    long, each has one type, and NULLs are kept. `rescan` allows reading `relation` once per position.
#}
{% macro _unpivot(relation, carried, columns, rescan=false) %}
    {% do return(adapter.dispatch('sqlbayes_unpivot', 'sqlbayes')(relation, carried, columns, rescan) | trim) %}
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


{# The columns of a table, a view or an external source, as dbt's Column objects. #}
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
    About how many values, 1 or more, each of `columns` (of `relation`, aliased source) has, if the engine knows that
    without a scan; or none.
#}
{% macro _distinct_estimates(relation, columns) %}
    {% do return(adapter.dispatch('sqlbayes_distinct_estimates', 'sqlbayes')(relation, columns)) %}
{% endmacro %}

{% macro default__sqlbayes_distinct_estimates(relation, columns) %}
    {% do return(none) %}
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


{# The whole row of the table `alias` as one value, and a select item that spreads that value into columns. #}
{% macro _pack_row(alias) %}
    {% do return(adapter.dispatch('sqlbayes_pack_row', 'sqlbayes')(alias)) %}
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


{# How to turn a class_index into its label: the `select` of sqlbayes_labels, its `join` as classes, and the `label`. #}
{% macro _labels(index) %}
    {% do return(adapter.dispatch('sqlbayes_labels', 'sqlbayes')('select class_index, class_label from sqlbayes_classes where segment = \'all\'', index)) %}
{% endmacro %}

{% macro default__sqlbayes_labels(pairs, index) %}
    {% do return({
        'select': pairs, 'join': 'left join sqlbayes_labels as classes on classes.class_index = ' ~ index, 'label': 'classes.class_label',
    }) %}
{% endmacro %}


{# A hint, placed after `select`, that the tables with these aliases are small enough to send to every worker. #}
{% macro _broadcast(aliases) %}
    {% do return(adapter.dispatch('sqlbayes_broadcast', 'sqlbayes')(aliases) if aliases else '') %}
{% endmacro %}

{% macro default__sqlbayes_broadcast(aliases) %}
    {% do return('') %}
{% endmacro %}
