{# Finding bins quickly on DuckDB. docs/benchmarks.md has what the index gains. #}

{% macro duckdb__sqlbayes_bin_search(features, edges, indexed) %}
    {% set sorted -%}
        (
            select * exclude (value), {{ sqlbayes._sorted_array('value') }} as edges
            from {{ edges }}
            group by all
        ) as sorted
    {%- endset %}
    {% if indexed %}
        {% do return(sqlbayes._duckdb_zone_search(features, sorted)) %}
    {% endif %}

    {# An aggregate with a filter copies the input of all the others, so each feature is gathered first. #}
    {% set search = sqlbayes.default__sqlbayes_bin_search(features, edges, indexed) %}
    {% set lists = [] %}
    {% for feature in features %}
        {% set own %}any_value(case when feature = {{ feature.literal }} then edges end){% endset %}
        {% do lists.append(own ~ ' as edges_' ~ feature.alias) %}
    {% endfor %}
    {% do return(dict(search, source=sorted, lists=lists)) %}
{% endmacro %}


{# DuckDB has no search in a sorted list, and comparing with each edge is slow, so the edges get an index. #}
{% macro _duckdb_zone_search(features, sorted) %}
    {% set names, lists, bins = ['edges', 'middle', 'spread', 'firsts', 'ends'], [], [] %}
    {% for feature in features %}
        {% set alias = feature.alias %}
        {% for name in names %}
            {% do lists.append(name ~ '[list_position(feature, ' ~ feature.literal ~ ')] as ' ~ name ~ '_' ~ alias) %}
        {% endfor %}
        {# The zone is written twice and computed once. An alias would cost the square of the features to plan. #}
        {% set zone = sqlbayes._duckdb_zone('cell_' ~ alias, 'middle_' ~ alias, 'spread_' ~ alias) %}
        {% set bin %}
        {% if loop.first %}
        -- A bin is the count of the edges at or below the number. It is read from the index above: the first bin of
        -- the zone, plus 1 if the number is past the end of that bin. Failing that, the edges are counted.
        {% endif %}
        coalesce(
            firsts_{{ alias }}[{{ zone }}]
                + cast(cell_{{ alias }} >= ends_{{ alias }}[
                    {{ zone }}
                ] as bigint),
            {{ sqlbayes._searched_bin(feature) }}
        ) as {{ feature.code }}
        {% endset %}
        {% do bins.append(bin | trim) %}
    {% endfor %}
    {% do return({'source': sqlbayes._duckdb_zone_index(sorted, names) | trim, 'lists': lists, 'bins': bins}) %}
{% endmacro %}


{# A list of more than 2,048 zones would be copied for each batch of rows. #}
{% macro _duckdb_zone(number, middle, spread) %}
    {% set squashed %}({{ number }} - {{ middle }}) / (abs({{ number }} - {{ middle }}) + {{ spread }}){% endset %}
    {% do return('try_cast(' ~ squashed ~ ' * 1022.37e0 + 1024 as bigint)') %}
{% endmacro %}


{# One row that lists the features, and their `names`. Comprehensions are slow to plan, so they are written once. #}
{% macro _duckdb_zone_index(sorted, names) %}
    (
        -- An index that finds a bin in one comparison. It changes the speed, and never the bin.
        -- With d = number - middle, d / (abs(d) + spread) keeps numbers in order and lies between -1 and 1.
        -- Then * 1022.37 + 1024, rounded, makes it a zone from 2 to 2046, which is a place in a list. Any factor
        -- that keeps the list within 2048 entries, one batch of DuckDB, would do.
        select
            {{ sqlbayes._list(sqlbayes._each('list(# order by feature) as #', ['feature'] + names), 12) }}
        from (
            select
                feature, edges,
                edges[len(edges) // 2 + 1] as middle,
                greatest(edges[len(edges) * 3 // 4 + 1] - edges[len(edges) // 4 + 1], 1e-300) as spread,
                -- The zone of each edge, between two end markers.
                [0] || [
                    {{ sqlbayes._duckdb_zone('edge', 'middle', 'spread') }}
                    for edge in edges
                ] || [2047] as marks,
                -- For each zone, the bin in which it starts, or NULL if it holds several edges.
                case when list_count(marks) = len(edges) + 2 then flatten([
                    repeat([i - 1], marks[i + 1] - marks[i] - 1)
                        || [case when marks[i + 2] is distinct from marks[i + 1] then i - 1 end]
                    for i in range(1, len(marks)) if marks[i + 1] > marks[i]
                ]) end as firsts,
                -- For each zone, the edge that ends that bin.
                [case when bin is not null then coalesce(edges[bin + 1], 'infinity') end for bin in firsts] as ends
            from {{ sorted }}
        ) as indexed
    ) as listed
{% endmacro %}
