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
{% set terms, counts, found = {}, [], [] %}
{% for class in plan.classes %}
    {% do terms.update({class.suffix: {}}) %}
{% endfor %}
{% for group in model.groups %}
    {% for feature in group.features %}
        {% set own = card.features[feature.index] %}
        {% for class in plan.classes %}
            {% set numbers = own[loop.index0] %}
            {% set term = numbers.found.points if not numbers.formula else sqlbayes._term(group, feature.code, numbers.formula, numbers.found) %}
            {% do terms[class.suffix].update({'term_' ~ feature.alias ~ '_' ~ class.suffix: term}) %}
        {% endfor %}
        {% set unseen = sqlbayes._unseen(group, feature.code, own[0].found.get('points')) %}
        {% do counts.extend([unseen] if unseen else []) %}
        {% do found.extend([own[0].found.points if group.is_coded else 'nullif(' ~ feature.code ~ ' < 0, true)'] if unseen else []) %}
    {% endfor %}
{% endfor %}
{% set unseen = sqlbayes._chain(counts or ['0'], '+') %}
{% if counts | length > 2 and not card.is_literal %}
    {% set unseen = sqlbayes._shortcut(sqlbayes._chain(sqlbayes._each('# is not null', found), 'and'), '0', unseen) %}
{% endif %}
{% set selected = [
    sqlbayes._row(sqlbayes._each('scored.#', carried)), unseen ~ (' + ' ~ sqlbayes._is_pooled('scored.segment') if model.segments else '') ~ ' as unseen',
] | select | list %}

{# Points that need arithmetic get a step of their own. #}
{% set has_step = card.has_formulas or plan.explained %}
{% set priors, scores, steps, kept = {}, [], [], [] %}
{% for class in plan.classes %}
    {% set own, name = terms[class.suffix], 'log_prior' ~ class.suffix %}
    {% do priors.update({name: card.priors[loop.index0]}) %}
    {% do steps.extend(sqlbayes._aliased(own) if has_step else []) %}
    {% do kept.extend(own | list if plan.explained else []) %}
    {% do scores.append(
        (name if has_step else priors[name]) ~ ' + ' ~ sqlbayes._sum_of_present(own | list if has_step else own.values() | list, card.is_literal) ~ ' as score' ~ class.suffix
    ) %}
{% endfor %}
{% set passed = priors if plan.can_vanish else {} %}
{{ card.ctes }}
sqlbayes_{{ 'terms' if has_step else 'scores' }} as (
    select {{ sqlbayes._broadcast(card.small, is_long=true) }}
        {{ sqlbayes._list(selected + (sqlbayes._aliased(priors) + steps if has_step else sqlbayes._aliased(passed) + scores)) }}
    from {{ card.rows }} as scored
    {{ card.joins | join('\n    ') }}
    {{ sqlbayes._fence() }}
),
{% if has_step %}
sqlbayes_scores as (
    select
        {{ sqlbayes._list([sqlbayes._row(carried + ['unseen'] + passed | list + kept)] + scores) }}
    from sqlbayes_terms
    {{ sqlbayes._fence() }}
),
{% endif %}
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
#}
{% macro _joined_card(plan) %}
    {% set model, suffixes = plan.model, plan.classes | map(attribute='suffix') | list %}
    {% set card = {'rows': sqlbayes._coded_rows(plan), 'joins': [], 'small': [], 'features': {}, 'priors': sqlbayes._each('priors.log_prior#', suffixes)} %}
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
            {% do card.update({'rows': group.cte ~ '_listed'}) %}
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
            {% do ctes.append(sqlbayes._pivoted(card, model, group.name ~ '_formulas', relation ~ (' where category is null' if group.is_coded else ''), formulas)) %}
            {% do card.update({'has_formulas': true}) %}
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
