{#
    A scoring plan for labelled rows. It carries `actual` (the label), `actual_text`, `weight`, the source's own
    segment_1, segment_2, ... and `part`, one text for them all. `parts` lists the columns that results are grouped by,
    and `weighted` says whether rows have weights: they do if the model had and the source has that column.
#}
{% macro _judging(model, source, weighted=true, fold=none, log_odds=false) %}
    {% set label = sqlbayes._column(source, model.label, "the model's label") %}
    {% set families = [] %}
    {% for family in [label.family, model.label_family] %}
        {% do families.append('number' if sqlbayes._is_numeric(family) else family) %}
    {% endfor %}
    {% if families[0] != families[1] and 'unknown' not in families and 'other' not in families %}
        {% do sqlbayes._error(
            "the label '" ~ model.label ~ "' is of type " ~ families[0] ~ ' in ' ~ source.name ~ ' but was of type '
            ~ families[1] ~ ' in training. Cast it upstream.'
        ) %}
    {% endif %}

    {% set sample_weight = sqlbayes._usable_weight(model, source, weighted) %}
    {% set segments = sqlbayes._segment_columns(source, model.group_by) %}
    {% set parts = {'part': sqlbayes._segment_key(segments, fold)} if model.partitioned else {} %}
    {% for column in segments %}
        {% do parts.update({'segment_' ~ loop.index: column.value}) %}
    {% endfor %}
    {% do parts.update({'held_out': fold} if fold else {}) %}
    {% set carried = dict(
        parts,
        actual=label.sql,
        actual_text=sqlbayes._text_of(label.sql, label.family),
        weight=sqlbayes._weight_of(source, sample_weight) if sample_weight else sqlbayes._cast(1, 'double'),
    ) %}
    {% set plan = sqlbayes._plan(
        model, source, carried=carried, fold=fold, log_odds=log_odds,
        conditions=sqlbayes._labelled(source, model.label, sample_weight),
    ) %}
    {% do return(dict(plan, parts=parts | list, weighted=sample_weight is not none)) %}
{% endmacro %}


{% macro _usable_weight(model, source, weighted) %}
    {% set wanted = sqlbayes._flag('weighted', weighted) and model.sample_weight %}
    {% do return(model.sample_weight if wanted and sqlbayes._find_column(source, model.sample_weight) else none) %}
{% endmacro %}


{#
    CTEs ending in sqlbayes_judged, a row per labelled row and class: the plan's parts, the columns of
    sqlbayes_posteriors, `weight`, and `hit`, which is 1 for the actual class and 0 for the others.
#}
{% macro _judged(plan) %}
{% set selected = plan.parts + [
    'actual', 'weight', 'results.class_index', 'results.class_label', 'results.prior', 'results.prior_gap',
    'results.probability', 'results.is_leader', 'case when actual_text = results.class_text then 1 else 0 end as hit',
] %}
{% if plan.log_odds %}
    {# Log odds still tell rows apart when their probabilities round to 0 or 1. #}
    {% do selected.append(sqlbayes._rounded('results.log_odds') ~ ' as standing') %}
{% endif %}
{{ sqlbayes._parameters_and_rows(plan) }}
{{ sqlbayes._posteriors(plan) }}
sqlbayes_judged as {{ sqlbayes._engine().inlined }}(
    select
        {{ sqlbayes._list(selected) }}
    from sqlbayes_posteriors as results
    {{ plan.rejoin }}
),
{% endmacro %}


{# CTEs ending in sqlbayes_confusion: the plan's parts, actual_class, predicted_class, hit and n. #}
{% macro _confusion(plan) %}
{{ sqlbayes._judged(plan) }}
sqlbayes_confusion as (
    select {{ (plan.parts + ['actual as actual_class', 'class_label as predicted_class', 'hit']) | join(', ') }}, sum(weight) as n
    from sqlbayes_judged
    where is_leader
    group by {{ (plan.parts + ['actual', 'class_label', 'hit']) | join(', ') }}
),
{% endmacro %}
