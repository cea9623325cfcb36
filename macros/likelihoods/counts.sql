{# The M columns are one multinomial: each adds x ln(p), with p = (its sum + alpha) / (all sums + alpha * M). #}
{% macro _counts() %}
    {% do return({
        'reads': 'number',
        'statistics': sqlbayes._moment_statistics,
        'stores': ['n', 'mean', 'm2', 'minimum', 'maximum'],
        'problem': sqlbayes._count_problem,
        'parameters': sqlbayes._counts_parameters,
        'columns': sqlbayes._counts_columns,
        'term': sqlbayes._counts_term,
        'unseen': sqlbayes._negative_count,
        'fractional_counts': true,
        'shows': {'category_probabilities': sqlbayes._counts_shown},
        'information': sqlbayes._counts_information,
    }) %}
{% endmacro %}


{% macro _counts_parameters(model, group) %}
{{ group.cte }}_totals as (
    select segment, feature, class_text, sum(n * mean) as n
    from sqlbayes_statistics
    where {{ group.filter }}
    group by segment, feature, class_text
),

{{ group.cte }}_pairs as (
    {{ sqlbayes._unpivot(
        'sqlbayes_classes', ['segment', 'class_index', 'class_text'],
        {'feature': group.features | map(attribute='literal') | list},
    ) }}
),

{{ group.cte }}_grid as (
    select
        pairs.segment, pairs.feature, pairs.class_index, coalesce(totals.n, 0) as n,
        sum(totals.n) over (partition by pairs.segment, pairs.feature) as total
    from {{ group.cte }}_pairs as pairs
    left join {{ group.cte }}_totals as totals {{ sqlbayes._on('totals', 'pairs', ['segment', 'feature', 'class_text']) }}
),

{{ group.cte }}_smoothed as (
    select
        segment, feature, class_index, n,
        {{ sqlbayes._smoothed('n', sqlbayes._number(model.alpha), 'partition by segment, class_index') }} as probability
    from {{ group.cte }}_grid
),

{{ group.cte }}_by_feature as (
    select smoothed.*, {{ sqlbayes._log('probability') }} as log_p
    from {{ group.cte }}_smoothed as smoothed
),
{% endmacro %}


{% macro _counts_columns(model, group) %}
    {% do return({'by_category': [], 'by_feature': ['log_p']}) %}
{% endmacro %}

{% macro _counts_term(group, x, by_feature, by_category) %}
    {% do return(sqlbayes._count_term(x, by_feature.log_p)) %}
{% endmacro %}


{% macro _counts_shown(model, group) %}
{{ group.cte }}_shown as (
    select segment, class_index, '(counts)' as feature, smoothed.feature as category, n as row_count, probability,
        {{ sqlbayes._cast('null', 'double') }} as bin_lower, {{ sqlbayes._cast('null', 'double') }} as bin_upper
    from {{ group.cte }}_smoothed as smoothed
),
{% endmacro %}

{# Each column's share of the information in one draw from the multinomial. #}
{% macro _counts_information(model, group) %}
    {% do return(sqlbayes._count_information(model, group, within='segment')) %}
{% endmacro %}
