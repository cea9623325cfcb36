{#
    The scratch tables are gone when dbt runs the model's SELECT, so that holds the points itself, packed in text: for
    each cell its id in 8 digits, then 9 digits for each class, which count steps of 1e-7 up from -50.
#}

{# What `_snapshot` stores of the best round of a `run`. #}
{% macro _boosted_points(job, run) %}
    {% set by_index = sqlbayes._term_importances(job, run, sqlbayes._best_points(run)) %}
    {% set kept = sqlbayes._kept_features(job) %}
    {% set features, pairs, parts = kept | list, [], {} %}
    {% for pair in run.model.pairs or [] if by_index.get(pair.index) %}
        {% do features.append(pair) %}
        {% do pairs.append({'name': pair.name, 'first': pair.sides[0].name, 'second': pair.sides[1].name}) %}
        {% for side in pair.sides %}
            {% do parts.update({side.name: side.parts}) %}
        {% endfor %}
    {% endfor %}
    {% set kept_groups = sqlbayes._groups(kept, job.model.settings, plain_lists=true) %}
    {% set singles = dict(job.model, features=kept, groups=kept_groups) %}
    {% set stored, groups, importances = sqlbayes._with_pairs(singles, pairs, parts), [], [] %}
    {% for group in stored.groups %}
        {% do groups.append(dict(group, points=sqlbayes._learned_points)) %}
    {% endfor %}
    {% for feature in features %}
        {% do importances.append(by_index.get(feature.index, 0)) %}
    {% endfor %}
    {% set names = features | map(attribute='literal') | list %}

    {% set ctes %}
{{ sqlbayes._packed_points(job, run) }}
{{ sqlbayes._dictionary(run.model) }}
{{ sqlbayes._unpacked_points(job, features) }}
sqlbayes_importances as (
    {{ sqlbayes._constant_rows({'feature': names, 'value': sqlbayes._doubles(importances)}) }}
),
    {% endset %}
    {% do return({
        'ctes': ctes, 'model': dict(stored, groups=groups),
        'settings': sqlbayes._boosted_settings(job, kept | map(attribute='name') | list, pairs, parts),
        'parts': [{'kind': 'importance', 'from': 'sqlbayes_importances', 'columns': ['feature', 'value']}],
    }) %}
{% endmacro %}


{# The settings that change. They name no feature but those that are `kept`. #}
{% macro _boosted_settings(job, kept, pairs, parts) %}
    {% set before, missing = job.model.settings, job.size.missing | select('in', kept) | list %}
    {% set settings = {'boosted': {'missing': missing, 'pairs': pairs, 'parts': parts}} %}
    {% do settings.update({'constraints': sqlbayes._constraints_on(job.constraints, kept)}) if job.constraints %}
    {% if job.chosen %}
        {% set edges = {} %}
        {% for name in before.bin_edges if name in kept %}
            {% do edges.update({name: before.bin_edges[name]}) %}
        {% endfor %}
        {% set features = before.features | selectattr('name', 'in', kept) | list %}
        {% do settings.update({'features': features, 'bin_edges': edges}) %}
    {% endif %}
    {% do return(settings) %}
{% endmacro %}


{# The CTE sqlbayes_chunks, whose texts hold the last path's cells with spaces between them. #}
{% macro _packed_points(job, run) %}
{% set id = sqlbayes._digits_after_the_first('1e8 + floor(cell / ' ~ job.paths ~ 'e0)') %}
{% set steps %}floor(15e8 + 1e7 * least(greatest({{ sqlbayes._best_points(run) }}, -49), 49) + 0.5){% endset %}
{% set digits = sqlbayes._each_class(job.fitted_classes, sqlbayes._digits_after_the_first(steps)) %}
{% set query %}
    {% if job.by_class %}
    select
        case when class_index = 1 then ' ' || {{ id }} else '' end
            || ':' || coalesce({{ digits[0] }}, '500000000') as piece
    from (select distinct cell from {{ run.points }}) as cells
    cross join (
        select slot as class_index from ({{ sqlbayes._integers(1, job.all_classes.classes | length) }}) as slots
    ) as classes
    left join {{ run.points }} as points using (cell, class_index)
    {% else %}
    select ' ' || {{ id }} || ':' || {{ sqlbayes._chain(digits, '||') }} as piece from {{ run.points }}
    {% endif %}
    where mod(cell, {{ job.paths }}) = {{ job.paths - 1 }}
    order by {{ sqlbayes._and_class(job, 'cell') }}
{% endset %}
{# The colon keeps dbt from reading a piece as a number. #}
{% set entries, chunks = (run_query(query).rows | map('first') | join).replace(':', '').split(), [] %}
{% for chunk in entries | batch(6000 // job.fitted_classes.classes | length) %}
    {% do chunks.append("'" ~ chunk | join(' ') ~ "'") %}
{% endfor %}
sqlbayes_chunks as (
    {{ sqlbayes._constant_rows({'chunk': chunks or ["'0'"]}) }}
),
{% endmacro %}


{# Pads with zeros on every engine, given a number to which a power of ten was added. #}
{% macro _digits_after_the_first(number) -%}
    substr({{ sqlbayes._cast(sqlbayes._cast(number, 'integer'), 'text') }}, 2)
{%- endmacro %}


{# From sqlbayes_chunks and sqlbayes_dictionary to sqlbayes_learned: the points of each cell and class. #}
{% macro _unpacked_points(job, features) %}
{% set scope, is_binary = job.model.scope, job.all_classes.classes | length == 2 %}
{% set indexes, names = features | map(attribute='index') | list, features | map(attribute='literal') | list %}
{% set digits %}substr(entry, 9 * {{ 1 if is_binary else 'class_index' }}, 9){% endset %}
{% set points %}{{ sqlbayes._cast(digits, 'double') }} / 1e7 - 50{% endset %}
sqlbayes_packed as (
    {{ sqlbayes._explode('sqlbayes_chunks', [], sqlbayes._split('chunk'), 'entry') }}
),

-- A cell that earned no points has one row, which makes it known.
sqlbayes_learned as (
    select
        {{ 'cells.segment,' if scope }} category, code, center, spread, class_index,
        {{ sqlbayes._case('feature_index', indexes, names) }} as feature,
    {% if is_binary %}
        -- Two classes each take half of their difference.
        coalesce((class_index - 15e-1) * ({{ points }}), 0) as points
    {% else %}
        coalesce({{ points }}, 0) as points
    {% endif %}
    from sqlbayes_dictionary as cells
    left join sqlbayes_packed as packed on {{ sqlbayes._cast('substr(entry, 1, 8)', 'integer') }} = cells.id
    inner join (
        select
            {{ (scope + ['class_index']) | join(', ') }},
            min(class_index) over ({{ sqlbayes._partition_by(scope) }}) as first_class
        from sqlbayes_classes
    ) as classes {{ sqlbayes._on('classes', 'cells', scope) }}
    where entry is not null or spread is not null or class_index = first_class
),
{% endmacro %}


{#
    <group>_points from sqlbayes_learned. A number z in standard units earns a + b z + c (z^2 - 1). Taking the same
    multiple of z^2 from every class changes no probability, and leaves each a parabola that opens downwards.
#}
{% macro _learned_points(model, group) %}
{% set keys = (model.scope + ['feature', 'class_index']) | join(', ') %}
{% set names = group.features | map(attribute='literal') | list %}
{{ group.cte }}_points as (
{% if group.type.is_coded %}
    select {{ keys }}, category, points
    from (
        select {{ keys }}, {{ sqlbayes._code_column(group) }} as category, points
        from sqlbayes_learned
        where feature in ({{ names | join(', ') }})
        union all
        select {{ keys }}, null, 0
        from ({{ sqlbayes._unpivot('sqlbayes_classes', model.scope + ['class_index'], {'feature': names}) }}) as blanks
    ) as codes
{% else %}
    select
        {{ keys }},
    {% if 'slope' in group.type.coefficients %}
        a - b * mean / spread as points, b / spread as slope
    {% else %}
        a - c + b * b / (4 * bend) as points, mean + spread * b / (2 * bend) as center, sqrt(bend) / spread as scale
    {% endif %}
    from (
        select terms.*, max(c) {{ sqlbayes._per(model) }} - c + 5e-1 as bend
        from (
            select
                {{ keys }}, max(center) as mean, max(spread) as spread,
                sum(case when code = 0 then points else 0 end) as a,
                sum(case when code = 1 then points else 0 end) as b,
                sum(case when code = 2 then points else 0 end) as c
            from sqlbayes_learned
            where feature in ({{ names | join(', ') }})
            group by {{ keys }}
        ) as terms
    ) as bent
{% endif %}
),
{% endmacro %}
