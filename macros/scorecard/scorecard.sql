{#
    Returns a row per feature, cell and class: feature, category, bin_lower, bin_upper, class_label and points, with the
    prior as the feature (prior). A model with numbers adds center and scale, or slope: a number x earns
    points + slope * x - (scale * (x - center))^2. A model with pairs adds the label and place of each pair's two cells.
#}
{% macro scorecard(model) %}
    {% set model = sqlbayes._begin('scorecard', model, kwargs, []) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set extras, selects = {}, [] %}
    {% for group in model.groups if not group.is_coded %}
        {% do extras.update(sqlbayes._references(group.coefficients, 'double')) %}
    {% endfor %}
    {% set sides = {'first_cell': 'text', 'first_place': 'integer', 'second_cell': 'text', 'second_place': 'integer'} %}
    {% do extras.update(sides if model.pairs else {}) %}
    {% do selects.append(sqlbayes._card_rows(model, extras, 'sqlbayes_classes as usual', "'(prior)'", sqlbayes._code_names({}, 'null'), 'log_prior')) %}
    {% for group in model.groups %}
        {% set relation = sqlbayes._points_of(model, group) %}
        {% if group.is_coded %}
            {% set codes = sqlbayes._every_code(model, group, relation) %}
            {% do selects.append(sqlbayes._card_rows(model, extras, codes.rows, 'usual.feature', sqlbayes._code_names(group), codes.points, sides if group.cell == 'pair' else [])) %}
        {% endif %}
        {% set formula = sqlbayes._formula_names(model, group) %}
        {% if formula %}
            {% set name = sqlbayes._absent_name(group) if 'base' in formula else "'(unseen)'" if group.is_coded else 'null' %}
            {% do selects.append(sqlbayes._card_rows(
                model, extras, relation ~ ' as usual' ~ (' where category is null' if group.is_coded else ''),
                'feature', sqlbayes._code_names(group, name), formula[0], formula,
            )) %}
        {% endif %}
    {% endfor %}
    {% set columns = {
        'feature': 'feature', 'category': sqlbayes._uncollated('category'), 'bin_lower': 'bin_lower', 'bin_upper': 'bin_upper',
        'class_label': 'class_label', 'points': sqlbayes._null_if_infinite('points'),
    } %}
    {% for name, type in extras.items() %}
        {% do columns.update({name: sqlbayes._null_if_infinite(name) if type == 'double' else name}) %}
    {% endfor %}

    {% set query %}{% call sqlbayes._query('scorecard') %}
{{ sqlbayes._open_model(model) }}
{{ sqlbayes._scorecard(model) }}
{% for group in model.groups if group.cell == 'bin' %}
{{ sqlbayes._bin_bounds(model, group.cte ~ '_bins', group) }}
{% endfor %}
{{ sqlbayes._pair_cells('sqlbayes_pair_bins', model.pairs) if model.pairs }}
sqlbayes_card as (
    {{ selects | join('\n    union all\n    ') }}
),

select
    {{ sqlbayes._report_columns(model, 'segments', columns) }}
from sqlbayes_card as card
inner join sqlbayes_classes as classes {{ sqlbayes._on('classes', 'card', model.scope + ['class_index']) }}
{{ sqlbayes._own_segments(model, 'card') }}
where points is not null
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{% macro _card_rows(model, extras, rows, feature, names, points, own=[]) %}
    {% set selected = sqlbayes._each('usual.#', model.scope + ['class_index']) + [feature ~ ' as feature'] + names + [points ~ ' as points'] %}
    {% for name, type in extras.items() %}
        {% do selected.append(sqlbayes._cast(name if name in own else 'null', type) ~ ' as ' ~ name) %}
    {% endfor %}
    {% do return('select\n        ' ~ sqlbayes._row(selected) ~ '\n    from ' ~ rows) %}
{% endmacro %}
