{#
    The SQL of a split. CTEs ending in sqlbayes_sides, a row for each of the source's:

    sqlbayes_column_<n>   its columns, under names that cannot clash with ours
    side, class_text      where it goes, and its label
    unit                  equal for rows that are not independent of each other. Without a time it gives their draw.
    units                 how many independent observations the unit is: 1, but in a table of counts
    is_counted            true in a table of counts
    moment                its time
    sqlbayes_weight       with `shares_counts`, the part of its weight that goes to this side
#}
{% macro _sides(plan) %}
    {% if plan.time %}
{{ sqlbayes._sides_by_time(plan) }}
    {% else %}
{{ sqlbayes._draws_by_key(plan) if plan.key else sqlbayes._draws_by_row(plan) }}
{{ sqlbayes._sides_by_shared_count(plan) if plan.shares_counts else sqlbayes._sides_by_draw(plan) }}
    {% endif %}
{% endmacro %}


{# sqlbayes_source: the source's columns, class_text and the `added` columns ({name: expression}). #}
{% macro _split_source(plan, added) %}
{% set selected = {} %}
{% for name in plan.source.columns %}
    {% do selected.update({'sqlbayes_column_' ~ loop.index: 'source.' ~ sqlbayes._quote(name)}) %}
{% endfor %}
sqlbayes_source as {{ sqlbayes._inlined() }}(
    select
        {{ sqlbayes._list(sqlbayes._aliased(selected) + sqlbayes._aliased(added)) }},
        {{ sqlbayes._text_of(plan.label.sql, plan.label.family) }} as class_text
    from (select * from {{ plan.source.sql }}) as source
),
{% endmacro %}


{# One text of the source's columns but for those `skipped`. Types that no kind reads may have no text, so they go. #}
{% macro _row_text(source, skipped=[]) %}
    {% set texts = [] %}
    {% for name, family in source.columns.items() %}
        {% if name not in skipped and (family != 'other' or sqlbayes._other_sort(source.types[name])) %}
            {% do texts.append(sqlbayes._portable_cell(sqlbayes._column(source, name, 'a column'))) %}
        {% endif %}
    {% endfor %}
    {% do return(sqlbayes._joined_key(texts or ["''"])) %}
{% endmacro %}


{% macro _sides_by_time(plan) %}
{% set time = plan.time %}
{% set as_number = sqlbayes._epoch_seconds if sqlbayes._is_moment(time) else none %}
{% set moment = sqlbayes._number_of(time.sql, time.family) if sqlbayes._may_be_fractional(time.family) else time.sql %}
{% set key = sqlbayes._key_text(plan.source, plan.key) if plan.key else sqlbayes._cast('null', 'text') %}
{{ sqlbayes._split_source(plan, {'moment': moment, 'unit': key}) }}
sqlbayes_times as (
    select
        moment, sum(count(*)) over () as all_rows,
        sum(count(*)) over (order by moment rows between unbounded preceding and 1 preceding) as earlier_rows
    from sqlbayes_source
    where moment is not null and class_text is not null
    group by moment
),

-- Equal times stay together, so the holdout starts at the time that comes nearest to its share.
sqlbayes_start as (
    select moment as first_moment
    from sqlbayes_times
    where earlier_rows > 0
    order by floor(1e3 * abs(all_rows - earlier_rows - {{ sqlbayes._number(plan.share) }} * all_rows) + 0.5), moment
    limit 1
),

sqlbayes_sides as (
    select
        source.*, 1 as units, false as is_counted,
        case
            when class_text is null then 'unlabelled'
            when moment >= first_moment then 'holdout'
            {% if plan.horizon %}
            -- The label of such a row was not yet known when the holdout began.
            when {{ as_number('moment') if as_number else 'moment' }} + {{ sqlbayes._number(plan.horizon) }}
                > {{ as_number('first_moment') if as_number else 'first_moment' }} then 'gap'
            {% endif %}
            else 'train'
        end as side
    from sqlbayes_source as source
    cross join (select min(first_moment) as first_moment from sqlbayes_start) as holdout
),
{% endmacro %}


{% macro _draws_by_key(plan) %}
{% set key = sqlbayes._key_text(plan.source, plan.key) %}
{% set group = 'coalesce(' ~ key ~ ', ' ~ sqlbayes._row_text(plan.source) ~ ')' %}
-- A row without a key is drawn by its cells.
{{ sqlbayes._split_source(plan, {'unit': sqlbayes._hash_for('split', [group])}) }}
sqlbayes_drawn as (
    select source.*, 1 as units, false as is_counted from sqlbayes_source as source
),
{% endmacro %}


{% macro _draws_by_row(plan) %}
{% set source, cells = plan.source, [] %}
{% set given_weight = sqlbayes._weight_of(source, plan.sample_weight) %}
{% set weight %}case when {{ sqlbayes._is_present(plan.label) }} then {{ given_weight }} end{% endset %}
{% set added = {
    'copies': sqlbayes._cast(1, 'double'),
    'weight': weight,
    'mass': weight,
    'key_fold': sqlbayes._cast('null', 'integer'),
    'other_cells': sqlbayes._row_text(source, plan.compared | list + [plan.label.name]),
} %}
{% for name, form in plan.compared.items() %}
    {% set column = sqlbayes._column(source, name, 'a feature') %}
    {% set cell = sqlbayes._number_of(column.sql, column.family) if form == 'number'
        else sqlbayes._portable_cell(column) %}
    {% do added.update({'cell_' ~ loop.index: cell}) %}
    {% do cells.append({'name': 'cell_' ~ loop.index, 'form': form}) %}
{% endfor %}
{% set cells = cells or [{'name': "''", 'form': 'code'}] %}
{% set observation = sqlbayes._cast('floor(place / rows_per_observation + 1e-9)', 'integer') %}
{% set shared_hash = sqlbayes._hash_for('split', [sqlbayes._cast('pattern', 'text')]) %}
{% set own_hash = sqlbayes._hash_for(
    'split', [sqlbayes._cast('row_hash', 'text'), 'class_text', sqlbayes._cast(observation, 'text')],
) %}
{{ sqlbayes._split_source(plan, added) }}
{{ sqlbayes._hashed_rows('source', cells) }}
sqlbayes_labelled as {{ sqlbayes._inlined() }}(
    select * from sqlbayes_hashed where weight > 0
),
{{ sqlbayes._repeats('sqlbayes_labelled', cells, plan.sample_weight) }}
sqlbayes_placed as (
    select
        hashed.*, coalesce(is_copied, true) as is_one_observation, unit_weight is not null as is_counted,
        case when unit_weight is null then 1 else observations end as units,
        greatest(row_count / observations, 1) as rows_per_observation,
        row_number() over (
            partition by row_hash, hashed.class_text order by {{ sqlbayes._byte_order('other_cells') }}
        ) - 1 as place
    from sqlbayes_hashed as hashed
    left join sqlbayes_repeats as repeats {{ sqlbayes._on('repeats', 'hashed', ['pattern', 'class_text']) }}
),

-- Copies share a draw. Rows that are equal by chance each get their own.
sqlbayes_drawn as (
    select
        placed.*,
        case when is_one_observation then {{ shared_hash }}
            else {{ own_hash }}
        end as unit
    from sqlbayes_placed as placed
),
{% endmacro %}


{% macro _sides_by_draw(plan) %}
{% set draw = sqlbayes._draw_of('unit') %}
sqlbayes_sides as (
    select
        drawn.*,
        case
            when class_text is null then 'unlabelled'
            {% if plan.trained %}
            -- Otherwise a class would have nothing to train on.
            when {{ draw }} in ({{ plan.trained | join(', ') }}) then 'train'
            {% endif %}
            {% if plan.held %}
            -- Otherwise a class would not be measured.
            when {{ draw }} in ({{ plan.held | join(', ') }}) then 'holdout'
            {% endif %}
            when {{ draw }} < {{ plan.limit }} then 'holdout'
            else 'train'
        end as side
    from sqlbayes_drawn as drawn
),
{% endmacro %}


{% macro _sides_by_shared_count(plan) %}
{% set is_chosen = sqlbayes._draw_of('unit') ~ ' < ' ~ plan.limit %}
{% set held = 'units * ' ~ sqlbayes._share_of_set(sqlbayes._number(plan.share), is_chosen, 'units') %}
{% set columns = sqlbayes._each('sqlbayes_column_#', range(1, plan.source.columns | length + 1)) %}
-- Each count is shared by the sides. The last digits of its draw round the part that is held out.
sqlbayes_shared as (
    select drawn.*, least(floor({{ held }} + (mod(unit, 1000) + 0.5) / 1e3), units) as held_units
    from sqlbayes_drawn as drawn
),

sqlbayes_parts as (
    select shared.*, slot, case when slot = 1 then held_units else units - held_units end as part
    from sqlbayes_shared as shared
    cross join ({{ sqlbayes._integers(0, 1) }}) as slots
),

sqlbayes_sides as (
    select
        {{ sqlbayes._row(columns + ['class_text', 'unit', 'is_counted', 'part as units']) }},
        weight * part / parts.units as sqlbayes_weight,
        case when class_text is null then 'unlabelled' when slot = 1 then 'holdout' else 'train' end as side
    from sqlbayes_parts as parts
    where case when class_text is null then slot = 0 else part > 0 end
),
{% endmacro %}
