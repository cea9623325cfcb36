{# Dealing the training rows into folds, so that no row is judged by a model that saw it. #}

{#
    The source's rows and weight by class, as {class: {rows, weight}}. It refuses a source whose classes are not the
    size of the model's, since weights that are fitted to other rows' statistics do not suit the model's.
#}
{% macro _class_sizes(model, source) %}
    {% set weight = sqlbayes._weight_of(source, model.sample_weight) if model.sample_weight else sqlbayes._cast(1, 'double') %}
    {% set query %}{% call sqlbayes._query('sizes') %}
sqlbayes_sides as (
    select {{ sqlbayes._label_text(model, source) }} as class_text, {{ sqlbayes._cast(1, 'double') }} as given_rows, {{ weight }} as given, 0 as trained
    from (select * from {{ source.sql }}) as source
    where {{ sqlbayes._known_examples(model, source) }}
    union all
    select {{ sqlbayes._text_of('class_label', model.label_family) }}, 0, 0, n from {{ model.table }} as stored where kind = 'class'
),
select ':' || class_text as class_text, sum(given_rows) as given_rows, sum(given) as given, sum(trained) as trained
from sqlbayes_sides
group by class_text
    {% endcall %}{% endset %}
    {% set sizes = {} %}
    {% for text, rows, given, trained in run_query(query ~ ' order by 1').rows %}
        {% set given, trained = given | float, trained | float %}
        {% if (given - trained) | abs > 1e-9 * trained %}
            {% do sqlbayes._refuse_other_rows(
                model, source, "the class '" ~ text[1:] ~ "' counts " ~ given | round(6) ~ ' there and ' ~ trained | round(6) ~ ' in the model'
            ) %}
        {% endif %}
        {% do sizes.update({text[1:]: {'rows': rows | int, 'weight': given}}) %}
    {% endfor %}
    {% do return(sizes) %}
{% endmacro %}


{% macro _refuse_other_rows(model, source, difference) %}
    {% do sqlbayes._error(
        source.name ~ ' does not hold the rows that trained ' ~ model.name ~ ': ' ~ difference ~ '. '
        ~ 'Pass the training rows, or fit the model on these.'
    ) %}
{% endmacro %}


{% macro _known_examples(model, source) %}
    {% set conditions = sqlbayes._labelled(source, model.label, model.sample_weight)[1:] %}
    {% do return(([sqlbayes._has_known_label(model, source)] + conditions) | join('\n        and ')) %}
{% endmacro %}


{#
    {query, columns, aliases, is_whole}: the cells of the sampled rows, or with a `key` of all, under generated names, with their `fold`,
    their `weight`, a row_id in random order and, for those in the sample, their `observations` and `importance`, which averages 1 per observation whatever the scale of the weights.
    docs/mathematics.md gives the rules and their reasons.
#}
{% macro _dealt_rows(model, source, sizes, folds, sample, key) %}
    {% set cells, families, aliases, hashed = {}, {}, {}, [] %}
    {% for column in sqlbayes._segment_columns(source, model.group_by, model.segments) %}
        {% set name = 'segment_' ~ loop.index %}
        {% do cells.update({name: sqlbayes._text_of(column.sql, column.family, column.truth)}) %}
        {% do aliases.update({model.group_by[loop.index0]: sqlbayes._fold_case(name)}) %}
        {% do hashed.append(name) %}
    {% endfor %}
    {% for feature in model.features %}
        {% set name = 'cell_' ~ feature.index %}
        {% do cells.update({name: sqlbayes._cell(sqlbayes._feature_column(source, feature), feature)}) %}
        {% do aliases.update({feature.name: sqlbayes._fold_case(name)}) %}
        {% do families.update({sqlbayes._fold_case(name): 'double'} if feature.reads == 'number' else {}) %}
        {% do hashed.append(sqlbayes._portable_text(name) if feature.reads == 'number' else name) %}
    {% endfor %}
    {% do aliases.update({model.label: sqlbayes._fold_case('class_text')}) %}
    {% set columns = {} %}
    {% for name in aliases.values() %}
        {% do columns.update({name: families.get(name, 'text')}) %}
    {% endfor %}
    {% for name, family in [('fold', 'integer'), ('weight', 'double')] %}
        {% do columns.update({sqlbayes._fold_case(name): family}) %}
        {% do aliases.update({'(' ~ name ~ ')': sqlbayes._fold_case(name)}) %}
    {% endfor %}
    {% set names = (['class_text'] + cells | list) | join(', ') %}
    {% set selected = dict(
        cells,
        class_text=sqlbayes._label_text(model, source),
        weight=sqlbayes._weight_of(source, model.sample_weight) if model.sample_weight else sqlbayes._cast(1, 'double'),
        key_fold=sqlbayes._fold_of(key, folds, 0) if key else 0,
    ) %}

    {% set is_sampled = sizes.values() | map(attribute='rows') | sum > sample %}
    {% set is_thinned = is_sampled and not key and sizes.values() | map(attribute='rows') | sum > 1000000 %}
    {% set rates, bucket_rates, total = [], [], sizes.values() | map(attribute='weight') | sum %}
    {% for size in sizes.values() %}
        {% set rate = sample * (1 / total + 1 / (size.weight * sizes | length)) / 2 %}
        {% do rates.append(sqlbayes._number(rate)) %}
        {% do bucket_rates.append(sqlbayes._number(rate / [size.rows / sqlbayes._buckets(), 1] | max)) %}
    {% endfor %}
    {% set rounds = 'floor(observations / ' ~ folds ~ ')' %}
    {% set share = '(' ~ rounds ~ ' + least(greatest(observations - ' ~ folds ~ ' * ' ~ rounds ~ ' - slot, 0), 1)) / observations' %}

    {% set query %}{% call sqlbayes._query('dealt') %}
sqlbayes_cells as {{ sqlbayes._inlined() }}(
    select
        {{ sqlbayes._list(sqlbayes._aliased(selected)) }}
    from (select * from {{ source.sql }}) as source
    where {{ sqlbayes._known_examples(model, source) }}
),

{% if is_thinned %}
{# The hash that every engine shares is slow, so a large table is first thinned by the engine's own. #}
{{ sqlbayes._drawn(
    'sqlbayes_thinned', 'sqlbayes_cells', cells | list, 'sum(weight) * ' ~ sqlbayes._case('class_text', sqlbayes._literals(sizes), bucket_rates), by=['class_text'],
) }}
{% endif %}
sqlbayes_gathered as (
    select {{ names }}, weight, key_fold, count(*) as copies, {{ 'max(chance)' if is_thinned else 1 }} as first_chance
    from sqlbayes_{{ 'thinned' if is_thinned else 'cells' }}
    group by {{ names }}, weight, key_fold
),

{# The CASE hides the key from DuckDB's search for repeated expressions, which takes the square of the features. #}
{{ sqlbayes._step('hashed', 'gathered', [sqlbayes._hash_integer('case when copies > 0 then ' ~ sqlbayes._joined_key(hashed) ~ ' end') ~ ' as pattern']) }}

-- Half of the sample goes by weight, and half is shared equally by the classes, so that a rare one is not lost.
{{ sqlbayes._step('compared', 'hashed', [
    'sum(copies) over (partition by pattern, class_text) as twins',
    'sum(copies) over (partition by pattern) as siblings',
    ('least(sum(copies * weight / first_chance * ' ~ sqlbayes._case('class_text', sqlbayes._literals(sizes), rates) ~ ') over (partition by pattern), 1)'
        if is_sampled else '1') ~ ' as chance',
]) }}

-- In a table of counts a weight is a number of observations. There, cells recur with other labels but never with the same.
{{ sqlbayes._step('sized', 'compared', [
    'case when max(twins) over () = 1 and avg(case when siblings > 1 then 1e0 else 0 end) over () >= 0.25'
    ~ ' then weight else copies end as amount' if model.sample_weight else 'copies as amount',
]) }}
{{ sqlbayes._step('smallest', 'sized', ['min(amount) over (partition by class_text) as least_amount']) }}

-- Where many rows of a class come in the same smallest amount, that amount is one observation, repeated.
{{ sqlbayes._step('observed', 'smallest', [
    sqlbayes._cast(
        '1' if key else 'least(amount / case when count(case when amount = least_amount then 1 end) over (partition by class_text) >= 30'
        ~ ' then least_amount * 1e0 else least(least_amount, 1e0) end, 1e12)', 'double',
    ) ~ ' as observations',
    ('key_fold' if key else sqlbayes._hash_integer(
        sqlbayes._cast('pattern', 'text') ~ " || ':' || class_text || ':' || " ~ sqlbayes._portable_text('weight')
    )) ~ ' as first_fold',
]) }}

sqlbayes_dealt as (
    select
        {{ names }}, pattern, chance * first_chance as chance,
        cast(mod(first_fold + slot, {{ folds }}) as integer) as fold,
        copies * weight * {{ share }} as weight,
        case when observed.chance * 1000003 > mod(pattern, 1000003) then {{ 'copies' if key else 'observations' }} * {{ share }} end as drawn
    from sqlbayes_observed as observed
    inner join ({{ sqlbayes._integers(0, folds - 1) }}) as slots on slot < observations - 1e-9 or slot = 0
),

select
    {{ names }}, fold, weight, drawn as observations,
    row_number() over (order by case when drawn > 0 then 0 else 1 end, pattern, {{ sqlbayes._byte_order('class_text') }}, fold, weight) as row_id,
    case when drawn > 0 then weight / chance * sum(drawn) over () / sum(case when drawn > 0 then weight / chance end) over () end as importance
from sqlbayes_dealt
{{ 'where drawn > 0' if not key }}
    {% endcall %}{% endset %}
    {% do return({'query': query, 'columns': columns, 'aliases': aliases, 'is_whole': key or not is_sampled}) %}
{% endmacro %}


{# A finite double as text that every engine spells alike, to be hashed. Engines print fractions differently. #}
{% macro _portable_text(x) %}
    {% set whole = 'case when abs(#) >= 9e15 or # <> floor(least(greatest(#, -9e15), 9e15))'
        ~ ' then sign(#) * floor((ln(abs(#)) + 800) * 1e8) else # end' %}
    {% do return(sqlbayes._cast(sqlbayes._cast(whole.replace('#', x), 'integer'), 'text')) %}
{% endmacro %}
