{% macro fit_plan(plan, rows) %}
    {% if execute %}
        {% set plan = read_document(plan) %}
        {% do return(sqlbayes.fit(rows, plan.label, **plan.arguments)) %}
    {% endif %}
{% endmacro %}


{# The classes, largest first, and the features, strongest first. #}
{% macro describe_model(relation) %}
    {% set classes = fetch(
        'select class_label, sum(row_count) as row_count from (' ~ sqlbayes.priors(relation) ~ ') as priors group by 1 order by 2 desc, 1'
    ) %}
    {% set columns, features = {}, [] %}
    {% for feature in stored_settings(relation).features %}
        {% do columns.update({feature.name: feature.get('column', feature.name)}) %}
    {% endfor %}
    {% for row in importances(relation) %}
        {% do features.append(dict(row, column=columns.get(row.feature))) %}
    {% endfor %}
    {% do return({'classes': classes, 'features': features}) %}
{% endmacro %}


{# With segments, these are the means over them. #}
{% macro importances(relation) %}
    {% do return(fetch(
        'select feature, avg(importance) as importance, max(weight) as weight'
        ~ ' from (' ~ sqlbayes.feature_importance(relation) ~ ') as features group by 1 order by 2 desc, 1'
    )) %}
{% endmacro %}


{# Whether a model is `boosted`, and its `pairs` with their mean absolute points, strongest first. #}
{% macro describe_boosting(relation) %}
    {% set boosted, named, pairs = stored_settings(relation).get('boosted'), {}, [] %}
    {% for pair in (boosted.pairs if boosted else []) %}
        {% do named.update({pair.name: pair}) %}
    {% endfor %}
    {% for row in (importances(relation) if named else []) if row.feature in named %}
        {% do pairs.append(dict(named[row.feature], importance=row.importance)) %}
    {% endfor %}
    {% do return({'boosted': true if boosted else false, 'pairs': pairs}) %}
{% endmacro %}


{# The rows of `evaluate` as `segments`, and each metric's mean over them, weighted by their rows. #}
{% macro over_segments(segments) %}
    {% set names = segments[0] | list %}
    {% set metrics = {'row_count': segments | sum('row_count')} %}
    {% for name in names[names.index('row_count') + 1:] %}
        {% set known, parts = segments | rejectattr(name, 'none') | list, [] %}
        {% for segment in known %}
            {% do parts.append(segment[name] * segment.row_count) %}
        {% endfor %}
        {% do metrics.update({name: parts | sum / known | sum('row_count') if known else none}) %}
    {% endfor %}
    {% do return(dict(metrics, segments=segments)) %}
{% endmacro %}
