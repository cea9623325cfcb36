{#
    A card tells `_wide_scores` where the scorecard's numbers are. It starts empty, and each macro below that writes a
    table's CTE also enters that table in it.

    rows         the CTE of the rows with their codes, which is aliased `scored`
    is_literal   true if the numbers are written into the SQL, as an export's are
    ctes         the CTEs of the tables
    joins        the clauses that join them to the rows
    small        the aliases of those that may be broadcast
    formulas     the `joins` and `small` tables of the features that have no codes, which are joined a step earlier
    priors       an expression for each class's log prior
    features     by a feature's index, and then for each class, the `formula` and `found` of its type's `term`
#}
{% macro _card(rows, is_literal=false) %}
    {% do return({
        'rows': rows, 'is_literal': is_literal, 'ctes': '', 'joins': [], 'small': [],
        'formulas': {'joins': [], 'small': []}, 'priors': [], 'features': {},
    }) %}
{% endmacro %}


{# The card of a scorecard that is read from the model's table. #}
{% macro _joined_card(plan) %}
    {% set card = sqlbayes._card(sqlbayes._coded_rows(plan)) %}
    {% set ctes %}
{{ sqlbayes._prior_table(plan, card) }}
{% for group in plan.model.groups %}
    {% set formula_names = sqlbayes._formula_names(plan.model, group) %}
    {% set found_names = sqlbayes._found_names(group, formula_names) %}
    {% for feature in group.features %}
        {% set numbers = sqlbayes._card_numbers(plan, feature, formula_names, found_names) %}
        {% do card.features.update({feature.index: numbers}) %}
    {% endfor %}
{{ sqlbayes._lookup(plan, group, found_names) if found_names }}
    {% if group.type.is_list %}
{{ sqlbayes._token_sums(plan, card, group, found_names) }}
    {% elif group.type.is_coded %}
        {% do sqlbayes._join_codes(plan, card, group) %}
    {% endif %}
{{ sqlbayes._formula_table(plan, card, group) if formula_names }}
{% endfor %}
    {% endset %}
    {% do return(dict(card, ctes=ctes)) %}
{% endmacro %}


{# The scorecard's columns that a group's cells look up by their code. #}
{% macro _found_names(group, formula_names) %}
    {% do return(['points'] + (['required'] if 'required' in formula_names else []) if group.type.is_coded else []) %}
{% endmacro %}


{# A feature's entry in a card: the columns that hold its numbers, for each class. #}
{% macro _card_numbers(plan, feature, formula_names, found_names) %}
    {% set by_class = [] %}
    {% for class in plan.classes %}
        {% set formula, found = {}, {} %}
        {% for name in formula_names %}
            {% do formula.update({name: name ~ '_' ~ feature.alias ~ '_' ~ class.suffix}) %}
        {% endfor %}
        {% for name in found_names %}
            {% do found.update({name: 'by_' ~ feature.alias ~ '.' ~ name ~ class.suffix}) %}
        {% endfor %}
        {% do by_class.append({'formula': formula, 'found': found}) %}
    {% endfor %}
    {% do return(by_class) %}
{% endmacro %}


{% macro _prior_table(plan, card) %}
{% set model, prior = plan.model, sqlbayes._pivot('log_prior', '#') %}
{% if model.scope %}
    {# A class that the row's segment lacks comes behind even the impossible ones. #}
    {% set prior %}coalesce({{ prior }}, {{ sqlbayes._bounds().absent }}){% endset %}
{% endif %}
{% set classes = 'sqlbayes_classes' if model.folded else 'sqlbayes_classes cross join sqlbayes_check' %}
{% do card.priors.extend(sqlbayes._each_class(plan, 'priors.log_prior@')) %}
{{ sqlbayes._pivoted(card, model, 'priors', classes, sqlbayes._each_class(plan, prior ~ ' as log_prior@')) }}
{% endmacro %}


{# A column for each number in the formulas of a group's features. #}
{% macro _formula_table(plan, card, group) %}
    {% set relation, columns = sqlbayes._points_of(plan.model, group), [] %}
    {% for feature in group.features %}
        {% for numbers in card.features[feature.index] %}
            {% set is_own = 'feature = ' ~ feature.literal ~ ' and class_index = ' ~ loop.index %}
            {% for name, column in numbers.formula.items() %}
                {% do columns.append('max(case when ' ~ is_own ~ ' then ' ~ name ~ ' end) as ' ~ column) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% set stage = card if group.type.is_coded else card.formulas %}
    {% set rows = relation ~ ' where category is null' if group.type.is_coded else relation %}
    {% do return(sqlbayes._pivoted(stage, plan.model, group.name ~ '_formulas', rows, columns)) %}
{% endmacro %}


{# A CTE of `columns` aggregated over `relation`, with a row for each segment. `stage` is a card or its `formulas`. #}
{% macro _pivoted(stage, model, alias, relation, columns) %}
{% set table = 'sqlbayes_' ~ alias ~ ' as ' ~ alias %}
{% set by_segment %}left join {{ table }} {{ sqlbayes._on(alias, 'scored', model.scope) }}{% endset %}
{% do stage.joins.append(by_segment if model.scope else 'cross join ' ~ table) %}
{% do stage.small.append(alias) %}
sqlbayes_{{ alias }} as (
    select {{ sqlbayes._list(model.scope + columns) }}
    from {{ relation }}
    {{ sqlbayes._group_by(model.scope) }}
),
{% endmacro %}


{# <group>_lookup: a row per code, with the columns `names` for each class. #}
{% macro _lookup(plan, group, names) %}
{% set keys = (plan.model.scope + ['feature', 'category']) | join(', ') %}
{% set own = sqlbayes._pivot('points', '#') %}
{% set points -%}
    coalesce({{ own }}, max(case when category is null then {{ own }} end) {{ sqlbayes._per(plan.model) }}
    {{- ' + max(shared)' if 'shared' in group.coefficients }}{{ ', 0' if plan.model.scope }}) as points@
{%- endset %}
{% set columns = sqlbayes._each_class(plan, points) %}
{% if 'required' in names %}
    {% do columns.extend(sqlbayes._each_class(plan, sqlbayes._pivot('required', '#') ~ ' as required@')) %}
{% endif %}
-- The points, with a column per class. A class that never had a category takes those of its row without one.
{{ group.cte }}_lookup as (
    select {{ sqlbayes._list([keys] + columns) }}
    from {{ sqlbayes._points_of(plan.model, group) }}
    group by {{ keys }}
    {{ sqlbayes._shared_fence() }}
),
{% endmacro %}


{# Joins each feature's row of <group>_lookup to the rows, as by_<alias>. #}
{% macro _join_codes(plan, card, group) %}
    {% for feature in group.features %}
        {% set alias = 'by_' ~ feature.alias %}
        {% set matches = [alias ~ '.feature = ' ~ feature.literal, alias ~ '.category = scored.' ~ feature.code]
            + sqlbayes._each(alias ~ '.# = scored.#', plan.model.scope) %}
        {% set join %}left join {{ group.cte }}_lookup as {{ alias }} on {{ matches | join(' and ') }}{% endset %}
        {% do card.joins.append(join) %}
        {% do card.small.append(alias) %}
    {% endfor %}
{% endmacro %}


{# A CTE with the columns of <group>_lookup, each summed over a row's tokens. #}
{% macro _token_sums(plan, card, group, names) %}
{% set alias, sums = 'by_' ~ group.features[0].alias, ['tokens.row_key'] %}
{% for name in names %}
    {% do sums.extend(sqlbayes._each_class(plan, 'sum(' ~ name ~ '@) as ' ~ name ~ '@')) %}
{% endfor %}
{% set join %}left join {{ group.cte }}_sums as {{ alias }} on {{ alias }}.row_key = scored.row_key{% endset %}
{% do card.joins.append(join) %}
{{ group.cte }}_sums as (
    select {{ sqlbayes._broadcast(['vocabulary']) }}
        {{ sqlbayes._row(sums) }}
    from {{ group.cte }}_tokens as tokens
    inner join {{ group.cte }}_lookup as vocabulary
        {{ sqlbayes._on('vocabulary', 'tokens', plan.model.scope + ['category']) }}
    group by tokens.row_key
),
{% endmacro %}
