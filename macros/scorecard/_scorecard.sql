{#
    CTEs ending in `_points_of(model, group)` for each group: the model's scope, feature, class_index, points and the
    group's coefficients, and for codes a category. docs/architecture.md says how they make a cell's points.

    A snapshot stores them. Otherwise the kind derives them, and a model that `is_weighted` applies its weights and
    offsets to those.
#}
{% macro _scorecard(model) %}
{% for group in model.groups %}
    {% if model.stores_points %}
{{ sqlbayes._stored_points(model, group) }}
    {% else %}
{{ group.points(model, group) }}
{{ sqlbayes._weighted_points(model, group) if model.is_weighted }}
    {% endif %}
{% endfor %}
{% endmacro %}


{% macro _points_of(model, group) %}
    {% do return(group.cte ~ ('_weighted' if model.is_weighted else '_points')) %}
{% endmacro %}


{# The columns that identify a row of a group's scorecard. #}
{% macro _point_keys(model, group) %}
    {% do return(model.scope + ['feature'] + (['category'] if group.is_coded else []) + ['class_index']) %}
{% endmacro %}


{#
    `model.weights` and `model.offsets` are the CTEs of a model that is being tuned. An offset comes with each known cell
    or token, and with each unit of an amount. A tuned model of format 1 has its weights in its table, and no such offsets.
#}
{% macro _weighted_points(model, group) %}
{% set selected = sqlbayes._each('plain.#', sqlbayes._point_keys(model, group)) %}
{% for name in ['points'] + group.coefficients %}
    {% set factor = {'center': '', 'required': '', 'scale': ' * sqrt(weights.value)'}.get(name, ' * weights.value') %}
    {% set is_shifted = name == ('slope' if group.cell == 'amount' else 'points') %}
    {% do selected.append('plain.' ~ name ~ factor ~ (' + offsets.value' if is_shifted and model.offsets else '') ~ ' as ' ~ name) %}
{% endfor %}
{{ group.cte }}_weighted as (
    select
        {{ sqlbayes._list(selected) }}
    from {{ group.cte }}_points as plain
    {% if model.weights %}
    inner join {{ model.weights }} as weights on weights.feature = plain.feature
    inner join {{ model.offsets }} as offsets {{ sqlbayes._on('offsets', 'plain', ['feature', 'class_index']) }}
    {% else %}
    inner join sqlbayes_model as weights on weights.kind = 'weight' and weights.feature = plain.feature
    {% endif %}
),
{% endmacro %}


{# A snapshot has a row for each number, whose kind is the column's name. That starts with pooled_ for all segments together. #}
{% macro _stored_points(model, group) %}
{% set names = ['points'] + group.coefficients %}
{% set kinds = names + (sqlbayes._each('pooled_#', names) if model.segments else []) %}
{% set filter = "kind in ('" ~ kinds | join("', '") ~ "') and feature in (" ~ group.features | map(attribute='literal') | join(', ') ~ ')' %}
{% set keys = {} %}
{% for name in sqlbayes._point_keys(model, group) %}
    {% do keys.update({name: name}) %}
{% endfor %}
{% do keys.update({'category': sqlbayes._category_of(group, filter)} if group.is_coded else {}) %}
{% do keys.update({'segment': "case when kind like 'pooled%' then 'all' else " ~ sqlbayes._segment_key(model.segments) ~ ' end'} if model.segments else {}) %}
{% set values = sqlbayes._each("max(case when kind like '%#' then value end) as #", names) if group.coefficients else ['value as points'] %}
{{ group.cte }}_points as (
    select
        {{ sqlbayes._list(sqlbayes._aliased(keys) + values) }}
    from sqlbayes_model
    where {{ filter }}
    {{ sqlbayes._group_by(range(1, keys | length + 1) | list) if group.coefficients }}
),
{% endmacro %}


{# CTEs ending in sqlbayes_stored_points: the scorecard as a snapshot stores it, with kind, feature, category, value and the typed columns. #}
{% macro _points_to_store(model) %}
{{ sqlbayes._scorecard(model) }}
sqlbayes_numbers as (
{% for group in model.groups %}
    {% set names = ['points'] + group.coefficients %}
    {% set category = sqlbayes._cast('category' if group.is_coded else 'null', 'text') %}
    {{ sqlbayes._unpivot(
        sqlbayes._points_of(model, group), model.scope + ['feature', category ~ ' as category', 'class_index'],
        {'name': sqlbayes._literals(names), 'value': names},
    ) }}
    {{ 'union all' if not loop.last }}
{% endfor %}
),

sqlbayes_stored_points as (
    select
        {{ "case when numbers.segment = 'all' then 'pooled_' || name else name end" if model.segments else 'name' }} as kind,
        {{ (['feature', 'category', 'class_label', 'value'] + model.segments | map(attribute='sql') | list) | join(', ') }}
    from sqlbayes_numbers as numbers
    inner join sqlbayes_classes as classes {{ sqlbayes._on('classes', 'numbers', model.scope + ['class_index']) }}
    {{ 'left join sqlbayes_segments as segments on segments.segment = numbers.segment' if model.segments }}
    where value is not null
),
{% endmacro %}


{#
    Looks up the codes in `codes.category` for every class. The scorecard is sparse: a class that has no row `own` for
    a known category takes its row without one, `usual`. Returns the `joins` and the `points`, which hold if `known`.
#}
{% macro _code_lookup(model, group, relation, join='inner') %}
    {% set keys, shared = model.scope + ['feature'], 'shared' in group.coefficients %}
    {% set joins %}
    {{ join }} join (
        select {{ keys | join(', ') }}, category{{ ', max(shared) as shared' if shared }}
        from {{ relation }} where category is not null group by {{ keys | join(', ') }}, category
    ) as known {{ sqlbayes._on('known', 'codes', keys + ['category']) }}
    inner join {{ relation }} as usual {{ sqlbayes._on('usual', 'codes', keys) }} and usual.category is null
    left join {{ relation }} as own {{ sqlbayes._on('own', 'codes', keys + ['category']) }}
        and own.class_index = usual.class_index
    {% endset %}
    {% do return({'joins': joins | trim, 'points': 'coalesce(own.points, usual.points' ~ (' + known.shared)' if shared else ')')}) %}
{% endmacro %}


{# A FROM clause with a row for every known code and class: `codes`, with the joins of `_code_lookup`. #}
{% macro _every_code(model, group, relation) %}
    {% set lookup = sqlbayes._code_lookup(model, group, relation) %}
    {% do return(dict(lookup, rows=(
        '(select distinct ' ~ (model.scope + ['feature', 'category']) | join(', ') ~ ' from ' ~ relation ~ ') as codes\n    ' ~ lookup.joins
        ~ ('\n    left join ' ~ group.cte ~ '_bins as bins ' ~ sqlbayes._on('bins', 'codes', ['feature', 'category']) if group.cell in ['bin', 'pair'] else '')
    ))) %}
{% endmacro %}


{# The select items category, bin_lower and bin_upper for `_every_code`, or for a row that has no code and this `name`. #}
{% macro _code_names(group, name=none) %}
    {% if name is none and group.cell == 'bin' %}
        {% do return([
            "case when codes.category < 0 then '" ~ sqlbayes._missing_code() ~ "' else coalesce('[' || " ~ sqlbayes._text_of('bin_lower', 'double')
            ~ ", '(-inf') || ', '\n            || coalesce(" ~ sqlbayes._text_of('bin_upper', 'double') ~ ", 'inf') || ')' end as category", 'bin_lower', 'bin_upper',
        ]) %}
    {% endif %}
    {% set name = "first_cell || ' × ' || second_cell" if name is none and group.cell == 'pair' else name %}
    {% set null = sqlbayes._cast('null', 'double') %}
    {% do return([sqlbayes._cast(name or 'codes.category', 'text') ~ ' as category', null ~ ' as bin_lower', null ~ ' as bin_upper']) %}
{% endmacro %}
