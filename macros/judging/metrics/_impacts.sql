{#
    A SELECT of the scope, feature and impact: how much the log loss of the labelled rows rises when each class's points for
    that feature are replaced by their average over the segment's rows. The slot 0 replaces nothing, and gives the loss as it is.
#}
{% macro _impacts(model, source, weighted) %}
    {% set plan = sqlbayes._judging(model, source, weighted, shape='narrow') %}
    {% set features, scope = model.features + (model.pairs or []), model.scope %}
    {% set keys, slots = (['row_key'] + scope) | join(', '), features | map(attribute='index') | list %}
    {% set per_slot = 'over (partition by ' ~ (sqlbayes._each('totals.#', scope + ['class_index']) + ['slots.slot']) | join(', ') ~ ')' %}

    {% set query %}{% call sqlbayes._query('impact') %}
{{ sqlbayes._open_model(model) }}
{{ sqlbayes._scorecard(model) }}
{{ sqlbayes._rows(plan) }}
{{ sqlbayes._narrow_terms(plan) }}
{{ sqlbayes._label_check(plan) }}
sqlbayes_labels as (
    select {{ keys }}, actual_text, {{ sqlbayes._index_of_class(model, 'actual_text') }} as actual, sum(weight) as weight
    from sqlbayes_rows
    cross join sqlbayes_label_check
    group by {{ keys }}, actual_text
),

-- A class that is ruled out loses a finite sum, so that points can be averaged.
sqlbayes_points as (
    select {{ keys }}, class_index, slot, greatest(coalesce(sum(term), 0), -1e6) as points
    from sqlbayes_terms
    group by {{ keys }}, class_index, slot
),

sqlbayes_scores as (
    select
        {{ sqlbayes._each('totals.#', ['row_key', 'class_index']) | join(', ') }}, slots.slot,
        totals.score - coalesce(own.points, 0) + sum(weight * coalesce(own.points, 0)) {{ per_slot }} / sum(weight) {{ per_slot }} as score
    from (select {{ keys }}, class_index, sum(points) as score from sqlbayes_points group by {{ keys }}, class_index) as totals
    inner join (select row_key, sum(weight) as weight from sqlbayes_labels group by row_key) as weights on weights.row_key = totals.row_key
    cross join ({{ sqlbayes._integers(0, features | length) }}) as slots
    left join sqlbayes_points as own {{ sqlbayes._on('own', 'totals', ['row_key', 'class_index']) }} and own.slot = slots.slot
),
{{ sqlbayes._softmax(dict(plan, row='row_key, slot', can_vanish=false)) }}
sqlbayes_losses as (
    select
        {{ (sqlbayes._each('labels.#', scope) + ['slot']) | join(', ') }},
        sum(case when class_index = actual then weight * least(gap + ln(total), 36.04365338911715e0) else 0 end)
            / sum(case when class_index = leader then weight end) as loss
    from sqlbayes_softmax as softmax
    inner join sqlbayes_labels as labels on labels.row_key = softmax.row_key
    group by {{ (sqlbayes._each('labels.#', scope) + ['slot']) | join(', ') }}
),

select
    {{ (scope + [sqlbayes._case('slot', slots, features | map(attribute='literal') | list)]) | join(', ') }} as feature,
    loss - max(case when slot = 0 then loss end) over ({{ sqlbayes._partition_by(scope) }}) as impact
from sqlbayes_losses
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
