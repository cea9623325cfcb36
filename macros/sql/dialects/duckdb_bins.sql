{#
    DuckDB has no search in a sorted list, and comparing with each edge is slow. So the number line is squashed into
    2,046 zones, which are finest near the middle edge. Two lists give a zone's first bin and the edge that ends that bin,
    which settles a number in one comparison. The few zones with several edges have no entry, and are searched in full.
    A list of more than 2,048 would be copied for each batch of rows.
#}
{% macro duckdb__sqlbayes_bin_search(features, edges, indexed) %}
    {% set sorted = '(select * exclude (value), ' ~ sqlbayes._sorted_array('value') ~ ' as edges from ' ~ edges ~ ' group by all) as sorted' %}
    {% if not indexed %}
        {# An aggregate with a filter copies the input of all the others, so each feature is gathered first. #}
        {% set search = sqlbayes.default__sqlbayes_bin_search(features, edges, indexed) %}
        {% set lists = [] %}
        {% for feature in features %}
            {% do lists.append('any_value(case when feature = ' ~ feature.literal ~ ' then edges end) as edges_' ~ feature.alias) %}
        {% endfor %}
        {% do return(dict(search, source=sorted, lists=lists)) %}
    {% endif %}
    {% set zone = 'try_cast(($ - middle#) / (abs($ - middle#) + spread#) * 1022.37e0 + 1024 as bigint)' %}
    {% set names = ['edges', 'middle', 'spread', 'firsts', 'ends'] %}
    {# DuckDB is slow to plan list comprehensions, so they stand once, on a row per feature. #}
    {% set source %}(
        select {{ sqlbayes._each('list(# order by feature) as #', ['feature'] + names) | join(', ') }}
        from (
            select
                feature, edges,
                edges[len(edges) // 2 + 1] as middle,
                greatest(edges[len(edges) * 3 // 4 + 1] - edges[len(edges) // 4 + 1], 1e-300) as spread,
                [0] || [{{ zone.replace('$', 'edge').replace('#', '') }} for edge in edges] || [2047] as marks,
                case when list_count(marks) = len(edges) + 2 then flatten([
                    repeat([i - 1], marks[i + 1] - marks[i] - 1) || [case when marks[i + 2] is distinct from marks[i + 1] then i - 1 end]
                    for i in range(1, len(marks)) if marks[i + 1] > marks[i]
                ]) end as firsts,
                [case when bin is not null then coalesce(edges[bin + 1], 'infinity') end for bin in firsts] as ends
            from {{ sorted }}
        ) as indexed
    ) as listed{% endset %}
    {# The zone is written twice and computed once. Reusing an alias would cost the square of the features to plan. #}
    {% set own = zone.replace('#', '_#').replace('$', 'cell_#') %}
    {% set guess = 'firsts_#[' ~ own ~ ']\n            + cast(cell_# >= ends_#[' ~ own ~ '] as bigint)' %}
    {% set lists, bins = [], [] %}
    {% for feature in features %}
        {% for name in names %}
            {% do lists.append(name ~ '[list_position(feature, ' ~ feature.literal ~ ')] as ' ~ name ~ '_' ~ feature.alias) %}
        {% endfor %}
        {% do bins.append('coalesce(' ~ sqlbayes._each(guess, [feature.alias])[0] ~ ',\n            ' ~ sqlbayes._searched_bin(feature) ~ ') as ' ~ feature.code) %}
    {% endfor %}
    {% do return({'source': source, 'lists': lists, 'bins': bins}) %}
{% endmacro %}


{# A list starts at the bin -1, which is the missing cell's. #}
{% macro duckdb__sqlbayes_listed_bins(name, rows, features, columns) %}
{% set lists, entries = [], [] %}
{% for feature in features %}
    {% do lists.append('any_value(case when feature = ' ~ feature.literal ~ ' then entries end) as entries_' ~ feature.alias) %}
    {% do entries.append('entries_' ~ feature.alias ~ '[' ~ feature.code ~ ' + 2] as by_' ~ feature.alias) %}
{% endfor %}
{{ name }}_lists as (
    select
        {{ sqlbayes._list(lists) }}
    from (
        select feature, list(struct_pack({{ columns | join(', ') }}) order by category) as entries
        from (select feature, unnest(range(-1, max(category) + 1)) as category from {{ name }}_lookup group by feature) as bins
        left join {{ name }}_lookup using (feature, category)
        group by feature
    ) as listed
),

{{ name }}_listed as {{ sqlbayes._inlined() }}(
    select
        {{ sqlbayes._list(['coded.*'] + entries) }}
    from {{ rows }} as coded
    cross join {{ name }}_lists
),
{% endmacro %}
