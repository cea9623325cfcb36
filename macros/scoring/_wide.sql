{#
    The wide shape: parameters are pivoted to a column per class and joined to the rows, which are never grouped
    or sorted (tokens apart). sqlbayes_terms has term_<index>_<k> for each feature and class k. sqlbayes_scores has
    the carried columns, segment, unseen and score_k, and `_wide_softmax` follows.
#}
{% macro _wide_scores(plan) %}
{% set model, classes = plan.model, plan.classes %}
{% set tables = sqlbayes._wide_tables(plan) %}
{% set carried = plan.carried | list + ['segment'] %}
{% set indexes = model.features | map(attribute='index') | list %}
{% set scores = [] %}
{% for k in classes %}
    {% set score = sqlbayes._sum_of_present('log_prior_' ~ k, sqlbayes._each('term_#_' ~ k, indexes)) %}
    {% set score = 'coalesce(' ~ score ~ ', ' ~ sqlbayes._bounds().log_zero ~ ')' if model.partitioned else score %}
    {% do scores.append(score ~ ' as score_' ~ k) %}
{% endfor %}
{{ tables | map(attribute='ctes') | join('\n') }}

-- The log likelihood of each feature and class, or NULL where a cell is skipped.
sqlbayes_terms as (
    select {{ sqlbayes._broadcast(tables | selectattr('small') | map(attribute='alias') | list) }}
        {{ sqlbayes._list([
            sqlbayes._row(sqlbayes._each('scored.#', carried)),
            sqlbayes._row(sqlbayes._each('log_prior_#', classes) + sqlbayes._each('prior_gap_#', classes)),
            sqlbayes._wide_unseen(plan) ~ ' as unseen',
        ] + sqlbayes._wide_terms(plan)) }}
    from sqlbayes_rows as scored
    {{ tables | map(attribute='join') | join('\n    ') }}
),

sqlbayes_scores as (
    select
        {{ sqlbayes._list([sqlbayes._row(carried + ['unseen'] + sqlbayes._each('prior_gap_#', classes))] + scores) }}
    from sqlbayes_terms
    {{ sqlbayes._engine().fence }}
),
{{ sqlbayes._wide_softmax(plan) }}
{% endmacro %}


{% macro _wide_terms(plan) %}
    {% set terms = [] %}
    {% for group in plan.groups %}
        {% for feature in group.features %}
            {% for k in plan.classes %}
                {% set term = group.likelihood.term(
                    group, 'value_' ~ feature.index,
                    sqlbayes._references(group.by_feature, '@_' ~ feature.index ~ '_' ~ k),
                    sqlbayes._references(group.by_category, 'lookup_' ~ feature.index ~ '.@_' ~ k),
                ) %}
                {% set weight = 'weight_' ~ feature.index if plan.model.tuned else none %}
                {% do terms.append(sqlbayes._weighted(term, weight) ~ ' as term_' ~ feature.index ~ '_' ~ k) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% do return(terms) %}
{% endmacro %}


{# The count of a row's unseen values. A class may be absent from a segment, so only a lookup's key is sure to be there. #}
{% macro _wide_unseen(plan) %}
    {% set parts = [sqlbayes._is_pooled('scored.segment')] if plan.model.segments else [] %}
    {% for group in plan.groups if group.likelihood.unseen %}
        {% set indexes, counts = group.features | map(attribute='index') | list, [] %}
        {% for index in indexes %}
            {% do counts.append('case when ' ~ group.likelihood.unseen(
                'value_' ~ index, 'lookup_' ~ index ~ ('.category' if plan.model.partitioned else '.log_p_1'),
            ) ~ ' then 1 else 0 end') %}
        {% endfor %}
        {% if group.by_category and indexes | length > 1 and sqlbayes._engine().optimistic %}
            {% set found = sqlbayes._chain(sqlbayes._each('lookup_#.log_p_1', indexes), '+', 16) %}
            {% set counts = [
                'case\n            when ' ~ found ~ ' is not null then 0'
                ~ '\n            else ' ~ sqlbayes._chain(counts, '+', 16) ~ '\n        end'
            ] %}
        {% endif %}
        {% do parts.extend(counts) %}
    {% endfor %}
    {% do return(sqlbayes._chain(parts or ['0'], '+')) %}
{% endmacro %}


{# `start` plus those of the columns `terms` that are not NULL. #}
{% macro _sum_of_present(start, terms) %}
    {% set checked = sqlbayes._chain([start] + sqlbayes._each('coalesce(#, 0)', terms), '+') %}
    {% if terms | length == 1 or not sqlbayes._engine().optimistic %}
        {% do return(checked) %}
    {% endif %}
    {% do return(
        'coalesce(\n            ' ~ sqlbayes._chain([start] + terms, '+')
        ~ ',\n            -- Only for rows with a skipped cell:\n            ' ~ checked ~ '\n        )'
    ) %}
{% endmacro %}
