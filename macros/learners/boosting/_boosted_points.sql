{#
    The scratch tables are gone when dbt runs the model's SELECT, so that holds the points itself, packed in text: for
    each cell its id in 8 digits, then 9 digits for each class, which count steps of 1e-7 up from -50.
#}

{# What the snapshot stores of the best round of a `_boosting_path`: see `_snapshot`. #}
{% macro _boosted_points(job, path) %}
    {% set strengths, pairs, parts, slots = sqlbayes._strengths(job, path.run, best=true), [], {}, [] %}
    {% for pair in path.model.pairs or [] if strengths.get(pair.index) %}
        {% do pairs.append({'name': pair.name, 'first': pair.sides[0].name, 'second': pair.sides[1].name}) %}
        {% do slots.append(pair.index) %}
        {% for side in pair.sides %}
            {% do parts.update({side.name: side.parts}) %}
        {% endfor %}
    {% endfor %}
    {% set stored, groups = sqlbayes._with_pairs(job.model, pairs, parts), [] %}
    {% for group in stored.groups %}
        {% do groups.append(dict(group, points=sqlbayes._learned_points)) %}
    {% endfor %}
    {% set features = job.model.features + (path.model.pairs or []) | selectattr('index', 'in', slots) | list %}
    {% set importances = [] %}
    {% for feature in features %}
        {% do importances.append(strengths.get(feature.index, 0)) %}
    {% endfor %}
    {% set scored, literals = job.all.classes | length, features | map(attribute='literal') | list %}
    {% set number = sqlbayes._cast('substr(entry, 9 * ' ~ ('1' if scored == 2 else 'class_index') ~ ', 9)', 'double') ~ ' / 1e7 - 50' %}

    {% set ctes %}
{{ sqlbayes._dictionary(path.model) }}
sqlbayes_packed as (
    {{ sqlbayes._explode('sqlbayes_chunks', [], sqlbayes._split('chunk'), 'entry') }}
),

-- A cell that earned no points has one row, which makes it known.
sqlbayes_learned as (
    select
        {{ sqlbayes._row(sqlbayes._each('cells.#', job.model.scope) + ['category', 'code', 'center', 'spread', 'class_index']) }},
        {{ sqlbayes._case('slot', features | map(attribute='index') | list, literals) }} as feature,
        coalesce({{ '(class_index - 15e-1) * (' ~ number ~ ')' if scored == 2 else number }}, 0) as points
    from sqlbayes_dictionary as cells
    left join sqlbayes_packed as packed on {{ sqlbayes._cast('substr(entry, 1, 8)', 'integer') }} = cells.id
    inner join (
        select {{ (job.model.scope + ['class_index']) | join(', ') }}, min(class_index) over ({{ sqlbayes._partition_by(job.model.scope) }}) as first_class
        from sqlbayes_classes
    ) as classes {{ sqlbayes._on('classes', 'cells', job.model.scope) }}
    where entry is not null or spread is not null or class_index = first_class
),

sqlbayes_importances as (
    {{ sqlbayes._unpivot('(select 1 as one) as once', [], {'feature': literals, 'value': sqlbayes._doubles(importances)}) }}
),
    {% endset %}
    {% do return({
        'ctes': sqlbayes._packed_points(job, path.run) ~ ctes, 'model': dict(stored, groups=groups),
        'settings': {'boosted': {'missing': job.missing, 'pairs': pairs, 'parts': parts}},
        'parts': [{'kind': 'importance', 'from': 'sqlbayes_importances', 'columns': ['feature', 'value']}],
    }) %}
{% endmacro %}


{# The CTE sqlbayes_chunks, whose texts hold the last path's cells with spaces between them. #}
{% macro _packed_points(job, run) %}
{% set points = sqlbayes._points_in(run, best=true) %}
{% set digits = 'substr(' ~ sqlbayes._cast(sqlbayes._cast('$', 'integer'), 'text') ~ ', 2)' %}
{% set id = "' ' || " ~ digits.replace('$', '1e8 + floor(cell / ' ~ job.paths ~ 'e0)') %}
{% set packed = sqlbayes._each_class(job.free, digits.replace('$', 'floor(15e8 + 1e7 * least(greatest(' ~ points ~ ', -49), 49) + 0.5)')) %}
{% set query %}
    {% if job.by_class %}
    select case when class_index = 1 then {{ id }} else '' end || ':' || coalesce({{ packed[0] }}, '500000000') as piece
    from (select distinct cell from {{ run.tables.points }}) as cells
    cross join (select slot as class_index from ({{ sqlbayes._integers(1, job.all.classes | length) }}) as slots) as classes
    left join {{ run.tables.points }} as points using (cell, class_index)
    {% else %}
    select {{ id }} || ':' || {{ sqlbayes._chain(packed, '||') }} as piece from {{ run.tables.points }}
    {% endif %}
    where mod(cell, {{ job.paths }}) = {{ job.paths - 1 }}
    order by {{ (['cell'] + job.by_class) | join(', ') }}
{% endset %}
{% set chunks = [] %}
{% for entries in (run_query(query).rows | map('first') | join).replace(':', '').split() | batch(6000 // job.free.classes | length) %}
    {% do chunks.append("'" ~ entries | join(' ') ~ "'") %}
{% endfor %}
sqlbayes_chunks as (
    {{ sqlbayes._unpivot('(select 1 as one) as once', [], {'chunk': chunks or ["'0'"]}) }}
),
{% endmacro %}


{#
    <group>_points from sqlbayes_learned. A number z in standard units earns a + b z + c (z^2 - 1). Taking the same
    multiple of z^2 from every class changes no probability, and leaves each a parabola that opens downwards.
#}
{% macro _learned_points(model, group) %}
{% set keys = (model.scope + ['feature', 'class_index']) | join(', ') %}
{% set own = 'sqlbayes_learned where feature in (' ~ group.features | map(attribute='literal') | join(', ') ~ ')' %}
{{ group.cte }}_points as (
{% if group.is_coded %}
    select {{ keys }}, category, points
    from (
        select {{ keys }}, {{ 'category' if group.cell in ['category', 'tokens'] else 'code' }} as category, points from {{ own }}
        union all
        select {{ keys }}, null, 0
        from ({{ sqlbayes._unpivot('sqlbayes_classes', model.scope + ['class_index'], {'feature': group.features | map(attribute='literal') | list}) }}) as blanks
    ) as codes
{% else %}
    select
        {{ keys }},
    {% if group.cell == 'amount' %}
        a - b * mean / spread as points, b / spread as slope
    {% else %}
        a - c + b * b / (4 * bend) as points, mean + spread * b / (2 * bend) as center, sqrt(bend) / spread as scale
    {% endif %}
    from (
        select terms.*, max(c) {{ sqlbayes._per(model) }} - c + 5e-1 as bend
        from (
            select
                {{ keys }}, max(center) as mean, max(spread) as spread,
                {% for name in ['a', 'b', 'c'] %}
                sum(case when code = {{ loop.index0 }} then points else 0 end) as {{ name }}{{ ',' if not loop.last }}
                {% endfor %}
            from {{ own }}
            group by {{ keys }}
        ) as terms
    ) as bent
{% endif %}
),
{% endmacro %}
