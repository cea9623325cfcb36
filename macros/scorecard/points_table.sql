{#
    Returns the scorecard for people: feature, band, lower, upper, row_count, positive_rate and points. Points are log
    odds of `positive_class`, or those of a `scale`, with 0 for a feature's average row and the rest in the row (base).
#}
{% macro points_table(model, positive_class, scale=none) %}
    {% set model = sqlbayes._begin('points_table', model, kwargs, ['positive_class', 'scale']) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% do sqlbayes._require_log_odds('points_table needs', model) %}
    {% do sqlbayes._required_class('points_table', model, positive_class) %}
    {% for feature in model.features if not feature.type.is_coded %}
        {% do sqlbayes._error(
            "points_table lists bands, and the " ~ feature.kind ~ " feature '" ~ feature.name ~ "' has a formula. "
            ~ 'List it under binned in fit, or read the macro scorecard.'
        ) %}
    {% endfor %}
    {% set is_second = sqlbayes._class_index(model, 'positive_class', positive_class) == 2 %}
    {% set scale = sqlbayes._scale(scale) or {'offset': 0, 'factor': 1} %}
    {% set factor = sqlbayes._number(scale.factor * (1 if is_second else -1)) %}
    {% set terms = model.features + model.pairs %}
    {% set is_counted = not (model.sample_weight or model.half_life) %}

    {% set query %}{% call sqlbayes._query('points_table') %}
{{ sqlbayes._open_model(model) }}
{{ sqlbayes._scorecard(model) }}
{{ sqlbayes._cell_odds(sqlbayes._with_readable_parts(model)) }}
{{ sqlbayes._listed_bands(model) }}
select
    {{ sqlbayes._report_columns(model, 'segments', {
        'feature': 'feature',
        'band': sqlbayes._uncollated('band'),
        'lower': 'bin_lower',
        'upper': 'bin_upper',
        'row_count': sqlbayes._as_count('row_count', not is_counted),
        'positive_rate': 'case when row_count > 0 then ' ~ ('' if is_second else '1 - ') ~ 'seconds / row_count end',
        'points': 'is_base * ' ~ sqlbayes._number(scale.offset) ~ ' + ' ~ factor ~ ' * odds',
    }) }}
from sqlbayes_bands as bands
{{ sqlbayes._own_segments(model, 'bands') }}
order by
    {{ 'bands.segment,' if model.scope }} is_base desc,
    {{ sqlbayes._case('feature', terms | map(attribute='literal') | list, range(terms | length) | list) }},
    is_special, place, {{ factor }} * odds, band
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# From sqlbayes_cells to sqlbayes_bands: the rows of the table, in centred log odds of the second class. #}
{% macro _listed_bands(model) %}
{% set keys = (model.scope + ['feature']) | join(', ') %}
{% set in_order = 'partition by ' ~ keys ~ ' order by place' %}
{% set lower, upper = sqlbayes._text_of('bin_lower', 'double'), sqlbayes._text_of('bin_upper', 'double') %}
-- Neighbouring bins with equal points are one band.
sqlbayes_runs as (
    select bins.*, sum(is_new) over ({{ in_order }} rows between unbounded preceding and current row) as run
    from (
        select cells.*, case when abs(odds - lag(odds) over ({{ in_order }})) < 1e-11 then 0 else 1 end as is_new
        from sqlbayes_cells as cells
        where place >= 0
    ) as bins
),

sqlbayes_intervals as (
    select
        {{ keys }}, min(place) as place,
        case when count(bin_lower) = count(*) then min(bin_lower) end as bin_lower,
        case when count(bin_upper) = count(*) then max(bin_upper) end as bin_upper,
        sum(row_count) as row_count, sum(seconds) as seconds, max(odds - average) as odds
    from sqlbayes_runs
    group by {{ keys }}, run
),

sqlbayes_bands as (
    select
        {{ keys }}, 0 as is_base, 0 as is_special, place,
        case
            when bin_lower is null and bin_upper is null then 'any number'
            when bin_lower is null then 'under ' || {{ upper }}
            when bin_upper is null then {{ lower }} || ' or more'
            else {{ lower }} || ' to under ' || {{ upper }}
        end as band,
        bin_lower, bin_upper, row_count, seconds, odds
    from sqlbayes_intervals
    union all
    select
        {{ keys }}, 0, case when is_missing then 1 when code is null then 2 else 0 end, 0,
        case
            when is_missing then {{ sqlbayes._literal(sqlbayes._missing_code()) }}
            when code is not null then code
        {% for group in model.groups if group.type.is_list %}
            when feature = {{ group.features[0].literal }} then {{ sqlbayes._absent_name(group) }}
        {% endfor %}
            else '(unseen)'
        end,
        null, null, row_count, seconds, odds - average
    from sqlbayes_cells
    where is_missing
        or not {{ sqlbayes._is_one_of(model.features | selectattr('type.is_binned') | list + model.pairs) }}
    {% if model.pairs %}
    union all
    select
        {{ sqlbayes._row(sqlbayes._each('cells.#', model.scope + ['feature'])) }}, 0, 0, pairs.category,
        first_cell || ' × ' || second_cell, null, null, null, null, odds
    from sqlbayes_cells as cells
    inner join {{ model.groups[-1].cte }}_bins as pairs
        on pairs.feature = cells.feature and {{ sqlbayes._cast('pairs.category', 'text') }} = cells.code
    {% endif %}
    union all
    select
        {{ 'totals.segment,' if model.scope }} '(base)', 1, 0, 0, 'every row', null, null, all_rows, all_seconds,
        {{ sqlbayes._null_if_infinite('prior_odds') }} + coalesce(averages, 0)
    from sqlbayes_totals as totals
    left join (
        select {{ sqlbayes._row(model.scope + ['sum(average) as averages']) }}
        from sqlbayes_cells
        where is_missing
        {{ sqlbayes._group_by(model.scope) }}
    ) as features {{ sqlbayes._on('features', 'totals', model.scope) }}
),
{% endmacro %}


{# The model, with its pairs' intervals such as [2, 5) worded as bands are. #}
{% macro _with_readable_parts(model) %}
    {% if not model.pairs %}
        {% do return(model) %}
    {% endif %}
    {% set parts = {} %}
    {% for name, own in model.boosted.parts.items() %}
        {% set labels = [] %}
        {% for label in own.labels[:-1] if 'cuts' in own %}
            {% set lower, upper = label[1:-1].split(', ') %}
            {% do labels.append(
                ('any number' if upper == 'inf' else 'under ' ~ upper) if lower == '-inf'
                else lower ~ (' or more' if upper == 'inf' else ' to under ' ~ upper)
            ) %}
        {% endfor %}
        {% do parts.update({name: dict(own, labels=labels + own.labels[-1:]) if labels else own}) %}
    {% endfor %}
    {% do return(sqlbayes._with_pairs(dict(model, groups=model.groups[:-1]), model.boosted.pairs, parts)) %}
{% endmacro %}
