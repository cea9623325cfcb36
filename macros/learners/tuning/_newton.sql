{#
    Newton's method with non-negative weights. Returns the point. Each trial point costs one query. A `rough` search
    stops once the loss is known well enough to compare.
#}
{% macro _newton(model, evidence, start, rough=false) %}
    {% set steps, limit = var('sqlbayes_max_steps', 60), sqlbayes._outlier_limit(evidence) %}
    {# The inexact Hessian of many classes would spend most of its steps on digits that no prediction shows. #}
    {% set tolerance = 1e-4 if rough or model.classes | length > 100 else 1e-9 %}
    {% set state = namespace(at=sqlbayes._derivatives(model, evidence, start, limit), step=none) %}
    {% for attempt in range(steps) %}
        {% set at = state.at %}
        {% set state.step = state.step or sqlbayes._bounded_step(at, model.features | length) %}
        {% set point = sqlbayes._add(at.point, state.step, 1) %}
        {% set gain = -sqlbayes._dot(at.gradient, state.step) / 2 %}
        {% if state.step | map('abs') | max < 1e-7 or gain | abs < tolerance * at.loss %}
            {% do return(point) %}
        {% endif %}
        {% set trial = sqlbayes._derivatives(model, evidence, point, limit) %}
        {% if trial.loss <= at.loss * (1 + 1e-11) %}
            {% set state.at = trial %}
            {% set state.step = none %}
        {% else %}
            {# It overshot. A shorter step stays between two allowed points, and so is allowed. #}
            {% set state.step = sqlbayes._add([0] * point | length, state.step, 0.3) %}
        {% endif %}
    {% endfor %}
    {% if not rough %}
        {% do exceptions.warn(
            'sqlbayes: tuning ' ~ model.name ~ ' stopped at its last step, number ' ~ steps
            ~ ', before the weights had settled. They are the best that it found. '
            ~ 'The variable sqlbayes_max_steps allows more.'
        ) %}
    {% endif %}
    {% do return(state.at.point) %}
{% endmacro %}


{#
    The step that minimises the quadratic model while the first `bounded` values stay at 0 or more, by the
    primal-dual active set method: pin what goes negative, and release what the model then pulls upwards.
#}
{% macro _bounded_step(at, bounded) %}
    {# A product with the Hessian costs the square of the features, so with many, later steps mend a rough solution. #}
    {% set precision = 1e-5 if bounded <= 50 else 0.03 %}
    {% set state = namespace(pinned=[], step=[0] * at.point | length, settled=false) %}
    {% for i in range(bounded) if at.point[i] <= 0 and at.gradient[i] > 0 %}
        {% do state.pinned.append(i) %}
    {% endfor %}
    {% for attempt in range(10) %}
        {% if state.settled %}{% break %}{% endif %}
        {% set guess, pinned = [], [] %}
        {% set free = {} %}
        {% for i in range(state.step | length) if i not in state.pinned %}
            {% do free.update({i: true}) %}
        {% endfor %}
        {% for value in state.step %}
            {% do guess.append(-at.point[loop.index0] if loop.index0 in state.pinned else value) %}
        {% endfor %}
        {% set state.step = sqlbayes._conjugate_gradients(at.hessian, at.gradient, guess, free, precision) %}
        {% set slope = sqlbayes._add(at.gradient, sqlbayes._product(at.hessian, state.step), 1) %}
        {% for i in range(bounded) if (at.point[i] + state.step[i] < 0 if i in free else slope[i] > 0) %}
            {% do pinned.append(i) %}
        {% endfor %}
        {% set state.settled = pinned == state.pinned %}
        {% set state.pinned = pinned %}
    {% endfor %}
    {% set step = [] %}
    {% for value in state.step %}
        {% do step.append([value, -at.point[loop.index0]] | max if loop.index0 < bounded else value) %}
    {% endfor %}
    {% do return(step) %}
{% endmacro %}


{#
    Solves matrix * x = -gradient for the entries of x whose positions are in `free`, starting from `guess` and scaled
    by the diagonal, until the residual is the share `precision` of the gradient.
#}
{% macro _conjugate_gradients(matrix, gradient, guess, free, precision) %}
    {% set scales, free_part = [], [] %}
    {% for row in matrix %}
        {% do scales.append(1 / row[loop.index0] if loop.index0 in free else 0) %}
        {% do free_part.append(dict(row.items() | selectattr(0, 'in', free)) if loop.index0 in free else {}) %}
    {% endfor %}
    {% set state = namespace(
        x=guess, residual=sqlbayes._add(gradient, sqlbayes._product(matrix, guess), 1),
        direction=guess, size=none, done=false,
    ) %}
    {% set goal = -sqlbayes._dot(sqlbayes._downhill(gradient, scales), gradient) * precision * precision %}
    {% for iteration in range([2 * matrix | length, 200] | min) %}
        {% if state.done %}{% break %}{% endif %}
        {% set scaled = sqlbayes._downhill(state.residual, scales) %}
        {% set size = -sqlbayes._dot(scaled, state.residual) %}
        {% set state.done = size <= goal or size < 1e-28 %}
        {% if not state.done %}
            {% set state.direction = scaled
                if loop.first else sqlbayes._add(scaled, state.direction, size / state.size) %}
            {% set pushed = sqlbayes._product(free_part, state.direction) %}
            {% set curvature = sqlbayes._dot(state.direction, pushed) %}
            {% set state.done = curvature <= 0 %}
            {% set length = 0 if state.done else size / curvature %}
            {% set state.x = sqlbayes._add(state.x, state.direction, length) %}
            {% set state.residual = sqlbayes._add(state.residual, pushed, length) %}
            {% set state.size = size %}
        {% endif %}
    {% endfor %}
    {% do return(state.x) %}
{% endmacro %}


{# -slope * scale, entry by entry #}
{% macro _downhill(slopes, scales) %}
    {% set result = [] %}
    {% for slope, scale in zip(slopes, scales) %}
        {% do result.append(-slope * scale) %}
    {% endfor %}
    {% do return(result) %}
{% endmacro %}

{# left + factor * right #}
{% macro _add(left, right, factor) %}
    {% set result = [] %}
    {% for a, b in zip(left, right) %}
        {% do result.append(a + factor * b) %}
    {% endfor %}
    {% do return(result) %}
{% endmacro %}

{% macro _dot(left, right) %}
    {% set total = namespace(sum=0) %}
    {% for a, b in zip(left, right) %}
        {% set total.sum = total.sum + a * b %}
    {% endfor %}
    {% do return(total.sum) %}
{% endmacro %}

{# A matrix of sparse rows times a vector. Six entries at a time, since each use of `total` is slow in Jinja. #}
{% macro _product(matrix, vector) %}
    {% set result, total = [], namespace() %}
    {% for row in matrix %}
        {% set total.sum = 0 %}
        {% for (i, a), (j, b), (k, c), (l, d), (m, e), (n, f) in row.items() | batch(6, (0, 0)) %}
            {% set total.sum = total.sum + a * vector[i] + b * vector[j] + c * vector[k]
                + d * vector[l] + e * vector[m] + f * vector[n] %}
        {% endfor %}
        {% do result.append(total.sum) %}
    {% endfor %}
    {% do return(result) %}
{% endmacro %}
