{#
    Returns a mapping of what a report shows about a model on labelled rows, or none without such rows. Segments are
    added up. The curves of two classes are those of `positive_class`.
#}
{% macro holdout_figures(model, source, positive_class=none) %}
    {% set model = sqlbayes._begin_report('holdout_figures', model, kwargs, ['positive_class']) %}
    {% if not model or not sqlbayes._is_running() %}
        {% do return(none) %}
    {% endif %}
    {% set size = sqlbayes.fetch('select count(*) as n from ' ~ source)[0].n %}
    {% set evaluation = sqlbayes.fetch(sqlbayes.evaluate(model.relation, source, **model.options)) if size else [] %}
    {% set metrics = evaluation | selectattr('row_count') | list %}
    {% if not metrics %}
        {% do return(none) %}
    {% endif %}
    {% set classes = sqlbayes._largest_classes(model) %}
    {% set positive = sqlbayes._reported_class(model, classes, positive_class) %}
    {# Two classes have one curve. Of more, the largest few are drawn. #}
    {% set drawn = classes[:4] | map(attribute='class_label') | list if positive is none else [positive] %}
    {% set roc, cutoffs, gains = [], [], [] %}
    {% for label in drawn %}
        {% set curve, points = sqlbayes._thinned_curve(model, source, label), [] %}
        {% for point in curve if curve[-1].hits and curve[-1].alarms %}
            {% do points.append({
                'x': (point.alarms / curve[-1].alarms) | round(4),
                'y': (point.hits / curve[-1].hits) | round(4),
            }) %}
        {% endfor %}
        {% do roc.append({'class_label': label, 'points': points}) %}
        {% if curve[-1].hits %}
            {% do cutoffs.append({'class_label': label, 'rows': sqlbayes._round_cutoffs(curve)}) %}
            {% do gains.append({'class_label': label, 'groups': sqlbayes._gain_groups(model, source, label)}) %}
        {% endif %}
    {% endfor %}
    {% set calibration %}
select
    class_label, sum(row_count) as row_count,
    sum(row_count * predicted_rate) / sum(row_count) as x, sum(row_count * observed_rate) / sum(row_count) as y
from ({{ sqlbayes.calibration_curve(model.relation, source, **model.options) }}) as curve
group by class_label, bin
order by bin
    {% endset %}
    {% set confusion %}
select actual_class, predicted_class, sum(row_count) as row_count
from ({{ sqlbayes.confusion_matrix(model.relation, source, **model.options) }}) as pairs
group by 1, 2
order by 3 desc, 1, 2
limit 2000
    {% endset %}
    {% do return({
        'metrics': sqlbayes._over_segments(metrics) if model.group_by else metrics[0],
        'confusion': sqlbayes.fetch(confusion),
        'roc': roc,
        'calibration': sqlbayes.fetch(calibration) | selectattr('class_label', 'in', drawn) | list,
        'cutoffs': cutoffs,
        'gains': gains,
        'impacts': sqlbayes._mean_impacts(model, source, size, metrics),
    }) %}
{% endmacro %}


{# `lift_table` in twenty groups, over all segments. #}
{% macro _gain_groups(model, source, label) %}
    {% set query %}
select sum(row_count) as row_count, sum(positives) as positives
from ({{ sqlbayes.lift_table(model.relation, source, label, groups=20, **model.options) }}) as lifts
group by score_group
order by score_group
    {% endset %}
    {% do return(sqlbayes.fetch(query)) %}
{% endmacro %}


{#
    `threshold_curve` over all segments, from the highest probability down, as `hits` and `alarms`. It keeps the last
    point of each whole `percent` of the probability and of the two rates, so that it is exact at each such cut-off.
#}
{% macro _thinned_curve(model, source, label) %}
    {% set curve = sqlbayes.threshold_curve(model.relation, source, label, **model.options) %}
    {% set keys = sqlbayes._segment_names(curve, model) %}
    {% set before = 'over (' ~ sqlbayes._partition_by(keys) ~ ' order by threshold desc)' %}
    {% set running = 'over (order by threshold desc rows between unbounded preceding and current row)' %}
    {% set query %}
select floor(threshold * 100 + 1e-9) as percent, max(hits) as hits, max(alarms) as alarms
from (
    select
        threshold, sum(sum(positives)) {{ running }} as hits, sum(sum(negatives)) {{ running }} as alarms,
        sum(sum(positives)) over () as all_positives, sum(sum(negatives)) over () as all_negatives
    from (
        select
            threshold,
            true_positives - coalesce(lag(true_positives) {{ before }}, 0) as positives,
            false_positives - coalesce(lag(false_positives) {{ before }}, 0) as negatives
        from ({{ curve }}) as curve
    ) as steps
    group by threshold
) as pooled
group by 1, ceil(hits * 100.0 / nullif(all_positives, 0)), ceil(alarms * 100.0 / nullif(all_negatives, 0))
order by 1 desc, 2, 3
    {% endset %}
    {% do return(sqlbayes.fetch(query)) %}
{% endmacro %}


{# What comes of flagging the rows at or above each of some round probabilities, unless it flags none. #}
{% macro _round_cutoffs(curve) %}
    {% set total, rows = curve[-1], [] %}
    {% for percent in [99, 95, 90, 80, 70, 60, 50, 40, 30, 20, 10, 5, 2, 1] %}
        {% for point in (curve | selectattr('percent', 'ge', percent) | list)[-1:] %}
            {% set flagged = point.hits + point.alarms %}
            {% do rows.append({
                'threshold': percent / 100, 'flagged': flagged, 'share': flagged / (total.hits + total.alarms),
                'precision': point.hits / flagged, 'recall': point.hits / total.hits,
            }) %}
        {% endfor %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}


{# {feature or pair: impact}, as the mean over the `segments` (the rows of `evaluate`), weighted by their rows. #}
{% macro _mean_impacts(model, source, size, segments) %}
    {# The work grows with rows × classes × features, so of many rows only every `step`th is read. #}
    {% set width = model.classes | length * (model.features | length + (model.pairs or []) | length) %}
    {% set step = (size // [5000000 // width, 1000] | max) | int %}
    {% set query %}
{% if step > 1 %}
    {% set rows = sqlbayes._source(source) %}
    {% set weighted = true if sqlbayes._usable_weight(model, rows, true) else false %}
    {% set label = sqlbayes._column(rows, model.label, 'the label') %}
with some_rows as (
    select *
    from (
        select source.*, row_number() over (order by {{ label.sql }}) as sqlbayes_place
        from {{ source }} as source
    ) as numbered
    where mod(sqlbayes_place, {{ step }}) = 0
)
select *
from ({{ sqlbayes.feature_importance(model.relation, 'some_rows', weighted=weighted, **model.options) }}) as features
{% else %}
{{ sqlbayes.feature_importance(model.relation, source, **model.options) }}
{% endif %}
    {% endset %}
    {% set key_count, sizes, sums, means = model.group_by | length, {}, {}, {} %}
    {% for segment in segments %}
        {% do sizes.update({tojson((segment.values() | list)[:key_count]): segment.row_count}) %}
    {% endfor %}
    {% for row in sqlbayes.fetch(query) if row.impact is not none %}
        {% set weight = sizes.get(tojson((row.values() | list)[:key_count]), 0) %}
        {% set total, count = sums.get(row.feature, (0, 0)) %}
        {% do sums.update({row.feature: (total + weight * row.impact, count + weight)}) %}
    {% endfor %}
    {% for feature, (total, count) in sums.items() if count %}
        {% do means.update({feature: total / count}) %}
    {% endfor %}
    {% do return(means) %}
{% endmacro %}
