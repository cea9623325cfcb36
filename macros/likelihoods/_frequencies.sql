{# What the likelihoods that count categories, bins or tokens have in common. #}

{#
    CTEs ending in <group>_grid: segment, feature, category, class_index, n, and the category's `total` over the
    classes, for every class and every category whose total reaches `min_count`.
#}
{% macro _category_grid(group, category='category', min_count=0) %}
{% set engine = sqlbayes._engine() %}
{{ group.cte }}_cell_counts as (
    select {{ sqlbayes._row(['segment', 'feature'] + sqlbayes._aliased({'category': category}) + ['class_text', 'sum(n) as n']) }}
    from sqlbayes_statistics
    where {{ group.filter }} and category is not null
    group by 1, 2, 3, 4
),

{{ group.cte }}_categories as (
    select segment, feature, category, sum(n) as total
    from {{ group.cte }}_cell_counts
    group by segment, feature, category
    {% if min_count %}
    having sum(n) >= {{ sqlbayes._number(min_count - 1e-9) }}
    {% endif %}
),

-- Every class with every category, zeros included.
{{ group.cte }}_grid as (
    select categories.*, classes.class_index, coalesce(counted.n, 0) as n
    from {{ group.cte }}_categories as categories
    inner join sqlbayes_classes as classes on classes.segment = categories.segment
    {{ 'full' if engine.nests_loops else 'left' }} join {{ group.cte }}_cell_counts as counted
        {{ sqlbayes._on('counted', 'categories', ['segment', 'feature', 'category']) }}
        and counted.class_text = classes.class_text
    {% if engine.nests_loops %}
    -- A left join, written so that it cannot become a nested loop.
    where coalesce(categories.total, -1) >= 0
    {{ engine.fence }}
    {% endif %}
),
{% endmacro %}


{# Additive smoothing over a window: (n + alpha) / (sum of n + alpha * M). With alpha = 0, 0/0 is 1/M. #}
{% macro _smoothed(n, alpha, window='partition by segment, feature, class_index') %}
    {% set size = 'count(*) over (' ~ window ~ ')' %}
    {% set total = 'sum(' ~ n ~ ') over (' ~ window ~ ')' %}
    {% if alpha == sqlbayes._number(0) %}
        {% do return('coalesce((' ~ n ~ ') / nullif(' ~ total ~ ', 0), 1 / ' ~ sqlbayes._cast(size, 'double') ~ ')') %}
    {% endif %}
    {% do return('(' ~ n ~ ' + ' ~ alpha ~ ') / (' ~ total ~ '\n            + ' ~ alpha ~ ' * ' ~ size ~ ')') %}
{% endmacro %}


{# The rows of `category_probabilities`, from a group's by_category parameters. #}
{% macro _show_categories(model, group) %}
{{ group.cte }}_shown as (
    select segment, class_index, feature, category, n as row_count, probability,
        {{ sqlbayes._cast('null', 'double') }} as bin_lower, {{ sqlbayes._cast('null', 'double') }} as bin_upper
    from {{ group.cte }}_by_category
),
{% endmacro %}
