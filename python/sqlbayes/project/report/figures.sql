{% set outline, grid, card = ref('outline'), ref('grid'), ref('card') %}
{% if execute %}
    {% set outline, table = read_document(outline), model_table() %}
    {% set shown = (outline.ranked | selectattr('kind', 'in', ['categorical', 'binned', 'gaussian']) | list)[:6] %}
    {% set texts = [] if outline.boosted else outline.ranked | selectattr('kind', 'in', ['text', 'tags']) | list %}
    {% set drawn = outline.classes[:6] | map(attribute='class_label') | list %}
    {% do send('figures', {
        'shares': category_shares(table, shown | rejectattr('kind', 'eq', 'gaussian') | map(attribute='feature') | list),
        'densities': densities(table, shown | selectattr('kind', 'eq', 'gaussian') | map(attribute='feature') | list),
        'points': point_figures(table, card, outline) if outline.boosted else none,
        'words': top_words(table, texts[:2] | map(attribute='feature') | list) | selectattr('class_label', 'in', drawn) | list,
        'regions': regions(table, grid, outline.axes) if outline.axes | length == 2 else [],
    }) %}
{% endif %}
select 1 as done
