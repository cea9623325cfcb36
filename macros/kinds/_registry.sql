{# The kinds of features, under the names of `fit`'s arguments. Each has a file in this folder. #}
{% macro _kinds() %}
    {% do return({
        'categorical': sqlbayes._categorical(),
        'gaussian': sqlbayes._gaussian(),
        'binned': sqlbayes._binned(),
        'text': sqlbayes._text(),
        'counts': sqlbayes._counts(),
        'poisson': sqlbayes._poisson(),
        'kernel': sqlbayes._kernel(),
        'tags': sqlbayes._tags(),
    }) %}
{% endmacro %}


{#
    A kind is a way to estimate points from counts.

    cell              what it reads, which settles what is counted and how it is scored: see `_cell_types`
    points            (model, group) -> CTEs ending in <group>_points, its part of the scorecard
    configure         (name, arguments) -> a feature's own settings, if it has any
    edges             (features, values, scope) -> a SELECT of the edges, for the cell 'bin'
    fineness          how many of its bins `drift` takes as one, if they are that fine
    fold_coarsening   how many of its bins the learners' folds take as one, if its points cost their number squared
    shows             the public table that lists its estimates, if any
    information       (model, group) -> CTEs ending in <group>_information, if counts of codes do not give it
#}
{% macro _kind(
    cell, points, configure=none, edges=none, fineness=none, fold_coarsening=none, shows=none, information=none
) %}
    {% do return({
        'cell': cell, 'points': points, 'configure': configure, 'edges': edges, 'fineness': fineness,
        'fold_coarsening': fold_coarsening, 'shows': shows, 'information': information,
    }) %}
{% endmacro %}
