{# The most rows that tuning takes: its evidence has a value for each row, feature (as if ten at least) and class. #}
{% macro _evidence_limit(model) %}
    {% set values_per_row = ([model.features | length, 10] | max) * ([model.classes | length, 1] | max) %}
    {% do return([20000000 // values_per_row, 2000] | max) %}
{% endmacro %}


{#
    Tunes on about `sample` of the dealt `rows`, and validates on the first `validation_folds` folds. `rough` is as in
    `_newton`. Returns:

    losses          the validation loss of the `priors` alone, the `plain` model and the `tuned` one; or none if there
                    are too few rows to validate on
    kept            which of the three is best
    expected_loss   the loss that it should have on fresh rows
    weights, offsets, shares, alpha   its numbers
#}
{% macro _tuning(task, rows, sample=none, validation_folds=100, rough=false) %}
    {% set model, evidence, sample = task.model, task.scratch.evidence, sample or rows.row_count %}
    {% set features, classes = model.features | length, model.classes | length %}
    {% set has_text = model.features | selectattr('type.is_list') | list | length > 0 %}
    {% set shares = sqlbayes._offset_shares(model) %}
    {% set inputs = {'rows': rows, 'sample': sample, 'validation_folds': validation_folds, 'shares': shares} %}
    {% set plain = {
        'weights': [1] * features, 'offsets': [0] * classes, 'shares': shares,
        'alpha': model.alpha if has_text else none,
    } %}
    {% set before = none %}
    {% if rows.can_validate %}
        {% do sqlbayes._store_evidence(task, inputs) %}
        {% set before = sqlbayes._validation_losses(model, evidence, plain.weights + plain.offsets) %}
    {% endif %}
    {% if before is none or before.point is none %}
        {% do return(dict(plain, kept='plain', losses=none, expected_loss=none)) %}
    {% endif %}

    {% set alpha, start = sqlbayes._search_text_alpha(task, inputs) if has_text else [none, none] %}
    {% set point = start if rough and start else sqlbayes._newton(model, evidence, start, rough) %}
    {% set tuned = dict(plain, weights=point[:features], offsets=point[features:], alpha=alpha) %}
    {% set after = sqlbayes._validation_losses(model, evidence, point) %}
    {% set losses = {'priors': before.priors, 'plain': before.point, 'tuned': after.point} %}

    {# The weights were fitted to the validation rows, so each gains about one observation (Akaike's criterion). #}
    {% set observations = rows.observations if rows.row_count <= sample else sample %}
    {% set optimism = tuned.weights | select('gt', 0) | list | length / observations %}
    {% set kept = 'tuned' if losses.tuned < losses.plain - 1e-12 and after.gain > optimism
        else 'priors' if before.gain < -1e-12 else 'plain' %}
    {% set models = {'priors': dict(plain, weights=[0] * features), 'plain': plain, 'tuned': tuned} %}
    {% set expected_loss = losses[kept] + (optimism if kept == 'tuned' else 0) %}
    {% do return(dict(models[kept], kept=kept, losses=losses, expected_loss=expected_loss)) %}
{% endmacro %}


{#
    [the best alpha for text, a rough point for it], whose evidence it leaves stored. The loss has one dip in alpha, so
    it walks along a grid from the middle while the loss falls.
#}
{% macro _search_text_alpha(task, inputs) %}
    {% set model, evidence = task.model, task.scratch.evidence %}
    {% set search = namespace(loss=none, point=none, alpha=none, stored=none) %}
    {% for direction in [[0.1, 0.03, 0.01, 0.003, 0.001], [0.3, 1, 3, 10, 30]] %}
        {% for alpha in (direction if search.alpha in [none, 0.1] else []) %}
            {% do sqlbayes._store_evidence(task, inputs, alpha) %}
            {% set search.stored = alpha %}
            {% set point = sqlbayes._newton(model, evidence, search.point, rough=true) %}
            {% set loss = sqlbayes._validation_losses(model, evidence, point).point %}
            {% if search.loss is not none and loss >= search.loss * (1 - 1e-6) %}
                {% break %}
            {% endif %}
            {% set search.loss = loss %}
            {% set search.point = point %}
            {% set search.alpha = alpha %}
        {% endfor %}
    {% endfor %}
    {% if search.stored != search.alpha %}
        {% do sqlbayes._store_evidence(task, inputs, search.alpha) %}
    {% endif %}
    {% do return([search.alpha, search.point]) %}
{% endmacro %}


{# `inputs` are the other arguments of `_evidence`. #}
{% macro _store_evidence(task, inputs, text_alpha=none) %}
    {% set model = dict(task.model, text_alpha=sqlbayes._number(text_alpha)) if text_alpha else task.model %}
    {% do sqlbayes._store(task.scratch, 'evidence', sqlbayes._evidence(model, task.scratch.models, **inputs)) %}
{% endmacro %}


{# Logs the `losses` of `_tuning`, that of the best round if the model was `boosted`, and what is `kept`. #}
{% macro _log_choice(model, losses, kept, boosted=none) %}
    {% if losses is none %}
        {% do log(
            'sqlbayes: ' ~ model.name ~ ' has too few independent rows to compare models on. It keeps the plain model.',
            info=true,
        ) %}
        {% do return(none) %}
    {% endif %}
    {% do log(
        'sqlbayes: the validation log loss of ' ~ model.name ~ ' is ' ~ losses.plain | round(4) ~ ' when plain, '
        ~ losses.tuned | round(4) ~ ' when tuned'
        ~ (', ' ~ boosted.comparison_loss | round(4) ~ ' after round ' ~ boosted.round if boosted else '')
        ~ ', and ' ~ losses.priors | round(4) ~ ' for the priors alone. '
        ~ ('No feature helps beyond chance, so it keeps the priors.' if kept == 'priors'
            else 'It keeps the ' ~ kept ~ ' model.'),
        info=true,
    ) %}
{% endmacro %}
