{#
    Returns a mapping of what a report shows about a model: its `classes`, largest first, and its `features` and
    `pairs`, strongest first. `charts` adds the numbers to draw, with the features `ranked` by their `impacts` if those
    are given. The points of two classes are log odds of `positive_class`.
#}
{% macro model_figures(model, charts=true, impacts={}, positive_class=none) %}
    {% set model = sqlbayes._begin_report('model_figures', model, kwargs, ['charts', 'impacts', 'positive_class']) %}
    {% if model is none or not sqlbayes._is_running() %}
        {% do return(none) %}
    {% endif %}
    {% set figures = {
        'classes': sqlbayes._largest_classes(model),
        'features': [],
        'boosted': true if model.boosted else false,
        'pairs': [],
    } %}
    {% set query %}
select feature, avg(importance) as importance, max(weight) as weight
from ({{ sqlbayes.feature_importance(model.relation, **model.options) }}) as features
group by 1
order by 2 desc, 1
    {% endset %}
    {% set features = dict(zip(model.features | map(attribute='name'), model.features)) %}
    {% for row in sqlbayes.fetch(query) %}
        {% if row.feature in features %}
            {% set feature = features[row.feature] %}
            {% do figures.features.append(dict(row, column=feature.column, kind=feature.kind)) %}
        {% endif %}
        {% for pair in (model.boosted.pairs if model.boosted else []) if pair.name == row.feature %}
            {% do figures.pairs.append(dict(pair, importance=row.importance)) %}
        {% endfor %}
    {% endfor %}
    {% if sqlbayes._flag('charts', charts) %}
        {% do figures.update({'positive_class': sqlbayes._reported_class(model, figures.classes, positive_class)}) %}
        {% do figures.update(sqlbayes._ranked_features(model, figures.features, figures.pairs, impacts)) %}
        {% do figures.update(sqlbayes._charts(model, figures)) %}
    {% endif %}
    {% do return(figures) %}
{% endmacro %}


{#
    The features as they are `ranked`, whether that is `by_impact`, and the two that are the `axes` of decision regions.
    A feature's `pull` is its importance times its weight. One with none does not move the score, and is ranked last.
    A boosted model's importances are points, so here and in `ranked_pairs` they have the report's unit.
#}
{% macro _ranked_features(model, features, pairs, impacts) %}
    {% set ranked, ranked_pairs, factor = [], [], sqlbayes._points_factor(model) if model.boosted else 1 %}
    {% for feature in features %}
        {% set importance = factor * feature.importance %}
        {% do ranked.append(dict(
            feature, importance=importance, pull=importance * feature.weight, impact=impacts.get(feature.feature, 0),
        )) %}
    {% endfor %}
    {% for pair in pairs %}
        {% do ranked_pairs.append(dict(pair, importance=factor * pair.importance)) %}
    {% endfor %}
    {# A plain model counts features that say the same twice, so that its strongest may have the lowest impact. #}
    {% set by_impact = true if impacts and (model.tuned or model.boosted) else false %}
    {% set moving = ranked | selectattr('pull') | sort(attribute='pull', reverse=true) %}
    {% set moving = moving | sort(attribute='impact', reverse=true) if by_impact else moving %}
    {% set ranked = moving + ranked | rejectattr('pull') | list %}
    {% set numeric = moving | selectattr('kind', 'in', ['binned', 'gaussian', 'poisson']) | list %}
    {# Regions leave the other features missing, which some models take as evidence. #}
    {% set reads_missing = model.features | selectattr('missing') | list
        or 'missing' in model.features | map(attribute='part') | list %}
    {% set has_regions = not (model.boosted or model.group_by or reads_missing) %}
    {% set axes = numeric | sort(attribute='pull', reverse=true) if has_regions else [] %}
    {% do return({
        'ranked': ranked, 'ranked_pairs': ranked_pairs, 'by_impact': by_impact,
        'axes': axes[:2] | map(attribute='feature') | list,
    }) %}
{% endmacro %}


{% macro _charts(model, outline) %}
    {% set moving = outline.ranked | selectattr('pull') %}
    {% set shown = (moving | selectattr('kind', 'in', ['categorical', 'binned', 'gaussian']) | list)[:6] %}
    {% set coded = shown | rejectattr('kind', 'eq', 'gaussian') | map(attribute='feature') | list %}
    {% set normal = shown | selectattr('kind', 'eq', 'gaussian') | map(attribute='feature') | list %}
    {% set all_shares = sqlbayes.category_probabilities(model.relation, **model.options) %}
    {% set all_gaussians = sqlbayes.gaussians(model.relation, **model.options) %}
    {% set all_points = sqlbayes.scorecard(model.relation, **model.options) %}
    {% set all_averages = sqlbayes._average_odds(model, outline.positive_class) %}
    {% set sizes, drawn = sqlbayes._segment_sizes(model), [] %}
    {% set segments = sqlbayes.fetch('select * from (' ~ sizes ~ ') as sizes order by place') %}
    {% for segment in segments[:3] %}
        {% set shares = sqlbayes._of_segment(all_shares, model, sizes, loop.index) %}
        {% set gaussians = sqlbayes._of_segment(all_gaussians, model, sizes, loop.index) if normal else none %}
        {% set points = sqlbayes._of_segment(all_points, model, sizes, loop.index) %}
        {% set averages = sqlbayes._of_segment(all_averages, model, sizes, loop.index) if all_averages else none %}
        {% do drawn.append({
            'segment': (segment.values() | list)[:model.group_by | length],
            'row_count': segment.row_count,
            'shares': sqlbayes._category_shares(shares, coded),
            'densities': sqlbayes._densities(model.table, gaussians, normal),
            'points': sqlbayes._point_figures(model, shares, points, averages, outline),
        }) %}
    {% endfor %}
    {% set thresholds = sqlbayes.fetch(
        'select value from ' ~ model.table ~ " as stored where kind = 'cutoff' and category = 'threshold'"
    ) %}
    {% do return({
        'segments': drawn,
        'points_table': sqlbayes._listed_points(model, outline.positive_class),
        'segment_count': segments | length,
        'regions': sqlbayes._regions(model, outline.axes) if outline.axes | length == 2 else [],
        'threshold': thresholds[0].value if thresholds else none,
    }) %}
{% endmacro %}
