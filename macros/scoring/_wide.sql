{#
    The wide layout: the scorecard is pivoted to a column per class and joined to the rows, which are never grouped
    or sorted (tokens apart). sqlbayes_scores has the carried columns, unseen, and each class's score and log_prior,
    and if the plan is `explained` the cells and each one's term_<alias>_<suffix>.

    `card` says where the scorecard's numbers are: see `_joined_card`.
#}
{% macro _wide_scores(plan, card) %}
{% set model = plan.model %}
{% set carried = plan.carried | list + model.scope %}
{% for feature in model.features if plan.explained %}
    {% do carried.append('number_' ~ feature.alias if feature.reads == 'number' else feature.input) %}
{% endfor %}
{% set numbers, codes, counts, found = [], [], [], [] %}
{% set needed = carried + (['row_key'] if plan.row_keys else []) %}
{% for group in model.groups %}
    {% for feature in group.features %}
        {% set term, own = {'alias': feature.alias, 'points': []}, card.features[feature.index] %}
        {% for class in own %}
            {% do term.points.append(sqlbayes._term(group, feature.code, class.formula, class.found)) %}
        {% endfor %}
        {% do (codes if group.is_coded or card.is_literal else numbers).append(term) %}
        {% set unseen = sqlbayes._unseen(group, feature.code, own[0].found.get('points')) %}
        {% do counts.extend([unseen] if unseen else []) %}
        {% do found.extend([own[0].found.points if group.is_coded else 'nullif(' ~ feature.code ~ ' < 0, true)'] if unseen else []) %}
        {% do needed.extend([feature.code] if unseen or group.is_coded else []) %}
    {% endfor %}
{% endfor %}
{% set unseen = sqlbayes._chain(counts or ['0'], '+') %}
{% if counts | length > 2 and not card.is_literal %}
    {% set unseen = sqlbayes._shortcut(sqlbayes._chain(sqlbayes._each('# is not null', found), 'and'), '0', unseen) %}
{% endif %}
{% set selected = [
    sqlbayes._row(sqlbayes._each('scored.#', carried)), unseen ~ (' + ' ~ sqlbayes._is_pooled('scored.segment') if model.segments else '') ~ ' as unseen',
] | select | list %}
{% for class in plan.classes %}
    {% set prior, terms = card.priors[loop.index0], sqlbayes._class_terms(codes, class) %}
    {% do selected.extend([prior ~ ' as log_prior' ~ class.suffix] if plan.can_vanish else []) %}
    {% do selected.extend(sqlbayes._class_terms(numbers, class) | list + sqlbayes._aliased(terms) if plan.explained else []) %}
    {% set parts = [prior] + (['subtotal' ~ class.suffix] if numbers else []) + ([sqlbayes._sum_of_present(terms.values() | list, card.is_literal)] if terms else []) %}
    {% do selected.append(parts | join(' + ') ~ ' as score' ~ class.suffix) %}
{% endfor %}
{{ card.ctes }}
{{ sqlbayes._subtotals(plan, card, numbers, (needed + card.listed) | unique | list) if numbers }}
sqlbayes_scores as (
    select {{ sqlbayes._broadcast(card.small) }}{{ sqlbayes._apart() if card.small }}
        {{ sqlbayes._list(selected) }}
    from {{ 'sqlbayes_subtotals' if numbers else card.rows }} as scored
    {{ card.joins | join('\n    ') }}
    {{ sqlbayes._fence() }}
),
{% endmacro %}


{# {column: expression} of one class's points. #}
{% macro _class_terms(terms, class) %}
    {% set own = {} %}
    {% for term in terms %}
        {% do own.update({'term_' ~ term.alias ~ '_' ~ class.suffix: term.points[class.index - 1]}) %}
    {% endfor %}
    {% do return(own) %}
{% endmacro %}


{#
    CTEs ending in sqlbayes_subtotals: the `needed` columns and each class's sum of the `numbers`' points. Summing before the
    lookups keeps the formulas' coefficients, three for each feature and class, from travelling through every join.
#}
{% macro _subtotals(plan, card, numbers, needed) %}
{% set terms, sums = {}, [] %}
{% for class in plan.classes %}
    {% set own = sqlbayes._class_terms(numbers, class) %}
    {% do terms.update(own) %}
    {% do sums.append(sqlbayes._sum_of_present(own | list, false) ~ ' as subtotal' ~ class.suffix) %}
{% endfor %}
sqlbayes_terms as (
    select {{ sqlbayes._broadcast(card.formulas.small) }}
        {{ sqlbayes._list(([sqlbayes._row(sqlbayes._each('scored.#', needed))] + sqlbayes._aliased(terms)) | select | list) }}
    from {{ card.rows }} as scored
    {{ card.formulas.joins | join('\n    ') }}
    {{ sqlbayes._fence() }}
),

sqlbayes_subtotals as (
    select{{ sqlbayes._apart() }}
        {{ sqlbayes._list(([sqlbayes._row(needed + (terms | list if plan.explained else []))] + sums) | select | list) }}
    from sqlbayes_terms
    {{ sqlbayes._fence() }}
),
{% endmacro %}


{# A term is NULL for a skipped cell. Literal terms are too long to be written twice. #}
{% macro _sum_of_present(terms, is_literal) %}
    {% set sum = sqlbayes._chain(sqlbayes._each('coalesce(#, 0)', terms), '+') %}
    {% if terms | length <= 2 or is_literal %}
        {% do return(sum) %}
    {% endif %}
    {% set whole = sqlbayes._chain(terms, '+') %}
    {% do return(sqlbayes._shortcut(none, whole, sum)) %}
{% endmacro %}


{#
    The scorecard as tables to join to the `rows`, aliased `scored`: their `ctes`, the `joins`, the aliases of the `small`
    ones, each class's log prior in `priors`, and in `features`, by index and then for each class, what `_term` needs.
    `formulas` has the joins and small tables of the features that have no codes, and `listed` the rows' columns that
    stand in for joins.
#}
{% macro _joined_card(plan) %}
    {% set model, suffixes = plan.model, plan.classes | map(attribute='suffix') | list %}
    {% set card = {
        'rows': sqlbayes._coded_rows(plan), 'joins': [], 'small': [], 'formulas': {'joins': [], 'small': []}, 'listed': [],
        'features': {}, 'priors': sqlbayes._each('priors.log_prior#', suffixes),
    } %}
    {# A class that the row's segment lacks comes behind even the impossible ones. #}
    {% set prior = sqlbayes._pivot('log_prior', '#') %}
    {% set priors = sqlbayes._each_class(plan, ('coalesce(' ~ prior ~ ', ' ~ sqlbayes._bounds().absent ~ ')' if model.scope else prior) ~ ' as log_prior@') %}
    {% set ctes = [sqlbayes._pivoted(card, model, 'priors', 'sqlbayes_classes' ~ ('' if model.folded else ' cross join sqlbayes_check'), priors)] %}

    {% for group in model.groups %}
        {% set relation, names = sqlbayes._points_of(model, group), sqlbayes._formula_names(model, group) %}
        {% set looked_up = ['points'] + (['required'] if 'required' in names else []) if group.is_coded else [] %}
        {% set formulas = [] %}
        {% do ctes.extend([sqlbayes._lookup(plan, group, relation, looked_up)] if looked_up else []) %}
        {% set is_listable = group.cell == 'bin' and not model.scope %}
        {% set listed = sqlbayes._listed_bins(group.cte, card.rows, group.features, sqlbayes._each('points#', suffixes)) if is_listable else none %}
        {% if listed %}
            {% do ctes.append(listed) %}
            {% do card.update({'rows': group.cte ~ '_listed', 'listed': card.listed + sqlbayes._each('by_#', group.features | map(attribute='alias') | list)}) %}
        {% endif %}
        {% for feature in group.features %}
            {% set alias, numbers = 'by_' ~ feature.alias, [] %}
            {% for class in plan.classes %}
                {% set own = {'formula': {}, 'found': {}} %}
                {% for name in names %}
                    {% set column = name ~ '_' ~ feature.alias ~ '_' ~ class.suffix %}
                    {% do own.formula.update({name: column}) %}
                    {% do formulas.append(
                        'max(case when feature = ' ~ feature.literal ~ ' and class_index = ' ~ class.index ~ ' then ' ~ name ~ ' end) as ' ~ column
                    ) %}
                {% endfor %}
                {% for name in looked_up %}
                    {% do own.found.update({name: alias ~ '.' ~ name ~ class.suffix}) %}
                {% endfor %}
                {% do numbers.append(own) %}
            {% endfor %}
            {% do card.features.update({feature.index: numbers}) %}
            {% if group.cell == 'tokens' %}
                {% do ctes.append(sqlbayes._token_sums(plan, card, group, looked_up)) %}
            {% elif group.is_coded and not listed %}
                {% set matches = [alias ~ '.feature = ' ~ feature.literal, alias ~ '.category = scored.' ~ feature.code] %}
                {% do card.joins.append(
                    'left join ' ~ group.cte ~ '_lookup as ' ~ alias ~ ' on ' ~ (matches + sqlbayes._each(alias ~ '.# = scored.#', model.scope)) | join(' and ')
                ) %}
                {% do card.small.append(alias) %}
            {% endif %}
        {% endfor %}
        {% if formulas %}
            {% do ctes.append(sqlbayes._pivoted(
                card if group.is_coded else card.formulas, model, group.name ~ '_formulas', relation ~ (' where category is null' if group.is_coded else ''), formulas,
            )) %}
        {% endif %}
    {% endfor %}
    {% do return(dict(card, ctes=ctes | join('\n'))) %}
{% endmacro %}


{% macro _pivot(column, index) %}
    {% do return('max(case when class_index = ' ~ index ~ ' then ' ~ column ~ ' end)') %}
{% endmacro %}


{# A CTE of `columns` aggregated over `relation`, with one row for each segment. It joins the `card`. #}
{% macro _pivoted(card, model, alias, relation, columns) %}
{% set table = 'sqlbayes_' ~ alias ~ ' as ' ~ alias %}
{% do card.joins.append('left join ' ~ table ~ ' ' ~ sqlbayes._on(alias, 'scored', model.scope) if model.scope else 'cross join ' ~ table) %}
{% do card.small.append(alias) %}
sqlbayes_{{ alias }} as (
    select {{ sqlbayes._list(model.scope + columns) }}
    from {{ relation }}
    {{ sqlbayes._group_by(model.scope) }}
),
{% endmacro %}


{# <group>_lookup: a row per code. A class that never had the code takes the points of its row without a category. #}
{% macro _lookup(plan, group, relation, names) %}
{% set keys, own = plan.model.scope + ['feature', 'category'], sqlbayes._pivot('points', '#') %}
{% set usual = 'max(case when category is null then ' ~ own ~ ' end) ' ~ sqlbayes._per(plan.model) ~ (' + max(shared)' if 'shared' in group.coefficients else '') %}
{{ group.cte }}_lookup as (
    select {{ sqlbayes._list(
        [keys | join(', ')] + sqlbayes._each_class(plan, 'coalesce(' ~ own ~ ', ' ~ usual ~ (', 0' if plan.model.scope else '') ~ ') as points@')
        + (sqlbayes._each_class(plan, sqlbayes._pivot('required', '#') ~ ' as required@') if 'required' in names else [])
    ) }}
    from {{ relation }}
    group by {{ keys | join(', ') }}
    {{ sqlbayes._shared_fence() }}
),
{% endmacro %}


{# A CTE with the columns of <group>_lookup, each summed over a row's tokens. It joins the `card`. #}
{% macro _token_sums(plan, card, group, names) %}
{% set alias, sums = 'by_' ~ group.features[0].alias, ['tokens.row_key'] %}
{% for name in names %}
    {% do sums.extend(sqlbayes._each_class(plan, 'sum(' ~ name ~ '@) as ' ~ name ~ '@')) %}
{% endfor %}
{% do card.joins.append('left join ' ~ group.cte ~ '_sums as ' ~ alias ~ ' on ' ~ alias ~ '.row_key = scored.row_key') %}
{{ group.cte }}_sums as (
    select {{ sqlbayes._broadcast(['vocabulary']) }}
        {{ sqlbayes._row(sums) }}
    from {{ group.cte }}_tokens as tokens
    inner join {{ group.cte }}_lookup as vocabulary {{ sqlbayes._on('vocabulary', 'tokens', plan.model.scope + ['category']) }}
    group by tokens.row_key
),
{% endmacro %}
