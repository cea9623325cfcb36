{% macro fit_plan(plan, rows) %}
    {% if execute %}
        {% set plan, kinds = read_document(plan), {} %}
        {% for column in plan.columns if column.kind %}
            {% do kinds.setdefault(column.kind, []).append(column.name) %}
        {% endfor %}
        {% do return(sqlbayes.fit(rows, plan.label, **dict(kinds, **request().fit_options))) %}
    {% endif %}
{% endmacro %}


{# The classes, largest first, and the features, strongest first. `share` is of the label's entropy. #}
{% macro describe_model(relation) %}
    {% set classes = fetch(
        'select class_label, row_count, -sum(share * ln(share)) over () as entropy'
        ~ ' from (select class_label, row_count, row_count / sum(' ~ sqlbayes._cast('row_count', 'double') ~ ') over () as share'
        ~ ' from (' ~ sqlbayes.priors(relation) ~ ') as priors) as shares order by row_count desc, class_label'
    ) %}
    {% set features = fetch(
        'select feature, importance, weight, importance / nullif(' ~ sqlbayes._number(classes[0].entropy) ~ ', 0) as share'
        ~ ' from (' ~ sqlbayes.feature_importance(relation) ~ ') as features order by importance desc, feature'
    ) %}
    {% do return({'classes': classes, 'features': features}) %}
{% endmacro %}


{% macro importances(relation) %}
    {% do return(fetch(
        'select feature, importance, weight from (' ~ sqlbayes.feature_importance(relation) ~ ') as features order by importance desc, feature'
    )) %}
{% endmacro %}


{# Whether a model is `boosted`, and its `pairs` with their mean absolute points, strongest first. #}
{% macro describe_boosting(relation) %}
    {% set boosted, named, pairs = sqlbayes._read_model(relation).settings.get('boosted'), {}, [] %}
    {% for pair in (boosted.pairs if boosted else []) %}
        {% do named.update({pair.name: pair}) %}
    {% endfor %}
    {% for row in (importances(relation) if named else []) if row.feature in named %}
        {% do pairs.append(dict(named[row.feature], importance=row.importance)) %}
    {% endfor %}
    {% do return({'boosted': true if boosted else false, 'pairs': pairs}) %}
{% endmacro %}


{# The figures of a model on rows that it has not seen, or none if there are no such rows. #}
{% macro judge(relation, rows, classes) %}
    {% if not fetch('select count(*) as n from ' ~ rows)[0].n %}
        {% do return(none) %}
    {% endif %}
    {# Two classes have one curve, drawn for the rarer. Of more, the largest few are drawn. #}
    {% set drawn = (classes[1:] if classes | length == 2 else classes[:4]) | map(attribute='class_label') | list %}
    {% set roc = [] %}
    {% for class_label in drawn %}
        {% do roc.append({'class_label': class_label, 'points': fetch(
            'select max(false_positive_rate) as x, max(true_positive_rate) as y'
            ~ ' from (' ~ sqlbayes.threshold_curve(relation, rows, class_label) ~ ') as curve'
            ~ ' where false_positive_rate + true_positive_rate is not null'
            ~ ' group by ceil(false_positive_rate * 100), ceil(true_positive_rate * 100) order by 1, 2'
        )}) %}
    {% endfor %}
    {% set calibration = fetch(
        'select class_label, row_count, predicted_rate as x, observed_rate as y'
        ~ ' from (' ~ sqlbayes.calibration_curve(relation, rows) ~ ') as curve order by bin'
    ) %}
    {% do return({
        'metrics': fetch(sqlbayes.evaluate(relation, rows))[0],
        'confusion': fetch('select * from (' ~ sqlbayes.confusion_matrix(relation, rows) ~ ') as pairs order by row_count desc limit 2000'),
        'roc': roc,
        'calibration': calibration | selectattr('class_label', 'in', drawn) | list,
    }) %}
{% endmacro %}
