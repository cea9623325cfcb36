{#
    The constants of the method, which docs/mathematics.md describes.

    ridge             added to every sum of Hessians: the L2 penalty
    learning_rate     the share of Newton's step that is taken
    momentum          the share of a round's direction that the next one keeps
    sharpness         the power of its gain by which a level of smoothing is weighted
    tolerance         a stage ends when the training loss falls by less than this share,
    patience          or when the validation loss has not fallen by that share in this many rounds,
    overfit           or at once when that loss is this many times its lowest. Under constraints it may yet recover
    share_unpaired    the share of the rounds that come before pairs join in
    single, pair      the knots' spacing at each level, as a share of the bins, and the weight of the noise penalty
    paired_features   how many of the strongest features are tried in pairs,
    bin_parts, category_parts   and how far they are coarsened for it
    min_gain          the least gain for which a pair is taken, or a feature under `max_features`
#}
{% macro _boosting_method() %}
    {% do return({
        'ridge': 3, 'learning_rate': 0.8, 'momentum': 0.5, 'sharpness': 4, 'tolerance': 1e-4, 'patience': 4,
        'overfit': 1.05, 'share_unpaired': 0.375,
        'single': {'spacings': [0, 0.06, 0.2, 1], 'noise_penalty': 0.85},
        'pair': {'spacings': [0, 0.2, 0.5, 1], 'noise_penalty': 0.9},
        'paired_features': 20, 'bin_parts': 16, 'category_parts': 32, 'min_gain': 3,
    }) %}
{% endmacro %}


{#
    What stays the same through one `boost`. It fits several models side by side in the same tables, as cross-validation
    does, and each is called a path.

    model              the model as it will score: a text's tokens count once, and missing cells have a code
    plain_model        the model as it was counted
    method, size       see `_boosting_method` and `_boosting_size`
    rows, scratch      see `_dealt_source` and `_learning_task`
    max_pairs, max_rounds   the arguments of `boost`
    constraints        see `_constraints`, or none
    signs              see `_monotone_signs`
    chosen             the indexes of each path's features, once `_select_features` has chosen them. None for all.
    all_classes        the layout, for `_each_class`, of all classes,
    fitted_classes     and of those that get points
    by_class           ['class_index'] if each class has a row in the tables, and [] if it has columns
    has_numbers        true if some feature is not coded, so that a row has an amount x of each of its cells
    validation_folds   how many of the five folds are held out: fold 0 from path 0, and so on
    paths              how many paths there are. The last is the one that is stored.
    copies             how many times a row takes part: in each path, and with segments again for the pooled model
    compared_rows      about how many rows fit the tuned model, which has few numbers, and compare it with this one
#}
{% macro _boosting_job(task, size, rows, max_pairs, max_rounds, constraints) %}
    {% set model, classes = task.model, sqlbayes._classes_of(task.model) %}
    {% set validation_folds, paths = sqlbayes._count_paths(rows, size.row_budget) %}
    {# Each class of each path takes three of the 1,600 columns that some engines allow, and 1 KB of a statement. #}
    {% set is_wide = classes | length <= [100, 480 // paths] | min
        and sqlbayes._is_short_enough('', more=1000 * classes | length * (paths + 4)) %}
    {% do return({
        'model': sqlbayes._as_boosted(model, {'missing': size.missing, 'pairs': [], 'parts': {}}),
        'plain_model': model,
        'method': sqlbayes._boosting_method(),
        'size': size,
        'rows': rows,
        'scratch': task.scratch,
        'max_pairs': max_pairs,
        'max_rounds': max_rounds,
        'constraints': constraints,
        'signs': sqlbayes._monotone_signs(model, constraints),
        'chosen': none,
        'all_classes': sqlbayes._learner_layout(classes, is_wide),
        'fitted_classes': sqlbayes._learner_layout(sqlbayes._classes_with_points(model), is_wide),
        'by_class': [] if is_wide else ['class_index'],
        'has_numbers': model.groups | map(attribute='type') | rejectattr('is_coded') | list | length > 0,
        'validation_folds': validation_folds,
        'paths': paths,
        'copies': paths * (2 if model.scope else 1),
        'compared_rows': [sqlbayes._evidence_limit(model), 30000] | min,
    }) %}
{% endmacro %}


{#
    [validation folds, paths]. The folds are the fewest that hold about 3,000 rows, 100 observations outside the largest
    class, and 50 keys or days. One more path fits all rows, unless one fold of a large table is enough.
#}
{% macro _count_paths(rows, row_budget) %}
    {% set affordable, folds = (row_budget / [rows.row_count, 1] | max) | int, [] %}
    {% for fold in rows.folds[:rows.group_count or 5] %}
        {% do folds.append(fold) %}
        {% set validation_rows = folds | map(attribute='rows') | sum %}
        {% set is_enough = validation_rows >= 2900 and folds | map(attribute='minority') | sum >= 100
            and (rows.group_count is none or rows.group_count * loop.index / 5 >= 50) %}
        {% if is_enough or (validation_rows and loop.index + 1 >= affordable) %}
            {% break %}
        {% endif %}
    {% endfor %}
    {% set fits_all = folds | length > 1 or (rows.row_count <= 250000 and affordable > 1) %}
    {% do return([folds | length, folds | length + (1 if fits_all else 0)]) %}
{% endmacro %}


{# The select items of `_each_class`, as text. In the `template`, @ ends a class's column and # is its index. #}
{% macro _for_classes(layout, template) %}
    {% do return(sqlbayes._each_class(layout, template | trim) | join(',\n    ')) %}
{% endmacro %}


{# If each class has a row, the join that gives a table those rows, aliased `classes`. #}
{% macro _for_each_class_row(job) %}
    {% set indexes = sqlbayes._integers(1, job.all_classes.classes | length) %}
    {% set join = 'cross join (select slot as class_index from (' ~ indexes ~ ') as slots) as classes' %}
    {% do return(join if job.by_class else '') %}
{% endmacro %}


{# The `columns` as text, with class_index if each class has a row. #}
{% macro _and_class(job, columns) %}
    {% do return(columns ~ ', class_index' if job.by_class else columns) %}
{% endmacro %}
