{% set table, outline, segments = ref('described'), ref('outline'), ref('segments') %}
{% set grid, card = ref('grid'), ref('card') %}
{% if execute %}
    {% set outline, drawn = read_document(outline), [] %}
    {% set shown = (outline.ranked | selectattr('kind', 'in', ['categorical', 'binned', 'gaussian']) | list)[:6] %}
    {% set all_shares, all_gaussians = sqlbayes.category_probabilities(table), sqlbayes.gaussians(table) %}
    {% for largest in fetch('select * from ' ~ segments ~ ' where place <= 3 order by place') %}
        {% set segment = {'table': segments, 'place': largest.place | int, 'group_by': outline.group_by} %}
        {% set shares, gaussians = of_segment(all_shares, segment), of_segment(all_gaussians, segment) %}
        {% do drawn.append({
            'segment': (largest.values() | list)[:outline.group_by | length],
            'row_count': largest.row_count,
            'shares': category_shares(shares, shown | rejectattr('kind', 'eq', 'gaussian') | map(attribute='feature') | list),
            'densities': densities(table, gaussians, shown | selectattr('kind', 'eq', 'gaussian') | map(attribute='feature') | list),
            'points': point_figures(table, shares, card, segment, outline),
        }) %}
    {% endfor %}
    {% do send('figures', {
        'segments': drawn,
        'segment_count': fetch('select count(*) as n from ' ~ segments)[0].n | int,
        'regions': regions(table, grid, outline.axes) if outline.axes | length == 2 else [],
    }) %}
{% endif %}
select 1 as done
