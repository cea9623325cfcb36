{#
    A SELECT of the scope, feature and impact: how much the log loss of the labelled rows rises when each class's points
    for that feature are replaced by their average over the segment's rows. A slot is a feature's index. The slot 0
    replaces nothing, and gives the loss as it is.
#}
{% macro _impacts(model, source, weighted) %}
    {% set plan = sqlbayes._judging(model, source, weighted, shape='narrow') %}
    {% set features, scope = model.features + (model.pairs or []), model.scope %}
    {% set keys = (['row_key'] + scope) | join(', ') %}
    {% set class_keys = sqlbayes._each('totals.#', scope + ['class_index']) %}
    {% set per_slot = 'over (' ~ sqlbayes._partition_by(class_keys + ['slots.slot']) ~ ')' %}
    {% set loss_keys = (sqlbayes._each('labels.#', scope) + ['slot']) | join(', ') %}
    {% set feature_name = sqlbayes._case(
        'slot', features | map(attribute='index') | list, features | map(attribute='literal') | list,
    ) %}

    {% set query %}{% call sqlbayes._query('impact') %}
{{ sqlbayes._open_model(model) }}
{{ sqlbayes._scorecard(model) }}
{{ sqlbayes._rows(plan) }}
{{ sqlbayes._narrow_terms(plan) }}
{{ sqlbayes._label_check(plan) }}
sqlbayes_labels as (
    select
        {{ keys }}, actual_text, {{ sqlbayes._index_of_class(model, 'actual_text') }} as actual, sum(weight) as weight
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
        totals.row_key, totals.class_index, slots.slot,
        totals.score - coalesce(own.points, 0)
            + sum(weight * coalesce(own.points, 0)) {{ per_slot }} / sum(weight) {{ per_slot }} as score
    from (
        select {{ keys }}, class_index, sum(points) as score from sqlbayes_points group by {{ keys }}, class_index
    ) as totals
    inner join (
        select row_key, sum(weight) as weight from sqlbayes_labels group by row_key
    ) as weights on weights.row_key = totals.row_key
    cross join ({{ sqlbayes._integers(0, features | length) }}) as slots
    left join sqlbayes_points as own
        on own.row_key = totals.row_key and own.class_index = totals.class_index and own.slot = slots.slot
),
{{ sqlbayes._softmax(dict(plan, row='row_key, slot', can_vanish=false)) }}
sqlbayes_losses as (
    select
        {{ loss_keys }},
        sum(case when class_index = actual then weight * {{ sqlbayes._clipped_loss('gap + ln(total)') }} else 0 end)
            / sum(case when class_index = leader then weight end) as loss
    from sqlbayes_softmax as softmax
    inner join sqlbayes_labels as labels on labels.row_key = softmax.row_key
    group by {{ loss_keys }}
),

select
    {{ (scope + [feature_name]) | join(', ') }} as feature,
    loss - max(case when slot = 0 then loss end) over ({{ sqlbayes._partition_by(scope) }}) as impact
from sqlbayes_losses
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
