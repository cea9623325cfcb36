{# Helpers on arrays. Each returns one expression. Arguments named `array` are column names. #}

{# An aggregate: the doubles that are not NULL, ascending. With none it may be NULL or empty. #}
{% macro _sorted_array(number) %}
    {% do return(adapter.dispatch('sqlbayes_sorted_array', 'sqlbayes')(number)) %}
{% endmacro %}

{% macro default__sqlbayes_sorted_array(number) %}
    {% set gathered %}array_agg({{ number }} order by {{ number }}){% endset %}
    {% set present %}filter (where {{ number }} is not null){% endset %}
    {% do return(sqlbayes._fill([gathered, present])) %}
{% endmacro %}


{#
    How many elements of a `_sorted_array` are at most `number`, a finite double; 0 or NULL for an array with
    none. `unrolled` is always false, and stays because users' own helpers take it.
#}
{% macro _count_at_most(array, number) %}
    {% do return(adapter.dispatch('sqlbayes_count_at_most', 'sqlbayes')(array, number, false)) %}
{% endmacro %}

{% macro default__sqlbayes_count_at_most(array, number, unrolled) %}
    {% do return('(select count(*) from unnest(' ~ array ~ ') as elements (edge) where edge <= ' ~ number ~ ')') %}
{% endmacro %}


{#
    How each feature's bin_<alias> is found from its cell_<alias>: {source, lists, bins}. `lists` make one row of
    `source`, with the array edges_<alias> and, if `indexed`, whatever else the select items `bins` need.
#}
{% macro _bin_search(features, edges, indexed) %}
    {% do return(adapter.dispatch('sqlbayes_bin_search', 'sqlbayes')(features, edges, indexed)) %}
{% endmacro %}

{% macro default__sqlbayes_bin_search(features, edges, indexed) %}
    {% set lists, bins = [], [] %}
    {% for feature in features %}
        {% set own_edge %}case when feature = {{ feature.literal }} then value end{% endset %}
        {% do lists.append(sqlbayes._sorted_array(own_edge) ~ ' as edges_' ~ feature.alias) %}
        {% do bins.append(sqlbayes._searched_bin(feature) ~ ' as ' ~ feature.code) %}
    {% endfor %}
    {% do return({'source': edges, 'lists': lists, 'bins': bins}) %}
{% endmacro %}

{% macro _searched_bin(feature) %}
    {% set count = sqlbayes._count_at_most('edges_' ~ feature.alias, feature.input) %}
    {% set bin -%}
        case when {{ feature.input }} is not null then coalesce({{ count }}, 0){{ ' else -1' if feature.missing }} end
    {%- endset %}
    {% do return(bin) %}
{% endmacro %}


{# An array expression of text, in its order, without the elements listed in `literals` (SQL literals). #}
{% macro _array_without(elements, literals) %}
    {% do return(adapter.dispatch('sqlbayes_array_without', 'sqlbayes')(elements, literals)) %}
{% endmacro %}

{% macro default__sqlbayes_array_without(elements, literals) %}
    {% do sqlbayes._unsupported('filter an array', 'array_without') %}
{% endmacro %}


{# The distinct elements of an array expression of text, in any order. #}
{% macro _array_distinct(elements) %}
    {% do return(adapter.dispatch('sqlbayes_array_distinct', 'sqlbayes')(elements)) %}
{% endmacro %}

{% macro default__sqlbayes_array_distinct(elements) %}
    {% do return('array_distinct(' ~ elements ~ ')') %}
{% endmacro %}


{# Array expressions of text, one after the other. #}
{% macro _array_concat(arrays) %}
    {% do return(adapter.dispatch('sqlbayes_array_concat', 'sqlbayes')(arrays)) %}
{% endmacro %}

{% macro default__sqlbayes_array_concat(arrays) %}
    {% do return('(' ~ arrays | join(' || ') ~ ')') %}
{% endmacro %}


{#
    A user's list of any plain type as one text, with `separator` between its elements and without its NULLs. It may be
    NULL if that is empty.
#}
{% macro _array_join(array, separator) %}
    {% do return(adapter.dispatch('sqlbayes_array_join', 'sqlbayes')(array, separator)) %}
{% endmacro %}

{% macro default__sqlbayes_array_join(array, separator) %}
    {% do return('array_to_string(' ~ array ~ ', ' ~ separator ~ ')') %}
{% endmacro %}
