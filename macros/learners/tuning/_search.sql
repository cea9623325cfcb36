{# The most rows that tuning takes, since its evidence has a value for each row, feature and class. A few features cost as much as ten. #}
{% macro _evidence_limit(model) %}
    {% do return([20000000 // ([model.features | length, 10] | max * [model.classes | length, 1] | max), 2000] | max) %}
{% endmacro %}


{#
    Runs the passes on about `wanted` of the dealt `rows`, and judges the result on the folds below `judged_folds`. Returns:

    losses        the held-out loss of the `priors` alone, the `plain` model and the `tuned` one; or none if too few rows can judge
    kept          which of the three is best, and `expected_loss` the loss that it should have on fresh rows
    weights, offsets, shares, alpha     the numbers of that one
#}
{% macro _tuning(task, rows, wanted=none, judged_folds=100) %}
    {% set model, scratch = task.model, task.scratch %}
    {% set rows = dict(rows, wanted=wanted or rows.row_count, judged_folds=judged_folds) %}
    {% set features, classes = model.features | length, model.classes | length %}
    {% set has_text = 'tokens' in model.features | map(attribute='cell') | list %}
    {% set shares = sqlbayes._offset_shares(model) %}
    {% set plain = {'weights': [1] * features, 'offsets': [0] * classes, 'shares': shares, 'alpha': model.alpha if has_text else none} %}
    {% if rows.can_validate %}
        {% do sqlbayes._store(scratch.evidence, sqlbayes._evidence(model, scratch.models, rows, shares)) %}
    {% endif %}
    {% set given = sqlbayes._held_out_losses(model, scratch.evidence, plain.weights + plain.offsets) if rows.can_validate else none %}
    {% if given is none or given.point is none %}
        {% do return(dict(plain, kept='plain', losses=none)) %}
    {% endif %}

    {% set search = namespace(best=none, point=[0] * (features + classes), alpha=none, stored=none) %}
    {# The loss has one dip in alpha, so walk along the grid from the middle while it falls. #}
    {% for direction in ([[0.1, 0.03, 0.01, 0.003, 0.001], [0.3, 1, 3, 10, 30]] if has_text else []) %}
        {% for alpha in (direction if search.alpha in [none, 0.1] else []) %}
            {% do sqlbayes._store(scratch.evidence, sqlbayes._evidence(dict(model, text_alpha=sqlbayes._number(alpha)), scratch.models, rows, shares)) %}
            {% set point = sqlbayes._newton(model, scratch.evidence, search.point, rough=true) %}
            {% set loss = sqlbayes._held_out_losses(model, scratch.evidence, point).point %}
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
    {% set point = sqlbayes._newton(model, scratch.evidence, search.point) %}
    {% set tuned = dict(plain, weights=point[:features], offsets=point[features:], alpha=search.alpha) %}
    {% set found = sqlbayes._held_out_losses(model, scratch.evidence, point) %}
    {% set losses = {'priors': given.priors, 'plain': given.point, 'tuned': found.point} %}

    {# The weights were fitted to the rows that judge them, which flatters each by about one observation (Akaike's criterion). #}
    {% set observations = rows.observations if rows.row_count <= rows.wanted else rows.wanted %}
    {% set flattery = tuned.weights | select('gt', 0) | list | length / observations %}
    {% set kept = 'tuned' if losses.tuned < losses.plain - 1e-12 and found.gain > flattery
        else 'priors' if given.gain < -1e-12 else 'plain' %}
    {% set models = {'priors': dict(plain, weights=[0] * features), 'plain': plain, 'tuned': tuned} %}
    {% do return(dict(models[kept], kept=kept, losses=losses, expected_loss=losses[kept] + (flattery if kept == 'tuned' else 0))) %}
{% endmacro %}


{# Logs the held-out `losses` of `_tuning`, that of the best round of a `_boosting_path` if there was one, and what is `kept`. #}
{% macro _log_choice(model, losses, kept, boosted=none) %}
    {% if losses is none %}
        {% do log('sqlbayes: ' ~ model.name ~ ' has too few independent rows to compare models on. It keeps the plain model.', info=true) %}
        {% do return(none) %}
    {% endif %}
    {% do log(
        'sqlbayes: the validation log loss of ' ~ model.name ~ ' is ' ~ losses.plain | round(4) ~ ' when plain, '
        ~ losses.tuned | round(4) ~ ' when tuned'
        ~ (', ' ~ boosted.comparison_loss | round(4) ~ ' after round ' ~ boosted.round if boosted else '')
        ~ ', and ' ~ losses.priors | round(4) ~ ' for the priors alone. '
        ~ ('No feature helps beyond chance, so it keeps the priors.' if kept == 'priors' else 'It keeps the ' ~ kept ~ ' model.'), info=true,
    ) %}
{% endmacro %}
