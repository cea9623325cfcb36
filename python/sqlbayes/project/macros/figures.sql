{# The numbers behind the report's charts. `shares` and `gaussians` are queries of one segment's estimates. #}

{# A query of `count` evenly spaced x, a little beyond a feature's outer edges or its least and greatest value. #}
{% macro axis_points(table, name, count) %}
select low + (case when high > low then high - low else 1 end) * (1.1 * slot / {{ count - 1 }} - 0.05) as x
from (
    select min(coalesce(minimum, value)) as low, max(coalesce(maximum, value)) as high
    from {{ table }}
    where feature = {{ sqlbayes._literal(name) }} and (kind = 'edge' or n is not null)
) as extent
cross join ({{ sqlbayes._integers(0, count - 1) }}) as slots
{% endmacro %}


{# A condition: the feature is the month or the hour of a date, whose values are all drawn. #}
{% macro is_calendar(feature) %}
    {% do return(feature ~ " like '%:month' or " ~ feature ~ " like '%:hour'") %}
{% endmacro %}


{# Each class's probability of every bin, and of the eight commonest categories. #}
{% macro category_shares(shares, names) %}
    {% set query %}
select feature, category, class_label, probability, bin_lower, bin_upper, place
from (
    select totals.*, dense_rank() over (partition by feature order by total desc, category) as place
    from (
        select shares.*, sum(row_count) over (partition by feature, category) as total
        from ({{ shares }}) as shares
        where feature in ({{ sqlbayes._literals(names) | join(', ') }})
    ) as totals
) as ranked
where place <= 8 or {{ is_calendar('feature') }} or coalesce(bin_lower, bin_upper) is not null or category = '(missing)'
order by feature, case when bin_lower is null then 0 else 1 end, bin_lower, place
    {% endset %}
    {% do return(fetch(query) if names else []) %}
{% endmacro %}


{% macro densities(table, gaussians, names) %}
    {% set points = [] %}
    {% for name in names %}
        {% set query %}
select feature, class_label, x, {{ sqlbayes._odds('power(x - mean, 2) / (2 * variance)', 100) }} / sqrt(2 * pi() * variance) as y
from ({{ gaussians }}) as gaussians
cross join ({{ axis_points(table, name, 80) }}) as points
where feature = {{ sqlbayes._literal(name) }} and variance > 0
order by x
        {% endset %}
        {% do points.extend(fetch(query)) %}
    {% endfor %}
    {% do return(points) %}
{% endmacro %}


{% macro regions(table, grid, axes) %}
    {% do return(fetch(
        'select ' ~ sqlbayes._quote(axes[0]) ~ ' as x, ' ~ sqlbayes._quote(axes[1]) ~ ' as y,'
        ~ ' sqlbayes_predicted_class as class_label, sqlbayes_probability as probability'
        ~ ' from (' ~ sqlbayes.predict(table, grid, keep=axes, prefix='sqlbayes_') ~ ') as scored order by 2, 1'
    )) %}
{% endmacro %}
