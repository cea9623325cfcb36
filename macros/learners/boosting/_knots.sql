{#
    How corrections are smoothed: cell, term, level, knot, share and penalty, from a table of `_cells_to_fit_query`. At
    each of a term's four levels, its bins have evenly spaced knots, and a bin is shared between the two beside it (for
    a pair, the four around it). Any other code, and a missing cell, is a knot by itself. With a table of `bands`,
    each band is one knot. Levels and knots are numbered within their term. A feature of `_untestable_features`, and any
    pair that has one, lacks the two finest levels.
#}
{% macro _knots_query(job, model, dictionary, bands=none) %}
    {% set method = job.method.pair if model.pairs else job.method.single %}
    {% set levels = {'smoothing': range(4) | list, 'spacing': sqlbayes._doubles(method.spacings)} %}
    {% set corners = {'side_1': [0, 0, 1, 1], 'side_2': [0, 1, 0, 1]} %}
    {% set share = '(1 - abs(at_1 - floor(at_1) - side_1)) * (1 - abs(at_2 - floor(at_2) - side_2))' %}

    {% set smooth = job.rows.untestable | map(attribute='index') | list %}
    {% for pair in model.pairs if pair.sides | selectattr('index', 'in', smooth) | list %}
        {% do smooth.append(pair.index) %}
    {% endfor %}

    {% set query %}{% call sqlbayes._query('knots') %}
sqlbayes_axes as (
{% if bands %}
    select
        cells.cell, term, feature_index,
        case when feature_index in ({{ sqlbayes._banded_indexes(job) | join(', ') }}) then coalesce(band, -1)
            else id end as place_1,
        0 as last_1, 0 as place_2, 0 as last_2
    from {{ dictionary }} as cells
    left join {{ bands }} as bands on bands.cell = cells.cell
{% else %}
    select
        cell, term, feature_index,
        {{ sqlbayes._axes_of_pairs(model) if model.pairs else sqlbayes._axes_of_features(model) }}
    from {{ dictionary }} as cells
{% endif %}
    {{ sqlbayes._fence() }}
),

-- Where each cell lies on each axis, counted in knots.
sqlbayes_positions as (
    select
        cell, term, smoothing as level,
        {% for axis in [1, 2] %}
            {% set place, last = 'place_' ~ axis, 'last_' ~ axis %}
        case
            when {{ last }} > 0 and {{ place }} between 0 and {{ last }} then {{ sqlbayes._cast(place, 'double') }}
                * greatest(floor({{ last }} / (1 + spacing * ({{ last }} + 1)) + 0.500001), 1) / {{ last }}
            else {{ place }}
        end as at_{{ axis }}{{ ',' if not loop.last }}
        {% endfor %}
    from sqlbayes_axes
    inner join ({{ sqlbayes._constant_rows(levels) }}) as levels on smoothing = 0 or last_1 > 1 or last_2 > 1
    {% if smooth %}
    where smoothing >= 2 or feature_index not in ({{ smooth | join(', ') }}) or (last_1 <= 1 and last_2 <= 1)
    {% endif %}
    {{ sqlbayes._fence() }}
),

select
    cell, term, level,
    {{ sqlbayes._cast('((floor(at_1) + side_1) * 128 + floor(at_2) + side_2) * 4 + level', 'integer') }} as knot,
    {{ share }} as share,
    {{ sqlbayes._doubles([method.noise_penalty])[0] }} as penalty
from sqlbayes_positions
cross join ({{ sqlbayes._constant_rows(corners) }}) as corners
where {{ share }} > 1e-9
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# A cell's `place` on each of two axes, and the `last` place on that axis, which is 0 if its codes have no order. #}
{% macro _axes_of_features(model) %}
    {% set binned = [0] + model.features | selectattr('type.is_binned') | map(attribute='index') | list %}
    {% set is_binned = 'feature_index in (' ~ binned | join(', ') ~ ')' %}
        case when {{ is_binned }} then code else id end as place_1,
        case when {{ is_binned }} then max(code) over (partition by term) else 0 end as last_1,
        0 as place_2,
        0 as last_2
{% endmacro %}


{% macro _axes_of_pairs(model) %}
    {% set indexes, lasts = model.pairs | map(attribute='index') | list, [[], []] %}
    {% for pair in model.pairs %}
        {% for side in pair.sides %}
            {% do lasts[loop.index0].append(side.parts.cuts | length if side.type.is_binned else 0) %}
        {% endfor %}
    {% endfor %}
        floor(code / 100e0) as place_1,
        {{ sqlbayes._case('feature_index', indexes, lasts[0]) }} as last_1,
        mod(code, 100) as place_2,
        {{ sqlbayes._case('feature_index', indexes, lasts[1]) }} as last_2
{% endmacro %}
