{# The queries that give every sampled row scores from a model that did not see it. #}

{# A model table of the dealt rows whose batches are the folds, with the bin edges of the model that is being tuned. #}
{% macro _fold_counts(model, rows) %}
    {% set settings = dict(model.settings, batch='(fold)', sample_weight='(weight)') %}
    {% set training = sqlbayes._training(settings, rows, frozen=model.table) %}
    {% set query %}{% call sqlbayes._query('folds') %}
{{ sqlbayes._examples(training) }}
{{ sqlbayes._trained(training) }}
select * from sqlbayes_trained where n is not null
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# A SELECT of a model table's statistics with its label and segments as text, and n and m2 times `sign`. #}
{% macro _spelled_statistics(model, table, sign='') %}
    {% set typed = {} %}
    {% for column in [{'sql': 'class_label', 'family': model.label_family}] + model.segments %}
        {% do typed.update({column.sql: sqlbayes._text_of(column.sql, column.family)}) %}
    {% endfor %}
    select
        kind, feature, {{ sqlbayes._exact('category') }} as category, {{ sqlbayes._aliased(typed) | join(', ') }},
        {{ sign }}n as n, mean, {{ sign }}m2 as m2, minimum, maximum, {{ 'batch' if sign else 'slot' }} as fold
    from {{ table }}
{% endmacro %}


{# The model as the dealt rows see it: with text for its label and segments. #}
{% macro _as_dealt(model) %}
    {% set segments = [] %}
    {% for segment in model.segments %}
        {% do segments.append(dict(segment, family='text')) %}
    {% endfor %}
    {% do return(dict(model, label_family='text', segments=segments)) %}
{% endmacro %}


{# A feature of which the folds' `counts` hold more than the model or, if they are the `whole` source, other values. #}
{% macro _differing_feature(model, counts, whole) %}
    {% set stored %}{{ model.table }} as stored cross join (select 0 as slot) as once where n is not null{% endset %}
    {% set query %}{% call sqlbayes._query('differences') %}
sqlbayes_sides as (
    {{ sqlbayes._spelled_statistics(model, stored) }}
    union all
    {{ sqlbayes._spelled_statistics(sqlbayes._as_dealt(model), counts, '-') }}
),
select ':' || feature as feature
from sqlbayes_sides
where feature is not null
group by feature, category, class_label
{% if whole %}
having abs(sum(n)) > 1e-9 * sum(abs(n))
    or abs(sum(n * mean)) > 1e-7 * sum(abs(n) * greatest(abs(minimum), abs(maximum)))
{% else %}
having sum(n) < -1e-9 * sum(abs(n))
    or min(minimum) < min(case when n > 0 then minimum end)
    or max(maximum) > max(case when n > 0 then maximum end)
{% endif %}
    {% endcall %}{% endset %}
    {% set rows = run_query(query ~ ' order by 1 limit 1').rows %}
    {% do return(rows[0][0][1:] if rows else none) %}
{% endmacro %}


{#
    A folded model: for each fold, the model's statistics less the `counts` of that fold's rows. A kind's bins are
    joined by its `fold_coarsening`, since every fold and segment pays for their points again. The bins of
    an `untestable` feature change places in twos, so that held-out shops get another shop's points, as new ones will.
#}
{% macro _fold_models(model, counts, folds, untestable) %}
    {% set segments = model.segments | map(attribute='sql') | list %}
    {% set keys = ['fold', 'kind', 'feature', 'category', 'class_label'] + segments %}
    {% set slots = '(' ~ sqlbayes._integers(0, folds - 1) ~ ') as slots' %}
    {% set coarsened = model.groups | selectattr('fold_coarsening') | list %}
    {% set query %}{% call sqlbayes._query('models') %}
sqlbayes_sides as (
    {{ sqlbayes._spelled_statistics(model, model.table ~ ' as stored cross join ' ~ slots ~ ' where n is not null') }}
    union all
    {{ sqlbayes._spelled_statistics(sqlbayes._as_dealt(model), counts, '-') }}
),
{% if coarsened or untestable %}
sqlbayes_recoded as (
    select
        {{ keys | reject('eq', 'category') | join(', ') }}, n, mean, m2, minimum, maximum,
        case
            {% for group in coarsened %}
            {% set bin = 'floor(' ~ sqlbayes._cast('category', 'double') ~ ' / ' ~ group.fold_coarsening ~ ')' %}
            when {{ group.filter }} then {{ sqlbayes._cast(sqlbayes._cast(bin, 'integer'), 'text') }}
            {% endfor %}
            {% if untestable %}
            {% set bin = sqlbayes._cast('category', 'integer') %}
            when {{ sqlbayes._is_bin_of(untestable) }}
                then {{ sqlbayes._cast(bin ~ ' + 1 - 2 * mod(' ~ bin ~ ', 2)', 'text') }}
            {% endif %}
            else category
        end as category
    from sqlbayes_sides
),
{% endif %}
{{ sqlbayes._merged('sqlbayes_left', 'sqlbayes_recoded' if coarsened or untestable else 'sqlbayes_sides', keys) }}
select {{ keys | join(', ') }}, n, mean, m2, minimum, maximum, {{ sqlbayes._cast('null', 'double') }} as value
from sqlbayes_left
where n > 0
union all
select slot, 'edge', feature, {{ (['null'] * (keys | length + 2)) | join(', ') }}, value
from (
    select stored.*, row_number() over (partition by feature order by value) as place
    from {{ sqlbayes._stored_edges(model.table) }}
) as edges
cross join {{ slots }}
where true
    {% for group in coarsened %}
    and (
        feature not in ({{ group.features | map(attribute='literal') | join(', ') }})
        or mod(place, {{ group.fold_coarsening }}) = 0
    )
    {% endfor %}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# For each feature, the part of a class's offset that comes with one unit of its evidence. An average row gets all. #}
{% macro _offset_shares(model) %}
    {# A cell that earns a slope is an amount, and holds that many units. #}
    {% set amounts = [] %}
    {% for group in model.groups if 'slope' in group.type.coefficients %}
        {% do amounts.append(group.kind) %}
    {% endfor %}
    {% set query %}
        select
            ':' || coalesce(feature, '') as feature,
            sum(n * case when kind in ('{{ amounts | join("', '") }}') then mean else 1 end) as amount
        from {{ model.table }} as stored
        where kind = 'class' or (n is not null and (category is not null or mean is not null))
        group by feature
    {% endset %}
    {% set totals, shares = {}, [] %}
    {% for feature, amount in run_query(query).rows %}
        {% do totals.update({feature[1:]: amount | float}) %}
    {% endfor %}
    {% for feature in model.features %}
        {% set amount = totals.get(feature.name, 0) %}
        {% do shares.append(totals[''] / amount / model.features | length if amount > 1e-100 else 0) %}
    {% endfor %}
    {% do return(shares) %}
{% endmacro %}


{#
    A row for each class and each of about `sample` of the dealt `rows`: row_key, class_index, log_prior, and

    x_<index>           each feature's points under the model of the other folds
    share               how much evidence the row holds, 1 on average
    positive            the row's importance, if it is of this class
    validation_weight   the same, in the first `validation_folds` folds
    plain_gap           how far the untuned model puts this class behind its choice
#}
{% macro _evidence(model, models, rows, sample, validation_folds, shares) %}
    {% set factor = sqlbayes._subsample(rows, sample, 'source.') %}
    {% set folded = dict(sqlbayes._as_dealt(model), table=models, folded=true, scope=['segment']) %}
    {% set plan = sqlbayes._plan(
        folded, rows, shape='narrow', fold='source.fold',
        carried={
            'actual': sqlbayes._index_of_class(model, sqlbayes._exact('source.class_text')),
            'importance': 'source.importance * ' ~ factor,
        },
        conditions=['source.importance is not null', factor ~ ' > 0'],
    ) %}
    {% set plan = sqlbayes._keyed_by_row_id(plan) %}
    {% set indexes = model.features | map(attribute='index') | list %}
    {% set score = sqlbayes._chain(['log_prior'] + sqlbayes._each('x_#', indexes), '+') %}
    {# Only differences between classes matter. The floor keeps one wild value from setting every step's size. #}
    {% set relative_points -%}
        case when x_# > {{ sqlbayes._bounds().impossible }}
            then greatest(x_# - max(x_#) over (partition by pivoted.row_key), -1e4) else -1e4 end as x_#
    {%- endset %}

    {% set query %}{% call sqlbayes._query('evidence') %}
{{ sqlbayes._open_model(plan.model) }}
{{ sqlbayes._scorecard(plan.model) }}
{{ sqlbayes._rows(plan) }}
{{ sqlbayes._narrow_terms(plan) }}
{{ sqlbayes._terms_in_columns(indexes, shares) }}
sqlbayes_outcomes as (
    select row_key, actual, sum(importance) as importance, max(fold) as fold from sqlbayes_rows group by row_key, actual
),

sqlbayes_relative as (
    select
        pivoted.row_key, pivoted.class_index, log_prior, least(share, 1e4) as share,
        coalesce(outcomes.importance, 0) as positive,
        case when outcomes.fold < {{ validation_folds }} then outcomes.importance else 0 end as validation_weight,
        {{ sqlbayes._list(sqlbayes._each(relative_points, indexes)) }}
    from sqlbayes_pivoted as pivoted
    left join sqlbayes_outcomes as outcomes
        on outcomes.row_key = pivoted.row_key and outcomes.actual = pivoted.class_index
),

select *, max({{ score }}) over (partition by row_key) - ({{ score }}) as plain_gap from sqlbayes_relative
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{#
    From sqlbayes_terms to sqlbayes_pivoted, which has a column for each feature. In one step every term would be tested
    against every feature, so the features go in blocks, and the blocks are then put side by side.
#}
{% macro _terms_in_columns(indexes, shares) %}
{% set width, columns = [indexes | length + 1, 20] | min, [] %}
{% for index in indexes %}
    {% do columns.append(
        'sum(case when block = ' ~ index // width ~ ' then term_' ~ index % width ~ ' else 0 end) as x_' ~ index
    ) %}
{% endfor %}
{% set slots = {'feature_index': [0] + indexes, 'share': sqlbayes._doubles([0] + shares)} %}
sqlbayes_blocks as (
    select {{ sqlbayes._broadcast(['slots']) }}
        row_key, class_index, block, sum(amount * share) as share,
        {{ sqlbayes._list(sqlbayes._each('sum(case when place = # then term else 0 end) as term_#', range(width))) }}
    from sqlbayes_terms as terms
    inner join (
        select
            feature_index, share,
            floor(feature_index / {{ width }}e0) as block, mod(feature_index, {{ width }}) as place
        from ({{ sqlbayes._constant_rows(slots) }}) as listed
    ) as slots on slots.feature_index = terms.slot
    where term is not null
    group by row_key, class_index, block
),

sqlbayes_pivoted as (
    select
        row_key, class_index, sum(case when block = 0 then term_0 end) as log_prior, sum(share) as share,
        {{ sqlbayes._list(columns) }}
    from sqlbayes_blocks
    group by row_key, class_index
),
{% endmacro %}
