{#
    The wide layout: the scorecard has a column per class and is joined to the rows, which are never grouped or sorted
    (tokens apart). A class's score is one sum along the row:

        its log prior + the subtotal of the features that have formulas + the points of each code

    sqlbayes_scores has the carried columns, unseen, and each class's score and log_prior. If the plan is `explained`,
    it also has the cells and each one's term_<alias>_<suffix>. `card` says where the numbers are: see `_card`.
#}
{% macro _wide_scores(plan, card) %}
{% set carried = plan.carried | list + plan.model.scope %}
{% for feature in plan.model.features if plan.explained %}
    {% do carried.append(sqlbayes._shown_column(feature)) %}
{% endfor %}
{% set terms = sqlbayes._wide_terms(plan, card) %}
{% set subtotalled = terms | selectattr('in_subtotal') | list %}
{% set direct = terms | rejectattr('in_subtotal') | list %}

{% set selected = [sqlbayes._row(sqlbayes._each('scored.#', carried))] if carried else [] %}
{% do selected.append(sqlbayes._unseen_count(plan, terms) ~ ' as unseen') %}
{% for class in plan.classes %}
    {% set prior, points = card.priors[loop.index0], sqlbayes._class_terms(direct, class) %}
    {% if plan.can_vanish %}
        {% do selected.append(prior ~ ' as log_prior' ~ class.suffix) %}
    {% endif %}
    {% if plan.explained %}
        {% do selected.extend(sqlbayes._class_terms(subtotalled, class) | list + sqlbayes._aliased(points)) %}
    {% endif %}
    {% set addends = [prior] %}
    {% do addends.extend(['subtotal' ~ class.suffix] if subtotalled else []) %}
    {% do addends.extend([sqlbayes._sum_of_present(points.values() | list, card.is_literal)] if points else []) %}
    {% do selected.append(addends | join(' + ') ~ ' as score' ~ class.suffix) %}
{% endfor %}

{{ card.ctes }}
{% if subtotalled %}
    {% set codes = terms | selectattr('needs_code') | map(attribute='code') | list %}
    {% set needed = carried + (['row_key'] if plan.row_keys else []) + codes %}
{{ sqlbayes._subtotals(plan, card, subtotalled, needed | unique | list) }}
{% endif %}
{% set hints = sqlbayes._broadcast(card.small) ~ sqlbayes._apart() if card.small else '' %}
sqlbayes_scores as (
    select {{ hints ~ '\n        ' if hints }}{{ sqlbayes._list(selected) }}
    from {{ 'sqlbayes_subtotals' if subtotalled else card.rows }} as scored
    {{ card.joins | join('\n    ') }}
    {{ sqlbayes._fence() }}
),
{% endmacro %}


{#
    What each feature adds to a row:

    alias, code   the feature's
    points        an expression for each class, which is NULL if the cell is skipped
    in_subtotal   true if they are summed before the lookups: see `_subtotals`
    unseen        an expression that is 1 if the cell counts in unseen_features, or none if it never does
    needs_code    true if sqlbayes_scores reads the feature's code
#}
{% macro _wide_terms(plan, card) %}
    {% set terms = [] %}
    {% for group in plan.model.groups %}
        {% set type = group.type %}
        {% for feature in group.features %}
            {% set by_class, points = card.features[feature.index], [] %}
            {% for numbers in by_class %}
                {% do points.append(type.term(feature.code, numbers.formula, numbers.found)) %}
            {% endfor %}
            {% set match = by_class[0].found.get('points') %}
            {% set unseen = sqlbayes._unseen(group, feature.code, match) %}
            {% do terms.append({
                'alias': feature.alias,
                'code': feature.code,
                'points': points,
                'in_subtotal': not (type.is_coded or card.is_literal),
                'unseen': unseen,
                'needs_code': unseen or type.is_coded,
            }) %}
        {% endfor %}
    {% endfor %}
    {% do return(terms) %}
{% endmacro %}


{# {column: expression} of one class's points. #}
{% macro _class_terms(terms, class) %}
    {% set own = {} %}
    {% for term in terms %}
        {% do own.update({'term_' ~ term.alias ~ '_' ~ class.suffix: term.points[class.index - 1]}) %}
    {% endfor %}
    {% do return(own) %}
{% endmacro %}


{# A row's unseen_features. An unknown segment counts as one. #}
{% macro _unseen_count(plan, terms) %}
    {% set counted = terms | selectattr('unseen') | list %}
    {% set count = sqlbayes._chain(counted | map(attribute='unseen') | list or ['0'], '+') %}
    {% do return(count ~ ' + ' ~ sqlbayes._is_pooled('scored.segment') if plan.model.segments else count) %}
{% endmacro %}


{#
    CTEs ending in sqlbayes_subtotals: the `needed` columns and each class's sum of the `terms`. Summing before the
    lookups keeps the formulas' coefficients, three for each feature and class, from travelling through every join.
#}
{% macro _subtotals(plan, card, terms, needed) %}
{% set points, sums = {}, [] %}
{% for class in plan.classes %}
    {% set own = sqlbayes._class_terms(terms, class) %}
    {% do points.update(own) %}
    {% do sums.append(sqlbayes._sum_of_present(own | list, false) ~ ' as subtotal' ~ class.suffix) %}
{% endfor %}
{% set kept = needed + (points | list if plan.explained else []) %}
sqlbayes_terms as (
    select {{ sqlbayes._broadcast(card.formulas.small) }}
        {{ sqlbayes._row(sqlbayes._each('scored.#', needed)) ~ ',' if needed }}
        {{ sqlbayes._list(sqlbayes._aliased(points)) }}
    from {{ card.rows }} as scored
    {{ card.formulas.joins | join('\n    ') }}
    {{ sqlbayes._fence() }}
),

sqlbayes_subtotals as (
    select{{ sqlbayes._apart() }}
        {{ sqlbayes._row(kept) ~ ',' if kept }}
        {{ sqlbayes._list(sums) }}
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
    {% do return(sqlbayes._shortcut(whole, sum)) %}
{% endmacro %}
