{# Dealing the rows into folds, so that none is scored by a model that saw it, or saw one that belongs with it. #}

{#
    What the folds keep together: a key's rows, or else a day's. Returns the `fold`, as SQL for a row's `draw` (NULL if
    it has no key or time) and the draw at which each fold `starts`; the `count` of groups, up to one more than
    `_few_groups`; and the `subject` of a message. They are none if the rows are dealt by their cells.
#}
{% macro _fold_groups(task, folds) %}
    {% set model, source, ungrouped = task.model, task.source, {'fold': none, 'count': none, 'subject': none} %}
    {% if not task.key and not model.get('time') %}
        {% do return(ungrouped) %}
    {% endif %}
    {% set text = sqlbayes._key_text(source, task.key) if task.key else sqlbayes._day_text(source, model.time) %}
    {% set query %}
        select {{ sqlbayes._draw('folds', ['group_text']) }} as draw
        from (
            select distinct {{ text }} as group_text
            from (select * from {{ source.sql }}) as source
            where {{ sqlbayes._known_examples(model, source) }} and {{ text }} is not null
            limit {{ sqlbayes._few_groups() + 1 }}
        ) as found
    {% endset %}
    {% set draws = sqlbayes._run(query).rows | map('first') | map('int') | sort %}
    {% if not draws or (draws | length == 1 and not task.key) %}
        {% do return(ungrouped) %}
    {% endif %}

    {# Each fold is a range of draws. With few groups, the ranges hold equally many. #}
    {% set is_few, starts = draws | length <= sqlbayes._few_groups(), [] %}
    {% set used = [folds, draws | length] | min %}
    {% for fold in range(used) %}
        {% set even_start = fold * sqlbayes._draw_range() // used %}
        {% do starts.append(draws[fold * draws | length // used] if is_few else even_start) %}
    {% endfor %}
    {% do return({
        'fold': {'draw': sqlbayes._draw('folds', [text]), 'starts': starts}, 'count': draws | length,
        'subject': "the key '" ~ task.key | join("', '") ~ "'" if task.key else "the time '" ~ model.time ~ "'",
    }) %}
{% endmacro %}


{#
    The source's cells under generated names: {selected: {name: expression}, compared: as `_repeats` takes them},
    and the `columns` and `aliases` with which the dealt rows serve as a source.
#}
{% macro _dealt_cells(model, source) %}
    {% set selected, compared, aliases, columns = {}, [], {}, {} %}
    {% for column in sqlbayes._segment_columns(source, model.group_by, model.segments) %}
        {% set name = 'segment_' ~ loop.index %}
        {% do selected.update({name: sqlbayes._text_of(column.sql, column.family, column.truth)}) %}
        {% do compared.append({'name': name, 'form': 'code'}) %}
        {% do aliases.update({model.group_by[loop.index0]: sqlbayes._fold_case(name)}) %}
    {% endfor %}
    {% for feature in model.features %}
        {% set name = 'cell_' ~ feature.index %}
        {% set form = 'number' if feature.type.reads == 'number' else 'prose' if feature.kind == 'text' else 'code' %}
        {% do selected.update({name: sqlbayes._cell(sqlbayes._feature_column(source, feature), feature)}) %}
        {% do compared.append({'name': name, 'form': form}) %}
        {% do aliases.update({feature.name: sqlbayes._fold_case(name)}) %}
    {% endfor %}
    {% for cell in compared %}
        {% do columns.update({sqlbayes._fold_case(cell.name): 'double' if cell.form == 'number' else 'text'}) %}
    {% endfor %}
    {% for feature in model.features if feature.type.is_binned %}
        {% do columns.update({aliases[feature.name]: 'integer'}) %}
    {% endfor %}
    {% for alias, name, family in [
        (model.label, 'class_text', 'text'), ('(fold)', 'fold', 'integer'), ('(weight)', 'weight', 'double'),
    ] %}
        {% do columns.update({sqlbayes._fold_case(name): family}) %}
        {% do aliases.update({alias: sqlbayes._fold_case(name)}) %}
    {% endfor %}
    {% do return({'selected': selected, 'compared': compared, 'columns': columns, 'aliases': aliases}) %}
{% endmacro %}


{#
    The `cells` of the sampled rows or, with the `groups` of `_fold_groups`, of all. Equal
    rows of one fold may be merged into one. A binned feature has its bin, so no later query searches edges. Each has:

    fold, weight     its fold, and its whole weight
    row_id           its place in a random order, the sampled rows first
    observations     how many it is, and NULL outside the sample
    importance       its weight in the sample, which averages 1 per observation whatever the scale of the weights
    spare_copies     how many of its rows only repeat another
#}
{% macro _dealt_rows_query(model, source, cells, sizes, folds, sample, groups) %}
    {% set names = (['class_text'] + cells.selected | list) | join(', ') %}
    {% set selected = dict(
        cells.selected,
        class_text=sqlbayes._label_text(model, source),
        weight=sqlbayes._weight_of(source, model.sample_weight),
        key_draw=groups.draw if groups else sqlbayes._cast('null', 'integer'),
    ) %}

    {% set binned, stored = [], dict(zip(names.split(', '), names.split(', '))) %}
    {% for feature in model.features if feature.type.is_binned %}
        {% set index = feature.index | string %}
        {% do binned.append(dict(feature, alias=index, input='cell_' ~ index, code='bin_' ~ index, missing=false)) %}
        {% do stored.update({'cell_' ~ index: 'bin_' ~ index}) %}
    {% endfor %}

    {# Half of the sample goes by weight, and half is shared equally by the classes, so that a rare one is not lost. #}
    {% set row_count = sizes.values() | map(attribute='rows') | sum %}
    {% set is_sampled = row_count > sample %}
    {% set is_thinned = is_sampled and not groups and row_count > 1000000 %}
    {% set rates, bucket_rates, total = [], [], sizes.values() | map(attribute='weight') | sum %}
    {% for size in sizes.values() %}
        {% set rate = sample * (1 / total + 1 / (size.weight * sizes | length)) / 2 %}
        {% do rates.append(sqlbayes._number(rate)) %}
        {% do bucket_rates.append(sqlbayes._number(rate / [size.rows / sqlbayes._buckets(), 1] | max)) %}
    {% endfor %}
    {% set classes = sqlbayes._literals(sizes) %}
    {% set identity = [
        sqlbayes._cast('row_hash', 'text'), 'class_text', sqlbayes._portable_text('weight'),
        sqlbayes._cast('coalesce(key_fold, -1)', 'text'),
    ] %}

    {% set query %}{% call sqlbayes._query('dealt') %}
sqlbayes_cells as {{ sqlbayes._inlined() }}(
    select
        {{ sqlbayes._list(sqlbayes._aliased(selected)) }}
    from (select * from {{ source.sql }}) as source
    where {{ sqlbayes._known_examples(model, source) }}
    {{ sqlbayes._fence() if groups }}
),

{% if is_thinned %}
{# The hash that every engine shares is slow, so a large table is first thinned by the engine's own. #}
{{ sqlbayes._drawn(
    'sqlbayes_thinned', 'sqlbayes_cells', cells.selected | list,
    'sum(weight) * ' ~ sqlbayes._case('class_text', classes, bucket_rates), by=['class_text'],
) }}
{% endif %}
sqlbayes_grouped as (
    select
        {{ names }}, weight, {{ 'chance' if is_thinned else '1e0' }} as first_chance,
    {% if groups %}
        case
        {% for start in groups.starts | reverse %}
            when key_draw >= {{ start }} then {{ loop.revindex0 }}
        {% endfor %}
        end as key_fold
    {% else %}
        key_draw as key_fold
    {% endif %}
    from sqlbayes_{{ 'thinned' if is_thinned else 'cells' }}
),

sqlbayes_gathered as (
    select
        {{ names }}, weight, key_fold, {{ sqlbayes._cast('count(*)', 'double') }} as copies,
        max(first_chance) as first_chance, count(*) * weight / max(first_chance) as mass
    from sqlbayes_grouped
    group by {{ names }}, weight, key_fold
),
{{ sqlbayes._hashed_rows('gathered', cells.compared) }}
{{ sqlbayes._repeats('sqlbayes_hashed', cells.compared, model.sample_weight) }}
sqlbayes_observed as (
    select
        hashed.*, coalesce(is_copied, false) as is_copied, coalesce(credit, 1) as credit,
        coalesce(observations * copies / row_count, 1) as observations,
    {% if is_sampled %}
        {% set rate = sqlbayes._case('hashed.class_text', classes, rates) %}
        least(sum(mass * {{ rate }}) over (partition by hashed.pattern), 1) as chance
    {% else %}
        1 as chance
    {% endif %}
    from sqlbayes_hashed as hashed
    left join sqlbayes_repeats as repeats {{ sqlbayes._on('repeats', 'hashed', ['pattern', 'class_text']) }}
),

-- Equal rows are cut into a piece for each observation or, if they are more than the folds, a piece for each fold.
sqlbayes_cut as (
    select
        *,
        case
            when key_fold is null then greatest(least(ceil(observations - 1e-9), {{ folds }}), 1) else 1
        end as pieces,
        key_fold is null and observations > {{ folds }} as is_spread
    from sqlbayes_observed
    {{ sqlbayes._fence() }}
),

{% set takes_remainder %}slot = mod({{ sqlbayes._draw('folds', identity) }}, {{ folds }}){% endset %}
{% set spread_part = sqlbayes._share_of_set(sqlbayes._number(1 / folds), takes_remainder, 'observations') %}
sqlbayes_pieces as (
    select
        cut.*, slot, {{ sqlbayes._draw('folds', identity + [sqlbayes._cast('slot', 'text')]) }} as draw,
        case when is_spread then {{ spread_part }} else 1e0 / pieces end as part
    from sqlbayes_cut as cut
    inner join ({{ sqlbayes._integers(0, folds - 1) }}) as slots on slot < pieces
),

sqlbayes_dealt as (
    select
        {{ names }}, draw, row_hash, copies * weight * part as weight,
        copies * weight * part * credit / chance / first_chance as credited,
        coalesce(key_fold, case
            when is_copied then mod(pattern, {{ folds }})
            when is_spread then slot
            else mod(draw, {{ folds }})
        end) as fold,
        case when chance * 1000003 > mod(pattern, 1000003) then observations * part end as drawn,
        greatest(copies - observations, 0) * part as spare_copies
    from sqlbayes_pieces
),

sqlbayes_kept as (
    select * from sqlbayes_dealt{{ ' where drawn > 0' if not groups }}
),
{{ sqlbayes._binned_rows(
    'sqlbayes_coded', 'sqlbayes_kept', binned, sqlbayes._stored_edges(model.table), are_few=row_count < 10000,
) if binned }}
select
    {{ sqlbayes._row(sqlbayes._aliased(stored), 4) }},
    cast(fold as integer) as fold, weight, drawn as observations, spare_copies,
    row_number() over (order by case when drawn > 0 then 0 else 1 end, draw, row_hash) as row_id,
    case
        when drawn > 0 then credited * sum(drawn) over () / sum(case when drawn > 0 then credited end) over ()
    end as importance
from sqlbayes_{{ 'coded' if binned else 'kept' }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{#
    SQL for the factor by which a dealt row's weight counts in a smaller sample, of about `wanted` observations. It is 0
    for a row that is left out. A row of many observations is always taken, and counts for a part of them.
    `prefix` qualifies the columns row_id and observations.
#}
{% macro _subsample(rows, wanted, prefix='') %}
    {% if rows.row_count <= wanted %}
        {% do return('1') %}
    {% endif %}
    {% set rate = [wanted, 1] | max / rows.observations %}
    {% set factor -%}
        case when {{ prefix }}row_id <= {{ sqlbayes._number(rate * rows.row_count) }} * {{ prefix }}observations
            then greatest({{ sqlbayes._number(rate) }}, 1 / {{ prefix }}observations) else 0 end
    {%- endset %}
    {% do return(factor) %}
{% endmacro %}


{# A scorer's `plan` for dealt rows, which need no key of its making. #}
{% macro _keyed_by_row_id(plan) %}
    {% do return(dict(plan, row_keys={'key': 'source.row_id', 'evaluation': sqlbayes._inlined()})) %}
{% endmacro %}
