{#
    The narrow shape: rows are unpivoted to cells and joined to each likelihood's parameters once, so neither the
    joins nor the columns grow with the model. It ends in sqlbayes_terms: row_key, segment, feature, class_index,
    term and unseen. If the plan is `explained`, it adds feature_value and own_term, the part that tokens leave.
#}
{% macro _narrow_terms(plan) %}
{% set model = plan.model %}
{% for group in plan.groups %}
{% set likelihood = group.likelihood %}
{% set indexes = group.features | map(attribute='index') | list %}
{% set columns = {'feature': group.features | map(attribute='literal') | list, 'x': sqlbayes._each('value_#', indexes)} %}
{% do columns.update({'raw_x': sqlbayes._each('raw_#', indexes)} if plan.explained and likelihood.locate else {}) %}
{% set by_feature = sqlbayes._references(group.by_feature, 'by_feature.@') %}
{% set by_category = sqlbayes._references(group.by_category, 'by_category.@') %}
{% set weight = 'weights.weight' if model.tuned else none %}
{% set term = sqlbayes._weighted_or_zero(likelihood.term(group, 'cells.x', by_feature, by_category), weight) %}
{% set small = ['classes'] + (['weights'] if weight else []) + (['by_feature'] if by_feature else []) %}
{% do small.extend(['by_category'] if by_category and not likelihood.tokens else []) %}

{{ group.cte }}_row_cells as (
    {{ sqlbayes._unpivot(plan.unique, ['row_key', 'segment'], columns) }}
),

{% if likelihood.tokens %}
{{ group.cte }}_token_terms as {{ sqlbayes._engine().inlined }}(
    select {{ sqlbayes._broadcast(['vocabulary']) }}
        tokens.row_key, vocabulary.*
    from {{ group.cte }}_tokens as tokens
    inner join {{ group.cte }}_by_category as vocabulary
        {{ sqlbayes._on('vocabulary', 'tokens', (['segment'] if model.partitioned else []) + ['category']) }}
),

{{ group.cte }}_sums as (
    select row_key, class_index, {{ sqlbayes._each('sum(#) as #', group.by_category) | join(', ') }}
    from {{ group.cte }}_token_terms
    group by row_key, class_index
),
{% endif %}

{{ group.cte }}_terms as (
    select {{ sqlbayes._broadcast(small) }}
        cells.row_key, cells.segment, cells.feature, classes.class_index,
        {{ term }} as term,
        {% if plan.explained and likelihood.tokens %}
        {% set remainder = likelihood.term(group, 'cells.x', by_feature, dict(by_category, log_p='0')) if by_feature else 'null' %}
        {{ sqlbayes._literal(likelihood.remainder) }} as feature_value,
        {{ weight or 1 }} * {{ sqlbayes._cast(remainder, 'double') }} as own_term,
        {% elif plan.explained %}
        {{ sqlbayes._text_of('cells.raw_x' if likelihood.locate else 'cells.x', 'double' if likelihood.reads == 'number' else 'text') }} as feature_value,
        {{ term }} as own_term,
        {% endif %}
        {{ 'case when ' ~ likelihood.unseen('cells.x', 'by_category.category') ~ ' then 1 else 0 end' if likelihood.unseen else 0 }} as unseen
    from {{ group.cte }}_row_cells as cells
    inner join sqlbayes_classes as classes on classes.segment = cells.segment
    {% if weight %}
    left join sqlbayes_weights as weights on weights.feature = cells.feature
    {% endif %}
    {% if by_feature %}
    left join {{ group.cte }}_by_feature as by_feature
        {{ sqlbayes._on('by_feature', 'cells', ['segment', 'feature']) }}
        and by_feature.class_index = classes.class_index
    {% endif %}
    {% if likelihood.tokens %}
    left join {{ group.cte }}_sums as by_category
        on by_category.row_key = cells.row_key and by_category.class_index = classes.class_index
    {% elif by_category %}
    left join {{ group.cte }}_by_category as by_category
        {{ sqlbayes._on('by_category', 'cells', ['segment', 'feature']) }}
        and by_category.category = cells.x and by_category.class_index = classes.class_index
    {% endif %}
),
{% endfor %}

sqlbayes_terms as (
    {{ sqlbayes._each('select * from #_terms', plan.groups | map(attribute='cte')) | join('\n    union all\n    ') }}
),
{% endmacro %}


{# Terms summed per row and class (row_key, segment, class_index, log_score, unseen), and `_narrow_softmax` of those. #}
{% macro _narrow_scores(plan) %}
{{ sqlbayes._narrow_terms(plan) }}
sqlbayes_term_sums as (
    select row_key, segment, class_index, sum(term) as log_likelihood, sum(unseen){{ ' + ' ~ sqlbayes._is_pooled('segment') if plan.model.segments }} as unseen
    from sqlbayes_terms
    group by row_key, segment, class_index
),

sqlbayes_scores as (
    select {{ sqlbayes._broadcast(['classes']) }}
        sums.row_key, sums.segment, sums.class_index, sums.unseen, classes.prior_gap as fallback_gap,
        classes.log_prior + sums.log_likelihood as log_score
    from sqlbayes_term_sums as sums
    inner join sqlbayes_classes as classes {{ sqlbayes._on('classes', 'sums', ['segment', 'class_index']) }}
),

{{ sqlbayes._narrow_softmax(plan) }}
{% endmacro %}
