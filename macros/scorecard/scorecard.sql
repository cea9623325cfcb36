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
    {% set sides = {'first_cell': 'text', 'first_place': 'integer', 'second_cell': 'text', 'second_place': 'integer'} %}
    {% set extras = {} %}
    {% for group in model.groups if not group.type.is_coded %}
        {% for name in group.coefficients %}
            {% do extras.update({name: 'double'}) %}
        {% endfor %}
    {% endfor %}
    {% do extras.update(sides if model.pairs else {}) %}
    {% set columns = {
        'feature': 'feature', 'category': sqlbayes._uncollated('category'), 'bin_lower': 'bin_lower',
        'bin_upper': 'bin_upper', 'class_label': 'class_label', 'points': sqlbayes._null_if_infinite('points'),
    } %}
    {% for name, type in extras.items() %}
        {% do columns.update({name: sqlbayes._null_if_infinite(name) if type == 'double' else name}) %}
    {% endfor %}

    {% set query %}{% call sqlbayes._query('scorecard') %}
{{ sqlbayes._open_model(model) }}
{{ sqlbayes._scorecard(model) }}
{% for group in model.groups if group.type.code_table %}
{{ group.type.code_table(model, group) }}
{% endfor %}
sqlbayes_card as (
    select {{ sqlbayes._card_columns(model, extras, "'(prior)'", sqlbayes._plain_code_names('null'), 'log_prior') }}
    from sqlbayes_classes as usual
{% for group in model.groups %}
    {% set relation, formula = sqlbayes._points_of(model, group), sqlbayes._formula_names(model, group) %}
    {% if group.type.is_coded %}
        {% set codes = sqlbayes._every_code(model, group, relation) %}
        {% set own = sides if group.type.is_pair else [] %}
    union all
    select {{ sqlbayes._card_columns(model, extras, 'usual.feature', group.type.code_names(), codes.points, own) }}
    from {{ codes.rows }}
    {% endif %}
    {% if formula %}
        {% set name = "'(unseen)'" if group.type.is_coded else 'null' %}
        {% set names = sqlbayes._plain_code_names(sqlbayes._absent_name(group) if 'base' in formula else name) %}
    union all
    select {{ sqlbayes._card_columns(model, extras, 'feature', names, formula[0], formula) }}
    from {{ relation }} as usual
    {{ 'where category is null' if group.type.is_coded }}
    {% endif %}
{% endfor %}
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


{# A select list of sqlbayes_card. Of the `extras` ({name: type}), those that are not the rows' `own` are NULL. #}
{% macro _card_columns(model, extras, feature, code_names, points, own=[]) %}
    {% set selected = sqlbayes._each('usual.#', model.scope + ['class_index'])
        + [feature ~ ' as feature'] + sqlbayes._aliased(code_names) + [points ~ ' as points'] %}
    {% for name, type in extras.items() %}
        {% do selected.append(sqlbayes._cast(name if name in own else 'null', type) ~ ' as ' ~ name) %}
    {% endfor %}
    {% do return(sqlbayes._row(selected)) %}
{% endmacro %}
