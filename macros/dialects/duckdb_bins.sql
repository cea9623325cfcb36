{#
    DuckDB has no search in a sorted list, and comparing with each edge is slow. So the number line is squashed into
    2,048 zones, which are finest near the middle edge. Two lists give a zone's first bin and the edge that ends that bin,
    which settles a number in one comparison. The few zones with several edges have no entry, and are searched in full.
#}
{% macro duckdb__sqlbayes_bin_search(features, indexed) %}
    {% if not indexed %}
        {% do return(sqlbayes.default__sqlbayes_bin_search(features, indexed)) %}
    {% endif %}
    {% set aliases = features | map(attribute='alias') | list %}
    {% set zone = 'try_cast(($ - middle_#) / (abs($ - middle_#) + spread_#) * 1023.37e0 + 1025 as bigint)' %}
    {% set index = [
        'edges_#[len(edges_#) // 2 + 1] as middle_#',
        'greatest(edges_#[len(edges_#) * 3 // 4 + 1] - edges_#[len(edges_#) // 4 + 1], 1e-300) as spread_#',
        '[0] || [' ~ zone.replace('$', 'edge') ~ ' for edge in edges_#] || [2049] as marks_#',
        'case when list_count(marks_#) = len(edges_#) + 2 then flatten([\n'
        ~ '            repeat([i - 1], marks_#[i + 1] - marks_#[i] - 1) || [case when marks_#[i + 2] is distinct from marks_#[i + 1] then i - 1 end]\n'
        ~ '            for i in range(1, len(marks_#)) if marks_#[i + 1] > marks_#[i]\n        ]) end as firsts_#',
        "[case when bin is not null then coalesce(edges_#[bin + 1], 'infinity') end for bin in firsts_#] as ends_#",
    ] %}
    {% set guess = zone.replace('$', 'cell_#') ~ ' as zone_#,\n        firsts_#[zone_#] + cast(cell_# >= ends_#[zone_#] as bigint) as guess_#' %}
    {% set bins = [] %}
    {% for feature in features %}
        {% do bins.extend(sqlbayes._each(guess, [feature.alias])) %}
        {% do bins.append('coalesce(guess_' ~ feature.alias ~ ', ' ~ sqlbayes._searched_bin(feature) ~ ') as ' ~ feature.code) %}
    {% endfor %}
    {% do return({'index': sqlbayes._each(index | join(',\n        '), aliases), 'bins': bins}) %}
{% endmacro %}
