{#
    How large one `boost` is. It is known before any row is read twice.

    missing       the names of the features that have missing cells, for which they get a code
    segments      how many sets of points there are: one for each segment, and one for all of them pooled
    max_cells     how many cells may get points. The rarest categories and tokens beyond that get none.
    spare_cells   how many of those the features leave for pairs
    band_bytes    at most how long one path's bands are, in the text of `_bands_query`
    row_budget    how many rows the paths may fit between them
    max_rows      how many rows the sample may have
    refusal       none, or the `limit` that is passed ('points' or 'cells'), with how many are `allowed` and `needed`
#}
{% macro _boosting_size(model, class_sizes, sample) %}
    {% set total_weight = class_sizes.values() | map(attribute='weight') | sum %}
    {% set row_count = [class_sizes.values() | map(attribute='rows') | sum, sample] | min %}
    {% set census, missing = sqlbayes._cell_census(model), [] %}
    {% set cells = namespace(per_row=0, wanted=0, required=0, band_bytes=0) %}
    {% set points_per_cell = [sqlbayes._classes_with_points(model) | length, 1] | max %}
    {% for feature in model.features %}
        {% set type, counted = feature.type, census.get(feature.name, {'n': 0, 'codes': 0}) %}
        {% if type.missing_code is not none and counted.n < total_weight * (1 - 1e-9) %}
            {% do missing.append(feature.name) %}
        {% endif %}
        {% set per_row = counted.n / total_weight if type.is_list else 1 + type.coefficients | length %}
        {% set cells.per_row = cells.per_row + per_row %}
        {# Three more cells hold a missing code, or the powers of a number. #}
        {% set cells.wanted = cells.wanted + counted.codes + 3 %}
        {% set cells.required = cells.required + (counted.codes if type.is_binned else 0) + 3 %}
        {% set slots = counted.codes if type.is_binned else [counted.codes, 128 * points_per_cell] | min %}
        {% set cells.band_bytes = cells.band_bytes + (2 * slots + 50 if type.can_pair else 0) %}
    {% endfor %}

    {% set segments = census[''].codes + 1 if model.scope else 1 %}
    {% set max_points = 1000000 %}
    {% set max_work = 300000000 %}
    {% set max_cells = max_points // points_per_cell %}
    {% set work_per_row = (2 if model.scope else 1) * points_per_cell * ([cells.per_row, 1] | max) %}
    {# The fewest paths that `_count_paths` could choose for so many rows. #}
    {% set paths = [(15000 / row_count) | round(0, 'ceil') | int, 5] | min + (1 if row_count <= 250000 else 0) %}
    {% set max_rows = (max_work / work_per_row / paths) | int %}

    {% set refusal = none %}
    {% if cells.required * segments > max_cells %}
        {% set needed = cells.required * segments * points_per_cell %}
        {% set refusal = {'limit': 'points', 'allowed': max_points, 'needed': needed} %}
    {% elif row_count > max_rows %}
        {% set needed = (row_count * paths * work_per_row) | round(0, 'ceil') | int %}
        {% set refusal = {'limit': 'cells', 'allowed': max_work, 'needed': needed} %}
    {% endif %}
    {% do return({
        'missing': missing, 'segments': segments,
        'max_cells': max_cells, 'spare_cells': max_cells - cells.wanted * segments,
        'band_bytes': cells.band_bytes * segments,
        'row_budget': max_work / work_per_row, 'max_rows': max_rows, 'refusal': refusal,
    }) %}
{% endmacro %}


{% macro _refuse_oversized(model, size) %}
    {% if size.refusal and size.refusal.limit == 'points' %}
        {% do sqlbayes._error(
            'boost fits at most ' ~ size.refusal.allowed ~ ' points, and the bins, classes and segments of '
            ~ model.name ~ ' need ' ~ size.refusal.needed ~ '. Fit it with fewer of them, or use tune.'
        ) %}
    {% elif size.refusal %}
        {% do sqlbayes._error(
            'boost fits at most 300 million cells of rows by features by classes, and ' ~ model.name
            ~ ' has more. Pass a sample below ' ~ size.max_rows ~ ', or use tune.'
        ) %}
    {% endif %}
{% endmacro %}


{# Of two classes, the first needs no points, since only their difference matters. #}
{% macro _classes_with_points(model) %}
    {% set classes = sqlbayes._classes_of(model) %}
    {% do return(classes[1:] if classes | length <= 2 else classes) %}
{% endmacro %}


{# {feature: {n, codes}}: the weight of its cells and the count of its codes. The entry '' counts the segments. #}
{% macro _cell_census(model) %}
    {% set segment = sqlbayes._segment_key(model.segments) %}
    {% set query %}
        select
            ':' || coalesce(feature, '') as feature,
            sum(n) as n,
            greatest(
                count(distinct coalesce(category, case when kind = 'class' then {{ segment }} end)),
                count(distinct case when kind = 'edge' then value end) + 1
            ) as codes
        from {{ model.table }} as stored
        where kind in ('class', 'edge') or (n is not null and category is not null)
        group by feature
    {% endset %}
    {% set census = {} %}
    {% for feature, n, codes in sqlbayes._run(query).rows %}
        {% do census.update({feature[1:]: {'n': (n or 0) | float, 'codes': codes | int}}) %}
    {% endfor %}
    {% do return(census) %}
{% endmacro %}
