{#
    The numbers behind the charts of how the classes differ. `shares` and `gaussians` are queries of one segment's
    estimates.
#}

{# A query of `count` evenly spaced x, a little beyond a feature's outer edges or its least and greatest value. #}
{% macro _axis_points(table, name, count) %}
select low + (case when high > low then high - low else 1 end) * (1.1 * slot / {{ count - 1 }} - 0.05) as x
from (
    select min(coalesce(minimum, value)) as low, max(coalesce(maximum, value)) as high
    from {{ table }} as stored
    where feature = {{ sqlbayes._literal(name) }} and (kind = 'edge' or n is not null)
) as extent
cross join ({{ sqlbayes._integers(0, count - 1) }}) as slots
{% endmacro %}


{# A condition on the rows `alias`: a bin, a month, an hour or the missing cell, which is shown however rare it is. #}
{% macro _is_always_drawn(alias) -%}
    {{ alias }}.feature like '%:month' or {{ alias }}.feature like '%:hour'
    or coalesce({{ alias }}.bin_lower, {{ alias }}.bin_upper) is not null
    or {{ alias }}.category = '{{ sqlbayes._missing_code() }}'
{%- endmacro %}


{# Each class's probability of every bin, and of the eight commonest categories. #}
{% macro _category_shares(shares, names) %}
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
where place <= 8 or {{ sqlbayes._is_always_drawn('ranked') }}
order by feature, case when bin_lower is null then 0 else 1 end, bin_lower, place
    {% endset %}
    {% do return(sqlbayes.fetch(query) if names else []) %}
{% endmacro %}


{% macro _densities(table, gaussians, names) %}
    {% set points = [] %}
    {% for name in names %}
        {% set query %}
select
    feature, class_label, x,
    {{ sqlbayes._odds('power(x - mean, 2) / (2 * variance)', 100) }} / sqrt(2 * pi() * variance) as y
from ({{ gaussians }}) as gaussians
cross join ({{ sqlbayes._axis_points(table, name, 80) }}) as points
where feature = {{ sqlbayes._literal(name) }} and variance > 0
order by x
        {% endset %}
        {% do points.extend(sqlbayes.fetch(query)) %}
    {% endfor %}
    {% do return(points) %}
{% endmacro %}


{# A NULL of the type that a feature reads. #}
{% macro _missing_column(feature) -%}
    {%- if feature.part -%}
        cast(null as {{ 'time' if feature.part == 'time' else 'date' }})
    {%- elif feature.kind == 'tags' and not feature.delimiter -%}
        case when 1 = 0 then {{ dbt.array_construct(["''"]) }} end
    {%- else -%}
        {{ sqlbayes._cast('null', 'double' if feature.type.reads == 'number' else 'text') }}
    {%- endif -%}
{%- endmacro %}


{# The predictions on a grid over the two numeric features `axes`. Every other feature is missing, and so skipped. #}
{% macro _regions(model, axes) %}
    {% set x, y = sqlbayes._quote(axes[0]), sqlbayes._quote(axes[1]) %}
    {% set query %}
with grid as (
    select
    {% for feature in model.features if feature.name not in axes and sqlbayes._stands_for_column(feature) %}
        {{ sqlbayes._missing_column(feature) }} as {{ sqlbayes._quote(feature.column) }},
    {% endfor %}
        across.x as {{ x }}, upward.x as {{ y }}
    from ({{ sqlbayes._axis_points(model.table, axes[0], 80) }}) as across
    cross join ({{ sqlbayes._axis_points(model.table, axes[1], 80) }}) as upward
)
select {{ x }} as x, {{ y }} as y, sqlbayes_predicted_class as class_label, sqlbayes_probability as probability
from ({{ sqlbayes.predict(model.relation, 'grid', keep=axes, prefix='sqlbayes_', **model.options) }}) as scored
order by 2, 1
    {% endset %}
    {% do return(sqlbayes.fetch(query)) %}
{% endmacro %}
