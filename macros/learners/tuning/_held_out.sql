{# What the evidence table says of itself and of a point (the weights, then the offsets). #}

{# A class's score in a row of the evidence. #}
{% macro _score_at(model, point) %}
    {% set numbers, features = sqlbayes._doubles(point), model.features | length %}
    {% set score = ['log_prior'] %}
    {% if point[features:] | select | list %}
        {# A CASE tries its branches in turn, so the classes go in blocks. #}
        {% set blocks = [] %}
        {% for offsets in numbers[features:] | batch(32) %}
            {% set first, last = 32 * loop.index0 + 1, 32 * loop.index0 + offsets | length %}
            {% set offset = sqlbayes._case('class_index', range(first, last + 1), offsets) %}
            {% do blocks.append('when class_index <= ' ~ last ~ ' then ' ~ offset) %}
        {% endfor %}
        {% do score.append('share * case ' ~ blocks | join('\n') ~ ' end') %}
    {% endif %}
    {% for feature in model.features %}
        {% do score.append(numbers[feature.index - 1] ~ ' * x_' ~ feature.index) %}
    {% endfor %}
    {% do return(sqlbayes._chain(score, '+')) %}
{% endmacro %}


{# From sqlbayes_scores, which has a row for each row_key and class, to sqlbayes_softmax. #}
{% macro _softmax_of_evidence(model) %}
{{ sqlbayes._softmax(sqlbayes._learner_layout(sqlbayes._classes_of(model), wide=false), with_leader=false) }}
{% endmacro %}


{#
    The mean log loss of the validation rows at the `point` and under the `priors` alone, clipped as `evaluate` clips
    it; and the point's `gain` over the priors, to which no row counts for more than 10 against, so that a few
    mislabelled rows cannot cost the model. All are none if there is no such row.
#}
{% macro _validation_losses(model, evidence, point) %}
    {% set total_weight = 'nullif(sum(validation_weight), 0)' %}
    {% set query %}{% call sqlbayes._query('loss') %}
sqlbayes_scores as (
    select row_key, validation_weight, log_prior, {{ sqlbayes._score_at(model, point) }} as score from {{ evidence }}
),
{{ sqlbayes._softmax_of_evidence(model) }}
select
    sum(validation_weight * {{ sqlbayes._clipped_loss('gap + ln(total)') }}) / {{ total_weight }} as point,
    sum(validation_weight * {{ sqlbayes._clipped_loss('-log_prior') }}) / {{ total_weight }} as priors,
    sum(validation_weight * greatest(-log_prior - gap - ln(total), -10)) / {{ total_weight }} as gain
from sqlbayes_softmax
    {% endcall %}{% endset %}
    {% do return(sqlbayes._numbers_of(query)[0]) %}
{% endmacro %}


{#
    The plain_gap (see `_evidence`) beyond which a row is left out of the fit, since a handful of such rows would
    outweigh all others: at least 10, the usual lead of the model's choice, and three times the gap that five rows, or
    one in 200, exceed. The rows of a class with fewer than ten are always far behind, and do not set that scale.
#}
{% macro _outlier_limit(evidence) %}
    {% set query %}{% call sqlbayes._query('limit') %}
sqlbayes_actual as (
    select
        plain_gap,
        case
            when sum(positive) over (partition by class_index) > 9.999 or count(*) over (partition by class_index) >= 10
            then 1 else 0
        end as is_large
    from {{ evidence }}
    where positive > 0
),
sqlbayes_gaps as (
    select plain_gap, row_number() over (order by plain_gap desc) as place, count(*) over () as size
    from sqlbayes_actual
    where is_large = (select max(is_large) from sqlbayes_actual)
),
sqlbayes_leads as (
    select margin, row_number() over (order by margin) as place, count(*) over () as size
    from (select min(plain_gap) as margin from {{ evidence }} where plain_gap > 0 group by row_key) as runners_up
),
select 3 * max(plain_gap) as bound from sqlbayes_gaps where place > 5 and 200 * place > size
union all
select min(margin) from sqlbayes_leads where 2 * place >= size
    {% endcall %}{% endset %}
    {% set bounds = [10] %}
    {% for row in run_query(query).rows if row[0] is not none %}
        {% do bounds.append(row[0] | float) %}
    {% endfor %}
    {% do return(bounds | max) %}
{% endmacro %}
