{#
    The narrow layout: rows are unpivoted to cells and joined to each group's scorecard once, so neither the joins nor
    the columns grow with the model. sqlbayes_terms has a row for each class and each cell, token or prior: row_key, the
    scope, class_index, feature and its index `slot` (NULL and 0 for the prior), term, unseen, `amount` (of evidence: 1 for a cell that is known),
    and if the plan is `explained`, feature_value.
#}
{% macro _narrow_terms(plan) %}
{% set model, selects = plan.model, [] %}
{% set keys = ['row_key'] + model.scope %}
{% do selects.append(sqlbayes._term_rows(
    plan, sqlbayes._unique_rows(plan) ~ ' as codes\n    inner join sqlbayes_classes as usual ' ~ sqlbayes._on('usual', 'codes', model.scope)
        ~ ('' if model.folded else '\n    cross join sqlbayes_check as checked'),
    ['usual'] + ([] if model.folded else ['checked']),
    feature='null', term='usual.log_prior', amount=0, unseen=sqlbayes._is_pooled('codes.segment') if model.segments else none,
)) %}

{% for group in model.groups %}
    {% set relation = sqlbayes._points_of(model, group) %}
    {% set formula = sqlbayes._references(sqlbayes._formula_names(model, group), 'usual.@') %}
    {% set cells = {'feature': [], 'slot': group.features | map(attribute='index') | list, 'category': []} %}
    {% do cells.update({'shown': []} if plan.explained else {}) %}
    {% for feature in group.features %}
        {% do cells.feature.append(feature.literal) %}
        {% do cells.category.append(feature.code) %}
        {% do cells.shown.append(sqlbayes._shown_cell(feature)) if plan.explained %}
    {% endfor %}
    {% set rows = group.cte ~ '_row_cells as codes\n    ' %}
    {% set classes = 'inner join sqlbayes_classes as classes ' ~ sqlbayes._on('classes', 'codes', model.scope) %}
    {% set usual = 'left join ' ~ relation ~ ' as usual ' ~ sqlbayes._on('usual', 'codes', model.scope + ['feature'])
        ~ ' and usual.class_index = classes.class_index' %}
{{ group.cte }}_row_cells as (
    {{ sqlbayes._unpivot(sqlbayes._rows_of(plan, group), keys, cells) }}
),

    {% if group.cell == 'tokens' %}
        {% set lookup = sqlbayes._code_lookup(model, group, relation) %}
        {% set tokens = '(select tokens.*, ' ~ cells.feature[0] ~ ' as feature, ' ~ cells.slot[0] ~ ' as slot from ' ~ group.cte ~ '_tokens as tokens) as codes\n    ' ~ lookup.joins %}
        {% do selects.append(sqlbayes._term_rows(plan, tokens, ['known', 'usual', 'own'], lookup.points, shown='codes.category')) %}
        {% if formula %}
            {% set met %}
    left join (
        select codes.row_key, usual.class_index, sum(own.required) as required
        from {{ tokens }}
        group by codes.row_key, usual.class_index
    ) as met on met.row_key = codes.row_key and met.class_index = usual.class_index
            {% endset %}
            {% do selects.append(sqlbayes._term_rows(
                plan, rows ~ 'inner join ' ~ relation ~ ' as usual ' ~ sqlbayes._on('usual', 'codes', model.scope + ['feature']) ~ ' and usual.category is null'
                    ~ (met if 'required' in formula else '') ~ '\n    where codes.category is not null',
                ['usual'], sqlbayes._term(group, 'codes.category', formula, {'points': '0', 'required': 'met.required'}),
                amount=0, shown=sqlbayes._absent_name(group),
            )) %}
        {% endif %}
    {% elif group.is_coded %}
        {% set lookup = sqlbayes._code_lookup(model, group, relation, 'left') %}
        {% set found = {'points': 'case when known.category is not null then ' ~ lookup.points ~ ' end'} %}
        {% do selects.append(sqlbayes._term_rows(
            plan, rows ~ lookup.joins, ['known', 'usual', 'own'], sqlbayes._term(group, 'codes.category', formula, found), shown='codes.shown',
            unseen=sqlbayes._unseen(group, 'codes.category', 'known.category'),
        )) %}
    {% else %}
        {% do selects.append(sqlbayes._term_rows(
            plan, rows ~ classes ~ '\n    ' ~ usual, ['classes', 'usual'], sqlbayes._term(group, 'codes.category', formula), shown='codes.shown',
            unseen=sqlbayes._unseen(group, 'codes.category', none), class='classes',
            amount='least(codes.category, 1e100)' if group.cell == 'amount' else 1,
        )) %}
    {% endif %}
{% endfor %}
sqlbayes_terms as {{ sqlbayes._inlined() }}(
    {{ selects | join('\n    union all\n    ') }}
),
{% endmacro %}


{# One SELECT of sqlbayes_terms. The cells are aliased `codes`, and the `small` tables join them. #}
{% macro _term_rows(plan, rows, small, term, feature='codes.feature', unseen=none, amount=1, shown='null', class='usual') %}
    {% set selected = sqlbayes._each('codes.#', ['row_key'] + plan.model.scope) + [
        class ~ '.class_index', sqlbayes._cast(feature, 'text') ~ ' as feature', ('0' if feature == 'null' else 'codes.slot') ~ ' as slot',
        (unseen or 0) ~ ' as unseen', sqlbayes._cast(amount, 'double') ~ ' as amount',
    ] + ([sqlbayes._cast(shown, 'text') ~ ' as feature_value'] if plan.explained else []) %}
    {% do return('select ' ~ sqlbayes._broadcast(small) ~ '\n        ' ~ sqlbayes._row(selected) ~ ',\n        ' ~ term ~ ' as term\n    from ' ~ rows) %}
{% endmacro %}


{# sqlbayes_scores: row_key, the scope, class_index, unseen, score and log_prior. #}
{% macro _narrow_scores(plan) %}
{% set keys = (['row_key'] + plan.model.scope + ['class_index']) | join(', ') %}
{{ sqlbayes._narrow_terms(plan) }}
sqlbayes_scores as (
    select {{ keys }}, sum(unseen) as unseen, sum(term) as score, max(case when slot = 0 then term end) as log_prior
    from sqlbayes_terms
    group by {{ keys }}
),
{% endmacro %}
