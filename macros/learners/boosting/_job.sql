{# The constants of the method, which docs/mathematics.md describes. A width is a share of a feature's bins. #}
{% macro _boosting_method() %}
    {% do return({
        'ridge': 3, 'step': 0.8, 'momentum': 0.5, 'sharpness': 4, 'tolerance': 1e-4, 'patience': 4, 'single_share': 0.375,
        'single': {'widths': [0, 0.06, 0.2, 1], 'penalty': 0.85},
        'pair': {'widths': [0, 0.2, 0.5, 1], 'penalty': 0.9},
        'paired_features': 20, 'bin_parts': 16, 'category_parts': 32, 'least_gain': 3,
    }) %}
{% endmacro %}


{#
    The plan of one `boost`, from the sizes of its model. It refuses work past the limits before any row is read twice.

    model          the model as it will score: its `missing` features have a code for that, and a text's tokens count once
    all, free      plans for `_each_class`: of all classes, and of those that get points of their own
    path_budget    how many rows the paths may fit between them
    room           how many cells may get points; the rarest categories and tokens beyond it get none
#}
{% macro _boosting_job(model, sizes, options) %}
    {% set classes, weight = sqlbayes._classes_of(model), sizes.values() | map(attribute='weight') | sum %}
    {% set free = classes[1:] if classes | length <= 2 else classes %}
    {% set row_count = [sizes.values() | map(attribute='rows') | sum, options.sample] | min %}
    {% set counted, missing = sqlbayes._cell_census(model), [] %}
    {% set totals = namespace(per_row=0, codes=0, fixed=0) %}
    {% for feature in model.features %}
        {% set own = counted.get(feature.name, {'n': 0, 'codes': 0}) %}
        {% do missing.extend([feature.name] if feature.cell in ['category', 'bin'] and own.n < weight * (1 - 1e-9) else []) %}
        {% set totals.per_row = totals.per_row + {'tokens': own.n / weight, 'number': 3, 'amount': 2}.get(feature.cell, 1) %}
        {% set totals.codes = totals.codes + own.codes + 3 %}
        {% set totals.fixed = totals.fixed + (own.codes if feature.cell == 'bin' else 0) + 3 %}
    {% endfor %}

    {% set paths = [(15000 / row_count) | round(0, 'ceil') | int, 5] | min + (1 if row_count <= 250000 else 0) %}
    {% set width = [free | length, 1] | max %}
    {% set segments = counted[''].codes + 1 if model.scope else 1 %}
    {% set room = sqlbayes._point_limit() // width %}
    {% set path_budget = 300000000 / ((2 if model.scope else 1) * width * [totals.per_row, 1] | max) %}
    {% set row_limit = (path_budget / paths) | int %}
    {% set refusal = none %}
    {% if totals.fixed * segments > room %}
        {% set refusal = {'limit': 'points', 'allowed': sqlbayes._point_limit(), 'needed': totals.fixed * segments * width} %}
    {% elif row_count > row_limit %}
        {% set needed = (300000000 * row_count * paths / path_budget) | round(0, 'ceil') | int %}
        {% set refusal = {'limit': 'cells', 'allowed': 300000000, 'needed': needed} %}
    {% endif %}

    {% set layout = {'wide': classes | length <= 100, 'can_vanish': false} %}
    {% do return(dict(
        options, method=sqlbayes._boosting_method(), missing=missing,
        model=sqlbayes._as_boosted(model, {'missing': missing, 'pairs': [], 'parts': {}}),
        all=dict(layout, classes=classes), free=dict(layout, classes=free), by_class=[] if layout.wide else ['class_index'],
        refusal=refusal, row_limit=row_limit, path_budget=path_budget, segments=segments,
        room=room, spare_room=room - totals.codes * segments, has_numbers=model.groups | rejectattr('is_coded') | list | length > 0,
    )) %}
{% endmacro %}


{#
    The `job` with its paths, from what the folds of the dealt `rows` got.

    judged_folds   how many of the five folds are held out, each from a path of its own: the fewest that hold about 3,000 rows,
                   100 observations outside the largest class, and 50 keys or days
    paths          their count, and one more that fits all rows, unless one fold of a large table is enough. The last is kept.
    copies         how many times a row takes part: in each path, and with segments once more for the pooled model
#}
{% macro _with_paths(job, rows) %}
    {% set affordable, judged = (job.path_budget / [rows.row_count, 1] | max) | int, [] %}
    {% for fold in rows.folds[:rows.group_count or 5] %}
        {% do judged.append(fold) %}
        {% set held_rows = judged | map(attribute='rows') | sum %}
        {% set is_enough = held_rows >= 2900 and judged | map(attribute='minority') | sum >= 100
            and (rows.group_count is none or rows.group_count * loop.index / 5 >= 50) %}
        {% if is_enough or (held_rows and loop.index + 1 >= affordable) %}
            {% break %}
        {% endif %}
    {% endfor %}
    {% set fits_all = judged | length > 1 or (rows.row_count <= 250000 and affordable > 1) %}
    {% set paths = judged | length + (1 if fits_all else 0) %}
    {% do return(dict(job, judged_folds=judged | length, paths=paths, copies=paths * (2 if job.model.scope else 1))) %}
{% endmacro %}


{# {feature: {n, codes}}: the weight of its cells and the count of its codes. The entry '' counts the segments. #}
{% macro _cell_census(model) %}
    {% set query %}
        select
            ':' || coalesce(feature, '') as feature, sum(n) as n,
            greatest(count(distinct coalesce(category, {{ "case when kind = 'class' then " ~ sqlbayes._segment_key(model.segments) ~ ' end' }})),
                count(distinct case when kind = 'edge' then value end) + 1) as codes
        from {{ model.table }} as stored
        where kind in ('class', 'edge') or (n is not null and category is not null)
        group by feature
    {% endset %}
    {% set counted = {} %}
    {% for feature, n, codes in run_query(sqlbayes._show_newlines(query)).rows %}
        {% do counted.update({feature[1:]: {'n': (n or 0) | float, 'codes': codes | int}}) %}
    {% endfor %}
    {% do return(counted) %}
{% endmacro %}
