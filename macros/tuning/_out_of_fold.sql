{# The queries that give every training row scores from a model that did not see it. #}

{# A model table whose batches are the folds, with the bin edges of the model that is being tuned. #}
{% macro _fold_statistics(model, rows) %}
    {% set settings = dict(model.settings, batch='(fold)', sample_weight='(weight)') %}
    {% set training = sqlbayes._training(settings, rows, frozen=model.table) %}
    {% set query %}{% call sqlbayes._query('folds') %}
{{ sqlbayes._examples(training) }}
{{ sqlbayes._trained(training) }}
select * from sqlbayes_trained
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# A feature whose `statistics` by fold do not add up to the model's, or none. #}
{% macro _differing_feature(model, statistics) %}
    {% set category = sqlbayes._exact('category') %}
    {% set query %}{% call sqlbayes._query('differences') %}
sqlbayes_sides as (
    select feature, {{ category }} as category, {{ sqlbayes._text_of('class_label', model.label_family) }} as class_text,
        n, mean, greatest(abs(minimum), abs(maximum)) as extent
    from {{ model.table }}
    where feature is not null and n is not null
    union all
    select feature, {{ category }}, {{ sqlbayes._exact('class_label') }}, -n, mean, greatest(abs(minimum), abs(maximum))
    from {{ statistics.render() }}
    where feature is not null and n is not null
),
select ':' || feature as feature
from sqlbayes_sides
group by feature, category, class_text
having abs(sum(n)) > 1e-9 * sum(abs(n)) or abs(sum(n * mean)) > 1e-7 * sum(abs(n) * extent)
    {% endcall %}{% endset %}
    {% set rows = run_query(query ~ ' order by 1 limit 1').rows %}
    {% do return(rows[0][0][1:] if rows else none) %}
{% endmacro %}


{# {text feature: one over the known tokens of an average row}. A class's offset is spread over those tokens. #}
{% macro _offset_shares(model) %}
    {% set query %}
        select ':' || feature, sum(n) / (select sum(n) from {{ model.table }} where kind = 'class')
        from {{ model.table }}
        where kind = 'text' and category is not null
        group by feature
    {% endset %}
    {% set shares, rows = {}, run_query(query).rows %}
    {% for feature, tokens in rows %}
        {% do shares.update({feature[1:]: 1 / (tokens | float * rows | length)}) %}
    {% endfor %}
    {% do return(shares) %}
{% endmacro %}


{#
    A row per sampled row and class: row_key, class_index, log_prior, x_<index> (each feature's log likelihood under
    the other folds), `share` (how much evidence the row holds, 1 on average), `positive` (the row's importance, if
    it is of this class) and `surprise` (how far the untuned model puts this class behind its choice).
#}
{% macro _evidence(model, statistics, rows, folds, shares) %}
    {% set segments = [] %}
    {% for segment in model.segments %}
        {% do segments.append(dict(segment, family='text')) %}
    {% endfor %}
    {% set plan = sqlbayes._plan(
        dict(model, folded=true, partitioned=true, label_family='text', segments=segments), rows, shape='narrow', fold='source.fold',
        carried={'actual_text': sqlbayes._exact('source.class_text'), 'weight': 'source.importance'},
        conditions=['source.importance is not null'],
    ) %}
    {% set indexes = model.features | map(attribute='index') | list %}
    {% set columns, counts = [], [] %}
    {% for feature in model.features %}
        {% do columns.append('max(case when feature = ' ~ feature.literal ~ ' then term end) as x_' ~ feature.index) %}
    {% endfor %}
    {% for group in plan.groups if group.features[0].name in shares %}
        {% do counts.append(
            'select row_key, class_index, ' ~ sqlbayes._number(shares[group.features[0].name]) ~ ' as share from ' ~ group.cte ~ '_token_terms'
        ) %}
    {% endfor %}
    {% set score = sqlbayes._chain(['log_prior'] + sqlbayes._each('x_#', indexes), '+') %}

    {% set query %}{% call sqlbayes._query('evidence') %}
sqlbayes_model as {{ sqlbayes._engine().inlined }}(
    select stored.*, slots.slot as fold
    from {{ statistics.render() }} as stored
    inner join ({{ sqlbayes._integers(0, folds - 1) }}) as slots on slots.slot <> stored.batch
),

{{ sqlbayes._parameters_and_rows(plan) }}
{{ sqlbayes._narrow_terms(plan) }}

sqlbayes_pivoted as (
    select
        {{ sqlbayes._list(['row_key', 'segment', 'class_index'] + columns) }}
    from sqlbayes_terms
    group by row_key, segment, class_index
),

sqlbayes_outcomes as (
    select row_key, actual_text, sum(weight) as weight from sqlbayes_rows group by row_key, actual_text
),

{% if counts %}
sqlbayes_shares as (
    select row_key, class_index, sum({{ sqlbayes._cast('share', 'double') }}) as share
    from ({{ counts | join(' union all ') }}) as tokens
    group by row_key, class_index
),
{% endif %}

{% set best = 'max(x_#) over (partition by pivoted.row_key)' %}
{# Only differences between classes matter. The floor keeps one wild value from setting every step's size. #}
sqlbayes_relative as (
    select
        {{ sqlbayes._list([
            'pivoted.row_key', 'pivoted.class_index', 'classes.log_prior', 'coalesce(outcomes.weight, 0) as positive',
            sqlbayes._cast('coalesce(shares.share, 0)' if counts else 0, 'double') ~ ' as share',
        ] + sqlbayes._each(
            'case when x_# > ' ~ sqlbayes._bounds().impossible ~ ' then greatest(x_# - ' ~ best ~ ', -1e4) else -1e4 end as x_#', indexes,
        )) }}
    from sqlbayes_pivoted as pivoted
    inner join sqlbayes_classes as classes {{ sqlbayes._on('classes', 'pivoted', ['segment', 'class_index']) }}
    left join sqlbayes_outcomes as outcomes on outcomes.row_key = pivoted.row_key and outcomes.actual_text = classes.class_text
    {{ 'left join sqlbayes_shares as shares ' ~ sqlbayes._on('shares', 'pivoted', ['row_key', 'class_index']) if counts }}
),

select *, max({{ score }}) over (partition by row_key) - ({{ score }}) as surprise from sqlbayes_relative
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
