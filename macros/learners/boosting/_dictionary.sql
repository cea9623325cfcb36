{#
    Everything that can earn points is a cell: a code of a feature or of a pair, or one of the powers 0, 1 and 2 of a
    number in standard units. The rounds know a cell only by its `id`, which depends on the model table alone.

    CTEs ending in sqlbayes_dictionary, after `_open_model`: id, the scope, slot (the feature's index), the code as
    `category` if it is text and as `code` if not, its weight n, `is_rare` (1 if it may be left without points), and
    for a number its center and spread.
#}
{% macro _dictionary(model) %}
{% set scopes = '(select distinct ' ~ (model.scope or ['1 as one']) | join ~ ' from sqlbayes_classes) as scopes' %}
{% set selects, keys = [], model.scope + ['slot', 'category', 'code'] %}
{% for group in model.groups %}
    {% set slot = sqlbayes._slot_of(group.features) %}
    {% set stored = 'sqlbayes_model where ' ~ group.filter ~ ' and category is not null' %}
    {% set missing = group.features | selectattr('missing') | map(attribute='index') | list %}
    {% if group.cell == 'pair' %}
{{ sqlbayes._pair_cells('sqlbayes_pair_cells', group.features) }}
        {% do selects.append(sqlbayes._entries(model, 'sqlbayes_pair_cells cross join ' ~ scopes, slot, code='category')) %}
    {% elif group.cell == 'bin' %}
{{ sqlbayes._bin_bounds(model, group.cte ~ '_bins', group) }}
        {% do selects.append(sqlbayes._entries(model, group.cte ~ '_bins cross join ' ~ scopes, slot, code='category')) %}
        {% do selects.append(sqlbayes._entries(model, stored, slot, code=sqlbayes._category_of(group, group.filter), n='n')) %}
    {% elif group.is_coded %}
        {% do selects.append(sqlbayes._entries(model, stored, slot, category=sqlbayes._exact('category'), n='n', is_rare=1)) %}
    {% else %}
{{ sqlbayes._merged(group.cte ~ '_pooled', 'sqlbayes_model', model.scope + ['feature'], group.filter) }}
        {% do selects.append(sqlbayes._entries(
            model, group.cte ~ '_pooled cross join (select slot as degree from (' ~ sqlbayes._integers(0, group.coefficients | length)
            ~ ') as slots) as degrees where m2 > 0', slot, code='degree', center='mean', spread='sqrt(m2 / n)',
        )) %}
    {% endif %}
    {% if missing %}
        {% do selects.append(sqlbayes._entries(
            model, '(' ~ sqlbayes._unpivot(scopes, model.scope, {'slot': missing}) ~ ') as missing', 'slot',
            **({'code': -1} if group.cell == 'bin' else {'category': sqlbayes._literal(sqlbayes._missing_code())})
        )) %}
    {% endif %}
{% endfor %}
sqlbayes_entries as (
    {{ selects | join('\n    union all\n    ') }}
),

sqlbayes_dictionary as (
    select
        row_number() over (order by slot, {{ sqlbayes._byte_order('segment') ~ ',' if model.scope }} code, {{ sqlbayes._byte_order('category') }}) as id,
        {{ keys | join(', ') }}, sum(n) as n, min(is_rare) as is_rare, max(center) as center, max(spread) as spread
    from sqlbayes_entries
    group by {{ keys | join(', ') }}
),
{% endmacro %}


{% macro _entries(model, relation, slot, category='null', code='null', n=0, is_rare=0, center='null', spread='null') %}
    {% do return('select ' ~ sqlbayes._row(model.scope + sqlbayes._aliased({
        'slot': slot, 'category': sqlbayes._cast(category, 'text'), 'code': sqlbayes._cast(code, 'integer'), 'n': n, 'is_rare': is_rare,
        'center': sqlbayes._cast(center, 'double'), 'spread': sqlbayes._cast(spread, 'double'),
    })) ~ '\n    from ' ~ relation) %}
{% endmacro %}


{% macro _slot_of(features) %}
    {% do return(sqlbayes._case('feature', features | map(attribute='literal') | list, features | map(attribute='index') | list)) %}
{% endmacro %}


{#
    The table of the cells that get points, once for each path: the dictionary's columns, path, `cell` (which tells all
    its rows apart) and `term` (the first cell of its feature, segment and path). `condition` picks paths and slots.
#}
{% macro _learned_cells(job, model, condition='true') %}
    {% set query %}{% call sqlbayes._query('dictionary') %}
{{ sqlbayes._open_model(model) }}
{{ sqlbayes._dictionary(model) }}
{{ sqlbayes._step('ranked', 'dictionary', ['row_number() over (order by is_rare, floor(ln(1 + n) * 1e6) desc, id) as place']) }}
select
    cast(id * {{ job.paths }} + path as integer) as cell, id, path, {{ (model.scope + ['slot', 'category', 'code', 'n', 'center', 'spread']) | join(', ') }},
    min(id) over (partition by {{ (model.scope + ['slot']) | join(', ') }}) * {{ job.paths }} + path as term
from sqlbayes_ranked
cross join (select slot as path from ({{ sqlbayes._integers(0, job.paths - 1) }}) as slots) as paths
where {{ 'slot > ' ~ model.features | length if model.pairs else 'place <= ' ~ job.room }} and {{ condition }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{#
    How corrections are smoothed, as a SELECT of cell, term, level, knot, share and penalty from a table of `_learned_cells`. At
    each level an ordered feature has evenly spaced knots, and a bin is shared between the two beside it. Any other
    code, and a missing cell, is a knot by itself.
#}
{% macro _knots(job, model, dictionary) %}
    {% set method = job.method.pair if model.pairs else job.method.single %}
    {% set axes = {'place_2': '0', 'last_2': '0'} %}
    {% if model.pairs %}
        {% set slots, lasts = model.pairs | map(attribute='index') | list, [[], []] %}
        {% for pair in model.pairs %}
            {% for side in pair.sides %}
                {% do lasts[loop.index0].append(side.parts.cuts | length if side.cell == 'bin' else 0) %}
            {% endfor %}
        {% endfor %}
        {% do axes.update({
            'place_1': 'floor(code / 100e0)', 'place_2': 'mod(code, 100)',
            'last_1': sqlbayes._case('slot', slots, lasts[0]), 'last_2': sqlbayes._case('slot', slots, lasts[1]),
        }) %}
    {% else %}
        {% set ordered = 'slot in (' ~ ([0] + model.features | selectattr('cell', 'eq', 'bin') | map(attribute='index') | list) | join(', ') ~ ')' %}
        {% do axes.update({
            'place_1': 'case when ' ~ ordered ~ ' then code else id end',
            'last_1': 'case when ' ~ ordered ~ ' then max(code) over (partition by term) else 0 end',
        }) %}
    {% endif %}
    {% set spans = 'greatest(floor(last_# / (1 + width * (last_# + 1)) + 0.500001), 1)' %}
    {% set position = 'case when last_# > 0 and place_# between 0 and last_# then ' ~ sqlbayes._cast('place_#', 'double') ~ ' * ' ~ spans ~ ' / last_# else place_# end as at_#' %}
    {% set shares = sqlbayes._each('(1 - abs(at_# - floor(at_#) - side_#))', [1, 2]) | join(' * ') %}

    {% set query %}{% call sqlbayes._query('knots') %}
sqlbayes_axes as (
    select {{ sqlbayes._row(['cell', 'term'] + sqlbayes._aliased(axes)) }} from {{ dictionary }}
),

sqlbayes_positions as (
    select cell, term, term * 4 + step as level, {{ sqlbayes._row(sqlbayes._each(position, [1, 2])) }}
    from sqlbayes_axes
    inner join ({{ sqlbayes._unpivot('(select 1 as one) as once', [], {'step': range(4) | list, 'width': sqlbayes._doubles(method.widths)}) }}) as widths
        on step = 0 or last_1 > 1 or last_2 > 1
),

select
    cell, term, level, dense_rank() over (partition by level order by floor(at_1) + side_1, floor(at_2) + side_2) + level * {{ sqlbayes._cast(1000000, 'integer') }} as knot,
    {{ shares }} as share, {{ sqlbayes._doubles([method.penalty])[0] }} as penalty
from sqlbayes_positions
cross join ({{ sqlbayes._unpivot('(select 1 as one) as once', [], {'side_1': [0, 0, 1, 1], 'side_2': [0, 1, 0, 1]}) }}) as sides
where {{ shares }} > 1e-9
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
