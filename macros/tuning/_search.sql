{# The most rows that tuning takes, since its evidence has a value for each row, feature and class. A few features cost as much as ten. #}
{% macro _evidence_limit(model) %}
    {% do return([20000000 // ([model.features | length, 10] | max * [model.classes | length, 1] | max), 2000] | max) %}
{% endmacro %}


{#
    Runs the passes on those of the dealt `rows` that meet the `condition`. Returns {weights, offsets, shares, alpha}, and
    the held-out `loss` and `given_loss`, with and without them, in the folds below `judged_folds`.
#}
{% macro _tuning(lesson, rows, condition='true', judged_folds=100) %}
    {% set model, scratch = lesson.model, lesson.scratch %}
    {% set rows = dict(rows, condition=condition, judged_folds=judged_folds) %}
    {% set features, classes = model.features | length, model.classes | length %}
    {% set has_text = 'tokens' in model.features | map(attribute='cell') | list %}
    {% set shares = sqlbayes._offset_shares(model) %}
    {% set given = {'point': [1] * features + [0] * classes, 'alpha': model.alpha if has_text else none} %}
    {% do sqlbayes._store(scratch.evidence, sqlbayes._evidence(model, scratch.models, rows, shares)) %}
    {% set given_loss = sqlbayes._held_out_loss(model, scratch.evidence, given.point) %}

    {% set search = namespace(best=none, point=[0] * (features + classes), alpha=none, stored=none) %}
    {# The loss has one dip in alpha, so walk along the grid from the middle while it falls. #}
    {% for direction in ([[0.1, 0.03, 0.01, 0.003, 0.001], [0.3, 1, 3, 10, 30]] if has_text else []) %}
        {% for alpha in (direction if search.alpha in [none, 0.1] else []) %}
            {% do sqlbayes._store(scratch.evidence, sqlbayes._evidence(dict(model, text_alpha=sqlbayes._number(alpha)), scratch.models, rows, shares)) %}
            {% set point = sqlbayes._newton(model, scratch.evidence, search.point, rough=true) %}
            {% set loss = sqlbayes._held_out_loss(model, scratch.evidence, point) %}
            {% set search.stored = alpha %}
            {% if search.best is not none and loss >= search.best * (1 - 1e-6) %}
                {% break %}
            {% endif %}
            {% set search.best = loss %}
            {% set search.point = point %}
            {% set search.alpha = alpha %}
        {% endfor %}
    {% endfor %}
    {% if search.stored != search.alpha %}
        {% do sqlbayes._store(scratch.evidence, sqlbayes._evidence(dict(model, text_alpha=sqlbayes._number(search.alpha)), scratch.models, rows, shares)) %}
    {% endif %}
    {% set tuned = {'point': sqlbayes._newton(model, scratch.evidence, search.point), 'alpha': search.alpha} %}
    {% set loss = sqlbayes._held_out_loss(model, scratch.evidence, tuned.point) %}

    {% set is_better = loss < given_loss - 1e-12 %}
    {% set chosen = tuned if is_better else given %}
    {% do return({
        'weights': chosen.point[:features], 'offsets': chosen.point[features:], 'shares': shares, 'alpha': chosen.alpha,
        'loss': loss, 'given_loss': given_loss, 'is_better': is_better, 'condition': condition,
    }) %}
{% endmacro %}
