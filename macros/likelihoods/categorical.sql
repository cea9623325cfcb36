{# P(value | class) = (n + alpha) / (n_class + alpha * M), over the M values seen in any class. #}
{% macro _categorical() %}
    {% do return({
        'reads': 'category',
        'statistics': sqlbayes._categorical_statistics,
        'stores': ['category', 'n'],
        'parameters': sqlbayes._categorical_parameters,
        'columns': sqlbayes._categorical_columns,
        'term': sqlbayes._categorical_term,
        'looks_up': true,
        'unseen': sqlbayes._categorical_unseen,
        'shows': {'category_probabilities': sqlbayes._show_categories},
        'information': sqlbayes._count_information,
    }) %}
{% endmacro %}


{#
    Cells are grouped in their own type, and only the groups are turned into text. In a grouping set the other
    features' columns are NULL, so the one that is not names the feature.
#}
{% macro _categorical_statistics(training, group) %}
{% set keys = training.key_columns | join(', ') %}
{% set scans = sqlbayes._category_scans(training, group.features) %}
{{ group.cte }}_groups as (
    {% for features in scans.features %}
    {% set cells = sqlbayes._each('value_#', features | map(attribute='index')) %}
    {% set names, texts = [], [] %}
    {% for feature in features %}
        {% do names.append('when value_' ~ feature.index ~ ' is not null then ' ~ feature.literal) %}
        {% set cell, family = 'value_' ~ feature.index, training.columns[feature.index].family %}
        {% do texts.append(sqlbayes._text_of(cell, family, feature.truth) if family in ['boolean', 'integer', 'double'] else cell) %}
    {% endfor %}
    {% if features | length == 1 %}
    select {{ keys }}, {{ features[0].literal }} as feature, {{ texts[0] }} as category, {{ training.total }} as n
    from sqlbayes_examples
    group by {{ keys }}, {{ cells[0] }}
    {% else %}
    select {{ keys }}, case {{ names | join(' ') }} end as feature, coalesce({{ texts | join(', ') }}) as category, n
    from (
        {% set columns = keys ~ ', ' ~ cells | join(', ') %}
        {% if scans.combined %}
        select {{ columns }}, sum(n) as n
        from (select {{ columns }}, {{ training.total }} as n from sqlbayes_examples group by {{ columns }}) as combinations
        {% else %}
        select {{ columns }}, {{ training.total }} as n
        from sqlbayes_examples
        {% endif %}
        group by grouping sets (
            {{ sqlbayes._list(sqlbayes._each('(' ~ keys ~ ', #)', cells), 12) }}
        )
    ) as counted
    {% endif %}
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

{{ group.cte }}_statistics as (
    select * from {{ group.cte }}_groups where category is not null
),
{% endmacro %}


{% macro _categorical_parameters(model, group, category='category') %}
{% set alpha = sqlbayes._number(model.alpha) %}
{{ sqlbayes._category_grid(group, category) }}
{{ group.cte }}_smoothed as (
    select
        segment, feature, category, class_index, n,
        {{ sqlbayes._smoothed('n', alpha) }} as probability
    from {{ group.cte }}_grid
),

{{ group.cte }}_by_category as (
    select smoothed.*, {{ sqlbayes._log('probability') }} as log_p
    from {{ group.cte }}_smoothed as smoothed
),

{% if model.unseen == 'smooth' %}
{% set unseen = alpha ~ ' / (sum(n) + ' ~ alpha ~ ' * count(*))' if model.alpha else
    'case when sum(n) = 0 then 1 / ' ~ sqlbayes._cast('count(*)', 'double') ~ ' else 0 end' %}
{{ group.cte }}_by_feature as (
    select segment, feature, class_index, {{ sqlbayes._log(unseen) }} as log_unseen
    from {{ group.cte }}_grid
    group by segment, feature, class_index
),
{% endif %}
{% endmacro %}


{% macro _categorical_columns(model, group) %}
    {% do return({'by_category': ['log_p'], 'by_feature': ['log_unseen'] if model.unseen == 'smooth' else []}) %}
{% endmacro %}

{% macro _categorical_term(group, x, by_feature, by_category) %}
    {% if by_feature %}
        {% do return('case when ' ~ x ~ ' is not null then coalesce(' ~ by_category.log_p ~ ', ' ~ by_feature.log_unseen ~ ') end') %}
    {% endif %}
    {% do return(by_category.log_p) %}
{% endmacro %}

{% macro _categorical_unseen(x, match) %}
    {% do return(match ~ ' is null and ' ~ x ~ ' is not null') %}
{% endmacro %}
