{#
    Returns a mapping of what a report shows about a model: its `classes`, largest first, and its `features` and
    `pairs`, strongest first. `charts` adds the numbers to draw, with the features `ranked` by their `impacts` if those
    are given.
#}
{% macro model_figures(model, charts=true, impacts={}) %}
    {% set model = sqlbayes._begin_report('model_figures', model, kwargs) %}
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
        {% do figures.update(sqlbayes._ranked_features(model, figures.features, impacts)) %}
        {% do figures.update(sqlbayes._charts(model, figures)) %}
    {% endif %}
    {% do return(figures) %}
{% endmacro %}


{#
    The features as they are `ranked`, whether that is `by_impact`, and the two that are the `axes` of decision regions.
    A feature's `pull` is its importance times its weight. One with none does not move the score, and is ranked last.
#}
{% macro _ranked_features(model, features, impacts) %}
    {% set ranked = [] %}
    {% for feature in features %}
        {% set pull = feature.importance * feature.weight %}
        {% do ranked.append(dict(feature, pull=pull, impact=impacts.get(feature.feature, 0))) %}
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
    {% do return({'ranked': ranked, 'by_impact': by_impact, 'axes': axes[:2] | map(attribute='feature') | list}) %}
{% endmacro %}


{% macro _charts(model, outline) %}
    {% set moving = outline.ranked | selectattr('pull') %}
    {% set shown = (moving | selectattr('kind', 'in', ['categorical', 'binned', 'gaussian']) | list)[:6] %}
    {% set coded = shown | rejectattr('kind', 'eq', 'gaussian') | map(attribute='feature') | list %}
    {% set normal = shown | selectattr('kind', 'eq', 'gaussian') | map(attribute='feature') | list %}
    {% set all_shares = sqlbayes.category_probabilities(model.relation, **model.options) %}
    {% set all_gaussians = sqlbayes.gaussians(model.relation, **model.options) %}
    {% set all_points = sqlbayes.scorecard(model.relation, **model.options) %}
    {% set sizes, drawn = sqlbayes._segment_sizes(model), [] %}
    {% set segments = sqlbayes.fetch('select * from (' ~ sizes ~ ') as sizes order by place') %}
    {% for segment in segments[:3] %}
        {% set shares = sqlbayes._of_segment(all_shares, model, sizes, loop.index) %}
        {% set gaussians = sqlbayes._of_segment(all_gaussians, model, sizes, loop.index) if normal else none %}
        {% set points = sqlbayes._of_segment(all_points, model, sizes, loop.index) %}
        {% do drawn.append({
            'segment': (segment.values() | list)[:model.group_by | length],
            'row_count': segment.row_count,
            'shares': sqlbayes._category_shares(shares, coded),
            'densities': sqlbayes._densities(model.table, gaussians, normal),
            'points': sqlbayes._point_figures(model.table, shares, points, outline),
        }) %}
    {% endfor %}
    {% set thresholds = sqlbayes.fetch(
        'select value from ' ~ model.table ~ " as stored where kind = 'cutoff' and category = 'threshold'"
    ) %}
    {% do return({
        'segments': drawn,
        'segment_count': segments | length,
        'regions': sqlbayes._regions(model, outline.axes) if outline.axes | length == 2 else [],
        'threshold': thresholds[0].value if thresholds else none,
    }) %}
{% endmacro %}
