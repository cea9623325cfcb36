{# The scorecard of a two-class model as one number for each cell, which `points_table` lists and `override` edits. #}

{# `owner` begins the messages, as in "points_table needs". #}
{% macro _require_log_odds(owner, model) %}
    {% do sqlbayes._require_two_classes(owner, model, 'The macro scorecard lists the points of each class') %}
    {% if not model.alpha %}
        {% do sqlbayes._error(
            owner ~ ' finite points, and alpha=0 gives infinite ones. Fit ' ~ model.name ~ ' with a positive alpha.'
        ) %}
    {% endif %}
{% endmacro %}


{#
    CTEs ending in sqlbayes_cells, after `_scorecard`: a row for each coded cell in the model's scope.

    feature, code          its code as text, or NULL for the categories that training never saw
    place                  a bin's number, or NULL
    is_missing             true for a feature's missing cells, whether or not they have a code
    bin_lower, bin_upper   a bin's edges
    row_count, seconds     the training rows that have it, and those of the second class. NULL for a pair.
    odds                   the log odds that it gives the second class
    average                the mean of its feature's odds over the training rows, or 0 for tokens and pairs. An
                           override keeps the one from before it, so that the other cells show the points that they did.
#}
{% macro _cell_odds(model) %}
{% set keys, single = model.scope + ['feature'], [] %}
{% set groups = model.groups | selectattr('type.is_coded') | list %}
{% for feature in model.features if feature.type.missing_code is not none %}
    {% do single.append(feature) %}
{% endfor %}
{% set is_single = sqlbayes._is_one_of(single) %}
{% set per_feature = 'over (' ~ sqlbayes._partition_by(keys) ~ ')' %}
{% set per_own_feature = 'over (' ~ sqlbayes._partition_by(sqlbayes._each('cells.#', keys)) ~ ')' %}
{% set missing_code -%}
    case when {{ sqlbayes._is_one_of(single | selectattr('type.is_binned') | list) }} then '-1'
        else {{ sqlbayes._literal(sqlbayes._missing_code()) }} end
{%- endset %}
{% for group in groups if group.type.code_table %}
{{ group.type.code_table(model, group) }}
{% endfor %}
sqlbayes_totals as (
    select
        {{ sqlbayes._row(model.scope + ['sum(row_count) as all_rows']) }},
        coalesce({{ sqlbayes._pivot('row_count', 2) }}, 0) as all_seconds,
        {{ sqlbayes._pivot('log_prior', 2) }} - {{ sqlbayes._pivot('log_prior', 1) }} as prior_odds
    from sqlbayes_classes
    {{ sqlbayes._group_by(model.scope) }}
),

sqlbayes_cell_facts as (
{% for group in groups %}
    {{ sqlbayes._facts_of_group(model, group) }}
    union all
{% endfor %}
    select {{ sqlbayes._cell_fact(model, missing_code) }}
    from ({{ sqlbayes._unpivot(
        'sqlbayes_totals', model.scope, {'feature': single | map(attribute='literal') | list or ["''"]},
    ) }}) as features
    where {{ is_single }}
),

sqlbayes_cell_sums as (
    select
        {{ keys | join(', ') }}, code, max(place) as place, max(bin_lower) as bin_lower, max(bin_upper) as bin_upper,
        {{ is_single }} and coalesce(code = {{ missing_code }}, false) as is_missing,
        sum(n) as n, sum(seconds) as seconds, sum(odds) as odds
    from sqlbayes_cell_facts
    group by {{ keys | join(', ') }}, code
),

-- Rows that have no other cell of a feature are missing it, unless they are only what rounding leaves of the weights.
-- A code without points earns what a new one does.
sqlbayes_counted_cells as (
    select
        {{ sqlbayes._row(sqlbayes._each('cells.#', keys)) }}, code, place, is_missing, bin_lower, bin_upper,
        {% for name, own, total in [('row_count', 'n', 'all_rows'), ('seconds', 'seconds', 'all_seconds')] %}
        {% set others = 'sum(case when is_missing then 0 else coalesce(' ~ own ~ ', 0) end) ' ~ per_own_feature %}
        case
            when is_missing and {{ others }} >= {{ total }} * (1 - 1e-11) then 0
            when is_missing then {{ total }} - {{ others }}
            when {{ is_single }} then coalesce({{ own }}, 0)
            else {{ own }}
        end as {{ name }},
        {% endfor %}
        coalesce(
            odds,
            case when not is_missing or {{ sqlbayes._is_one_of(single | selectattr('missing') | list) }}
                then max(case when code is null then odds end) {{ per_own_feature }}
            end,
            0
        ) as odds
    from sqlbayes_cell_sums as cells
    inner join sqlbayes_totals as totals {{ sqlbayes._on('totals', 'cells', model.scope) }}
    where {{ is_single }} or odds is not null
),

sqlbayes_cells as (
    select
        cells.*,
        case when {{ is_single }}
            then coalesce(kept_average, sum(row_count * odds) {{ per_feature }} / sum(row_count) {{ per_feature }})
            else 0
        end as average
    from sqlbayes_counted_cells as cells
    left join (
        select
            feature as kept_feature, value as kept_average
            {{- ', ' ~ sqlbayes._stored_segment(model) ~ ' as kept_segment' if model.scope }}
        from sqlbayes_model
        where kind in ('average', 'pooled_average')
    ) as kept on kept_feature = feature{{ ' and kept_segment = segment' if model.scope }}
),
{% endmacro %}


{# What is known of a group's cells: their points, those of a new code, their training rows, and the bins' edges. #}
{% macro _facts_of_group(model, group) %}
    {% set relation = sqlbayes._points_of(model, group) %}
    {% set codes, formula = sqlbayes._every_code(model, group, relation), sqlbayes._formula_names(model, group) %}
    {% set signed = 'case when usual.class_index = 2 then 1 else -1 end * ' %}
    select {{ sqlbayes._cell_fact(model, 'codes.category', 'usual.', odds=signed ~ codes.points) }}
    from {{ codes.rows }}
    {% if formula or group.type.missing_code is not none %}
    union all
    select {{ sqlbayes._cell_fact(model, 'null', 'usual.', odds=signed ~ (formula[0] if formula else 0)) }}
    from {{ relation }} as usual
    where category is null
    {% endif %}
    {% if not group.type.is_pair %}
        {% set code = sqlbayes._category_of(group, group.filter) %}
    union all
    select {{ sqlbayes._cell_fact(
        model, code, n='n', seconds='case when class_index = 2 then n else 0 end',
        place=code if group.type.is_binned else 'null',
    ) }}
    from sqlbayes_model
    where {{ group.filter }} and category is not null
    {% endif %}
    {% if group.type.is_binned %}
    union all
    select {{ sqlbayes._cell_fact(model, 'category', place='category', bin_lower='bin_lower', bin_upper='bin_upper') }}
    from {{ group.cte }}_bins
    cross join sqlbayes_totals
    {% endif %}
{% endmacro %}


{# The select list of sqlbayes_cell_facts, whose scope and feature are columns with this `prefix`. #}
{% macro _cell_fact(
    model, code, prefix='', place='null', bin_lower='null', bin_upper='null', n='null', seconds='null', odds='null'
) %}
    {% do return(sqlbayes._list(sqlbayes._each(prefix ~ '#', model.scope + ['feature']) + sqlbayes._aliased({
        'code': sqlbayes._exact(sqlbayes._cast(code, 'text')),
        'place': sqlbayes._cast(place, 'integer'),
        'bin_lower': sqlbayes._cast(bin_lower, 'double'),
        'bin_upper': sqlbayes._cast(bin_upper, 'double'),
        'n': sqlbayes._cast(n, 'double'),
        'seconds': sqlbayes._cast(seconds, 'double'),
        'odds': sqlbayes._cast(odds, 'double'),
    }))) %}
{% endmacro %}
