{#
    The wide shape: parameters are pivoted to a column per class and joined to the rows, which are never grouped
    or sorted (tokens apart). sqlbayes_scores has the carried columns, segment, unseen and score_k for each class k,
    and `_wide_softmax` follows.
#}
{% macro _wide_scores(plan) %}
{% set classes = plan.classes %}
{% set groups = sqlbayes._wide_groups(plan) %}
{% set tables = sqlbayes._wide_tables(plan, groups) %}
{% set carried = plan.carried | list + ['segment'] %}
{% set terms, scores = [], [] %}
{% for k in classes %}
    {% set sum = sqlbayes._wide_sum(plan, groups, k) %}
    {% do terms.extend(sum.columns) %}
    {% do scores.append(
        ('coalesce(' ~ sum.score ~ ', ' ~ sqlbayes._bounds().log_zero ~ ')' if plan.model.partitioned else sum.score) ~ ' as score_' ~ k
    ) %}
{% endfor %}
{{ tables | map(attribute='ctes') | join('\n') }}

-- Feature f and class k have a term_f_k to add, or a distance_f_k to take from a peak. It is NULL for a skipped cell.
sqlbayes_terms as (
    select {{ sqlbayes._broadcast(tables | selectattr('small') | map(attribute='alias') | list) }}
        {{ sqlbayes._list([
            sqlbayes._row(sqlbayes._each('scored.#', carried) + sqlbayes._each('prior_gap_#', classes)),
            sqlbayes._wide_unseen(plan, groups) ~ ' as unseen',
        ] + terms) }}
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


{#
    The plan's groups, each with the two shortcuts that it takes:

    relative    its lookups hold differences from the first class, which then needs no term. `classes` are the others.
    peaked      its terms are distances below a peak, and a complete row adds the sum of the peaks at once
#}
{% macro _wide_groups(plan) %}
    {% set model, groups = plan.model, [] %}
    {# A difference needs two classes that are both present and possible. #}
    {% set comparable = not plan.ranked and not model.partitioned and plan.classes | length > 1 and model.alpha > 1e-100 %}
    {% for group in plan.groups %}
        {% set relative = comparable and group.likelihood.looks_up and not group.by_feature %}
        {% do groups.append(dict(
            group, relative=relative, classes=plan.classes[1:] if relative else plan.classes,
            peaked=group.likelihood.distance and sqlbayes._engine().optimistic and not model.tuned,
        )) %}
    {% endfor %}
    {% do return(groups) %}
{% endmacro %}


{# {columns, score}: the select items of sqlbayes_terms for class k, and their sum without those that are NULL. #}
{% macro _wide_sum(plan, groups, k) %}
    {% set constants, peaks, columns = ['log_prior_' ~ k], [], [] %}
    {% set terms, distances, checked = [], [], [] %}
    {% for group in groups if k in group.classes %}
        {% do constants.extend([group.name ~ '_peak_' ~ k] if group.peaked else []) %}
        {% for feature in group.features %}
            {% set x, suffix = 'value_' ~ feature.index, '_' ~ feature.index ~ '_' ~ k %}
            {% set by_feature = sqlbayes._references(group.by_feature, '@' ~ suffix) %}
            {% if group.peaked %}
                {% do columns.append(group.likelihood.distance(x, by_feature) ~ ' as distance' ~ suffix) %}
                {% do peaks.append(by_feature.log_peak) %}
                {% do distances.append('distance' ~ suffix) %}
                {% do checked.append(by_feature.log_peak ~ ' - distance' ~ suffix) %}
            {% else %}
                {% set by_category = sqlbayes._references(group.by_category, 'lookup_' ~ feature.index ~ '.@_' ~ k) %}
                {% set weight = 'weight_' ~ feature.index if plan.model.tuned else none %}
                {% do columns.append(sqlbayes._weighted(group.likelihood.term(group, x, by_feature, by_category), weight) ~ ' as term' ~ suffix) %}
                {% do terms.append('term' ~ suffix) %}
                {% do checked.append('term' ~ suffix) %}
            {% endif %}
        {% endfor %}
    {% endfor %}

    {% set score = sqlbayes._chain(constants[:1] + sqlbayes._each('coalesce(#, 0)', checked), '+') %}
    {% if checked | length > 1 and sqlbayes._engine().optimistic %}
        {% set score = 'coalesce(\n            ' ~ sqlbayes._chain(constants + terms, '+')
            ~ ('\n            - (' ~ sqlbayes._chain(distances, '+') ~ ')' if distances else '')
            ~ ',\n            -- Only for rows with a skipped cell:\n            ' ~ score ~ '\n        )' %}
    {% endif %}
    {% do return({'columns': [sqlbayes._row(constants + peaks)] + columns, 'score': score}) %}
{% endmacro %}


{# The count of a row's unseen values. A class may be absent from a segment, so only a lookup's key is sure to be there. #}
{% macro _wide_unseen(plan, groups) %}
    {% set parts = [sqlbayes._is_pooled('scored.segment')] if plan.model.segments else [] %}
    {% for group in groups if group.likelihood.unseen %}
        {% set indexes = group.features | map(attribute='index') | list %}
        {% set log_p = 'lookup_#.log_p_' ~ group.classes[0] %}
        {% set match = 'lookup_#.category' if plan.model.partitioned else log_p %}
        {% set counts = sqlbayes._each('case when ' ~ group.likelihood.unseen('value_#', match) ~ ' then 1 else 0 end', indexes) %}
        {% if group.by_category and indexes | length > 1 and sqlbayes._engine().optimistic %}
            {% set found = sqlbayes._chain(sqlbayes._each(log_p, indexes), '+', 16) %}
            {% set counts = [
                'case\n            when ' ~ found ~ ' is not null then 0'
                ~ '\n            else ' ~ sqlbayes._chain(counts, '+', 16) ~ '\n        end'
            ] %}
        {% endif %}
        {% do parts.extend(counts) %}
    {% endfor %}
    {% do return(sqlbayes._chain(parts or ['0'], '+')) %}
{% endmacro %}
