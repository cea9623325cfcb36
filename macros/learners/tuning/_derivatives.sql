{#
    The penalised log loss at `point` (the weights, then the offsets), from one query on the evidence table:
    {point, loss, gradient, hessian}. The Hessian is a list of sparse rows, {column: value}.

    With p the softmax of log_prior + share * offset + sum of weight * x, and c = x less its mean under p within a row:
    the gradient is -sum(positive * c) for a weight and sum(share * (weight * p - positive)) for an offset, and the
    Hessian is the covariance under p of the x and the class indicators.
#}
{% macro _derivatives(model, evidence, point, limit) %}
    {% set features = model.features | length %}
    {% set size = point | length %}
    {% set total = namespace(loss=0) %}
    {% set gradient, hessian = {}, [] %}
    {# The penalty is a normal prior of variance 1: around 0.5 for a weight, and around 0 for an offset. #}
    {% for value in point %}
        {% set distance = value - (0.5 if loop.index0 < features else 0) %}
        {% set total.loss = total.loss + distance * distance / 2 %}
        {% do gradient.update({loop.index0: distance}) %}
        {% do hessian.append({loop.index0: 1}) %}
    {% endfor %}

    {% for row in run_query(sqlbayes._derivatives_query(model, evidence, point, limit)).rows %}
        {% set cells = row | list %}
        {% set block, i, j = cells[0], cells[1] | int - 1, cells[2] | int - 1 %}
        {% set offset = features + i %}
        {% if block == 'offsets' %}
            {% do hessian[offset].update({features + j: cells[3] | float}) %}
            {% do hessian[features + j].update({offset: cells[3] | float}) %}
        {% elif block == 'weights' %}
            {% do hessian[i].update(dict(zip(range(features), cells[5:] | map('float') | list))) %}
            {% do hessian[i].update({i: hessian[i][i] + 1}) %}
        {% elif block == 'mixed' %}
            {% do hessian[offset].update({offset: cells[3] | float + 1}) %}
            {% for value in cells[5:] | map('float') %}
                {% do hessian[offset].update({loop.index0: value}) %}
                {% do hessian[loop.index0].update({offset: value}) %}
            {% endfor %}
        {% else %}
            {% set total.loss = total.loss + cells[3] | float %}
            {% do gradient.update({offset: gradient[offset] + cells[4] | float}) %}
            {% for value in cells[5:] %}
                {% do gradient.update({loop.index0: gradient[loop.index0] + value | float}) %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {% do return({'point': point, 'loss': total.loss, 'gradient': gradient.values() | list, 'hessian': hessian}) %}
{% endmacro %}


{# Rows of (block, i, j, two numbers, a number per feature). Their count depends on the model alone. #}
{% macro _derivatives_query(model, evidence, point, limit) %}
    {% set indexes = model.features | map(attribute='index') | list %}
    {% set classes = range(1, model.classes | length + 1) %}
    {% set centered = sqlbayes._each('c_#', indexes) %}
    {% set none_per_feature = sqlbayes._each('0', indexes) | join(', ') %}
    {# Hundreds of classes have too many pairs. An inexact Hessian slows the search but does not move its end. #}
    {% set has_pairs = classes | length <= 100 %}
    {% set trusted -%}
        case when plain_gap <= {{ sqlbayes._number(limit * (1 + 1e-9)) }} then positive else 0 end
    {%- endset %}
    {% set likely = '(select * from sqlbayes_centered where p > 1e-15) as likely' %}

    {% set query %}{% call sqlbayes._query('derivatives') %}
sqlbayes_scores as (
    select
        evidence.*, {{ sqlbayes._score_at(model, point) }} as score,
        {{ trusted }} as trusted, sum({{ trusted }}) over (partition by row_key) as weight
    from {{ evidence }} as evidence
),
{{ sqlbayes._softmax_of_evidence(model) }}
{# A tiny probability counts as 0, since PostgreSQL stops at a product that underflows. #}
{{ sqlbayes._step('probabilities', 'softmax', ['case when gap < 60 then odds / total else 0 end as p']) }}
sqlbayes_centered as {{ sqlbayes._materialized() }}(
    select
        row_key, class_index, trusted as positive, share, p, weight * p as expected, gap + ln(total) as loss,
        {{ sqlbayes._list(sqlbayes._each('x_# - sum(p * x_#) over (partition by row_key) as c_#', indexes)) }}
    from sqlbayes_probabilities
),

sqlbayes_cells as (
    {{ sqlbayes._unpivot(likely, ['expected'] + centered, {'i': indexes, 'c': centered}) }}
),

select
    'gradient' as block, class_index as i, 0 as j, sum(positive * loss) as a, sum(share * (expected - positive)) as b,
    {{ sqlbayes._each('-sum(positive * c_#) as v_#', indexes) | join(', ') }}
from sqlbayes_centered
group by class_index
union all
select
    'mixed', class_index, 0, sum(share * share * expected * (1 - p)), 0,
    {{ sqlbayes._each('sum(share * expected * c_#)', indexes) | join(', ') }}
from sqlbayes_centered
group by class_index
union all
select 'weights', i, 0, 0, 0, {{ sqlbayes._each('sum(expected * c * c_#)', indexes) | join(', ') }}
from sqlbayes_cells
group by i
{% if has_pairs %}
union all
select
    'offsets', one.class_index, other.class_index, -sum(one.share * one.share * one.expected * other.p), 0,
    {{ none_per_feature }}
from sqlbayes_centered as one
inner join sqlbayes_centered as other on other.row_key = one.row_key and other.class_index > one.class_index
where one.p > 1e-7 and other.p > 1e-7
group by one.class_index, other.class_index
{% endif %}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
