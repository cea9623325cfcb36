{#
    Pairs of features, which `boost` finds. Each of the two is coarsened to a few `parts`, and the pair's code is
    100 times the first one's part plus the second one's.

    A feature's parts are {cuts, labels} for bins, where a cut is the bin that starts a part, or {values, labels} for
    categories, with one more part for all other values. The last part is for a missing cell.
#}

{% macro _pair_type() %}
    {% do return(sqlbayes._cell_type(
        reads=none, is_coded=true, is_pair=true, has_integer_code=true, value=none, term=sqlbayes._code_term,
        code_literal=sqlbayes._integer_literal, shown=sqlbayes._pair_shown,
        code_table=sqlbayes._pair_table, code_names=sqlbayes._pair_names,
    )) %}
{% endmacro %}


{% macro _pair_shown(pair) -%}
    {%- for side in pair.sides -%}
        {{ sqlbayes._or_missing(side.type.shown(dict(side, missing=false))) }}{{ " || ' × ' || " if loop.first }}
    {%- endfor -%}
{%- endmacro %}


{% macro _pair_table(model, group) %}
    {% do return(sqlbayes._pair_cells(group.cte ~ '_bins', group.features)) %}
{% endmacro %}


{% macro _pair_names() %}
    {% do return(sqlbayes._plain_code_names("first_cell || ' × ' || second_cell")) %}
{% endmacro %}


{# CTEs ending in sqlbayes_paired: the rows of `relation` with each pair's code. #}
{% macro _paired_rows(pairs, relation) %}
{% set parts, codes = {}, {} %}
{% for pair in pairs %}
    {% for side in pair.sides if 'part_' ~ side.alias not in parts %}
        {% do parts.update({'part_' ~ side.alias: side.type.part(side)}) %}
    {% endfor %}
    {% do codes.update({pair.code: '100 * part_' ~ pair.sides[0].alias ~ ' + part_' ~ pair.sides[1].alias}) %}
{% endfor %}
{% for name, previous, columns in [('parts', relation, parts), ('paired', 'sqlbayes_parts', codes)] %}
sqlbayes_{{ name }} as (
    select
        {{ sqlbayes._list(['*'] + sqlbayes._aliased(columns)) }}
    from {{ previous }}
    {{ sqlbayes._fence() }}
),
{% endfor %}
{% endmacro %}


{# The CTE `name`: every code of the `pairs`, with feature, category, and the place and label of its two parts. #}
{% macro _pair_cells(name, pairs) %}
{% set listed = {'feature': [], 'first_side': [], 'second_side': []} %}
{% set parts = {'side': [], 'place': [], 'label': []} %}
{% for pair in pairs %}
    {% do listed.feature.append(pair.literal) %}
    {% do listed.first_side.append(pair.sides[0].index) %}
    {% do listed.second_side.append(pair.sides[1].index) %}
    {% for side in pair.sides if side.index not in parts.side %}
        {% do parts.side.extend([side.index] * side.parts.labels | length) %}
        {% do parts.place.extend(range(side.parts.labels | length)) %}
        {% do parts.label.extend(sqlbayes._literals(side.parts.labels)) %}
    {% endfor %}
{% endfor %}
{{ name }}_parts as (
    {{ sqlbayes._constant_rows(parts) }}
),

{{ name }} as (
    select
        feature, 100 * firsts.place + seconds.place as category,
        firsts.place as first_place, firsts.label as first_cell,
        seconds.place as second_place, seconds.label as second_cell
    from ({{ sqlbayes._constant_rows(listed) }}) as pairs
    inner join {{ name }}_parts as firsts on firsts.side = first_side
    inner join {{ name }}_parts as seconds on seconds.side = second_side
),
{% endmacro %}
