{#
    Returns a row per feature (and segment): psi, missing_share, unseen_share and training_missing_share.

    The source is summarised as training would, as one class, and compared with the model's statistics. psi adds the
    population stability index of missing against present cells to that of the present values. A feature stored as
    moments is compared as two normal distributions.
#}
{% macro drift(model, source, weighted=true) %}
    {% set model = sqlbayes._begin('drift', model, kwargs, ['weighted']) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set query %}{% call sqlbayes._query('drift') %}
{{ sqlbayes._drift_tables(model, sqlbayes._drift_training(model, sqlbayes._source(source), weighted)) }}
select
    {{ sqlbayes._report_columns(model, 'drifted', sqlbayes._drift_columns()) }}
from sqlbayes_drift as drifted
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# The result's columns, as expressions on sqlbayes_drift. #}
{% macro _drift_columns() %}
    {% do return({
        'feature': 'feature',
        'psi': 'value_psi\n        + ' ~ sqlbayes._psi_term('old_missing', 'new_missing')
            ~ '\n        + ' ~ sqlbayes._psi_term('(1 - old_missing)', '(1 - new_missing)'),
        'missing_share': 'new_missing',
        'unseen_share': 'unseen_share',
        'training_missing_share': 'old_missing',
    }) %}
{% endmacro %}


{% macro _drift_training(model, source, weighted) %}
    {# Unlabelled rows seldom have weights, so a column that cannot be seen is not assumed. #}
    {% set sample_weight = sqlbayes._usable_weight(model, source, weighted) if source.columns else none %}
    {% set features = [] %}
    {% for feature in model.settings.features %}
        {% do features.append(dict(feature, missing=false)) %}
    {% endfor %}
    {% do return(sqlbayes._training(
        dict(model.settings, features=features, label=none, batch=none, sample_weight=sample_weight), source, frozen='sqlbayes_model', like=model,
    )) %}
{% endmacro %}


{# The CTEs that end in sqlbayes_drift, which has a row per feature and `part`, a segment of the source. #}
{% macro _drift_tables(model, training) %}
{% set segments = [] %}
{% for column in training.segments %}
    {% do segments.append(dict(column, sql='segment_' ~ loop.index)) %}
{% endfor %}
{% set features = {'feature': [], 'pools': [], 'min_count': []} %}
{% for group in training.groups %}
    {% for feature in group.features %}
        {% do features.feature.append(feature.literal) %}
        {% do features.pools.append(0 if group.cell == 'bin' else 1) %}
        {% do features.min_count.append(sqlbayes._number([feature.get('min_count', 0) - 1e-9, 0] | max)) %}
    {% endfor %}
{% endfor %}
{% set present = 'coalesce(sum(case when bucket is null then # end), sum(#), 0)' %}

{{ sqlbayes._open_model(dict(model, scope=['segment'])) }}
{{ sqlbayes._examples(training) }}
{{ sqlbayes._trained(training) }}
{% set category = sqlbayes._drift_category(model) %}
{% for name, relation, key, value in [('expected', 'model', 'segment', 'segment'), ('observed', 'trained', 'part', sqlbayes._segment_key(segments))] %}
{{ sqlbayes._merged(
    'sqlbayes_' ~ name,
    '(select ' ~ value ~ ' as ' ~ key ~ ', feature, ' ~ category ~ ' as category, n, mean, m2, minimum, maximum from sqlbayes_' ~ relation ~ ')',
    [key, 'feature', 'category'], 'feature is not null and n is not null' ~ sqlbayes._without_missing_codes(model),
) }}
{% endfor %}

{# Each of the source's segments, and the segment of the model that would score it. #}
sqlbayes_parts as (
    select
        parts.*,
        coalesce(own.segment, pooled.segment) as segment,
        coalesce(own.row_count, pooled.row_count) as old_rows
    from (
        select {{ ([sqlbayes._segment_key(segments) ~ ' as part'] + training.segment_columns) | join(', ') }}, n as new_rows
        from sqlbayes_class_totals
    ) as parts
    cross join (select 'all' as segment, sum(row_count) as row_count from sqlbayes_classes where segment = 'all') as pooled
    left join (select segment, sum(row_count) as row_count from sqlbayes_classes group by segment) as own on own.segment = parts.part
),

sqlbayes_features as (
    {{ sqlbayes._unpivot('sqlbayes_check', [], features) }}
),

sqlbayes_compared as (
    select
        part, feature, category,
        sum(case when is_new then 0 else n end) as old_n,
        sum(case when is_new then n else 0 end) as new_n,
        max(case when not is_new then mean end) as old_mean,
        max(case when is_new then mean end) as new_mean,
        max(case when not is_new then m2 / n end) as old_variance,
        max(case when is_new then m2 / n end) as new_variance,
        max(case when not is_new then minimum end) as old_minimum,
        max(case when not is_new then maximum end) as old_maximum,
        max(case when is_new then minimum end) as new_minimum,
        max(case when is_new then maximum end) as new_maximum
    from (
        select parts.part, false as is_new, feature, category, n, mean, m2, minimum, maximum
        from sqlbayes_expected as expected
        inner join sqlbayes_parts as parts on parts.segment = expected.segment
        union all
        select part, true, feature, category, n, mean, m2, minimum, maximum from sqlbayes_observed
    ) as both_sides
    group by part, feature, category
),

{#
    Sampling noise in many small categories would swamp the index, so those under 0.5% are pooled: one bucket for
    those that training saw at most once, which also takes the new ones, and one for the rest.
#}
sqlbayes_bucketed as (
    select
        shares.*,
        case
            when category is null then null
            when pools = 0 or old_n > 5e-3 * (1 - 1e-9) * old_total then ':' || category
            when old_n < 1 + 1e-9 then 'new'
            else 'rare'
        end as bucket
    from (
        select
            compared.*, features.pools, features.min_count,
            sum(case when category is not null then old_n end) over (partition by part, compared.feature) as old_total,
            sum(case when category is not null then new_n end) over (partition by part, compared.feature) as new_total
        from sqlbayes_compared as compared
        inner join sqlbayes_features as features on features.feature = compared.feature
    ) as shares
),

sqlbayes_buckets as (
    select
        part, feature, bucket, sum(old_n) as old_n, sum(new_n) as new_n,
        sum(old_n) / nullif(max(old_total), 0) as old_share,
        sum(new_n) / nullif(max(new_total), 0) as new_share,
        sum(case when old_n <= min_count then new_n else 0 end) / nullif(max(new_total), 0) as unseen_share,
        max(new_mean) - max(old_mean) as shift,
        max(old_variance) as old_variance,
        max(new_variance) as new_variance
    from sqlbayes_bucketed
    group by part, feature, bucket
),

{# A row with no bucket counts the present cells, where the categories do not. #}
sqlbayes_divergences as (
    select
        part, feature,
        {{ present.replace('#', 'old_n') }} as old_present,
        {{ present.replace('#', 'new_n') }} as new_present,
        sum(case when bucket is not null then unseen_share end) as unseen_share,
        sum(case
            when bucket is not null then {{ sqlbayes._psi_term('old_share', 'new_share') }}
            when shift <> 0 or old_variance <> new_variance then {{ sqlbayes._normal_psi('shift', 'old_variance', 'new_variance') }}
        end) as psi
    from sqlbayes_buckets
    group by part, feature
),

sqlbayes_drift as (
    select
        parts.*, features.feature,
        coalesce(divergences.psi, 0) as value_psi,
        coalesce(divergences.unseen_share, 0) as unseen_share,
        1 - least(coalesce(old_present, 0) / old_rows, 1) as old_missing,
        1 - least(coalesce(new_present, 0) / new_rows, 1) as new_missing
    from sqlbayes_parts as parts
    cross join sqlbayes_features as features
    left join sqlbayes_divergences as divergences on divergences.part = parts.part and divergences.feature = features.feature
),
{% endmacro %}


{# Further conditions that leave out the counts of missing cells, which are compared apart. #}
{% macro _without_missing_codes(model) %}
    {% set conditions = [] %}
    {% for kind, code in [('categorical', sqlbayes._missing_code()), ('binned', '-1')] %}
        {% set names = model.settings.features | selectattr('missing') | selectattr('kind', 'eq', kind) | map(attribute='name') | list %}
        {% do conditions.extend([' and not (feature in (' ~ sqlbayes._literals(names) | join(', ') ~ ") and category = '" ~ code ~ "')"] if names else []) %}
    {% endfor %}
    {% do return(conditions | join) %}
{% endmacro %}


{# A row's category. Bins that are too fine to compare are taken several at a time. #}
{% macro _drift_category(model) %}
    {% set branches = [] %}
    {% for group in model.groups if group.fineness %}
        {% set bin = sqlbayes._cast('floor(' ~ sqlbayes._cast('category', 'double') ~ ' / ' ~ group.fineness ~ ')', 'integer') %}
        {% do branches.append('when ' ~ group.filter ~ ' then ' ~ sqlbayes._cast(bin, 'text')) %}
    {% endfor %}
    {% do return(sqlbayes._exact('case ' ~ branches | join(' ') ~ ' else category end' if branches else 'category')) %}
{% endmacro %}


{# One bucket's part of the index. A share counts as at least 0.0001, so that an empty bucket is finite. #}
{% macro _psi_term(old, new) %}
    {% do return('(' ~ new ~ ' - ' ~ old ~ ') * ln(greatest(' ~ new ~ ', 1e-4) / greatest(' ~ old ~ ', 1e-4))') %}
{% endmacro %}


{# The index between two normal distributions, which is their symmetric KL divergence, kept finite for constants. #}
{% macro _normal_psi(shift, old, new) %}
    {% set square = shift ~ ' * ' ~ shift %}
    {% set least = '1e-4 * (' ~ old ~ ' + ' ~ new ~ ' + ' ~ square ~ ')' %}
    {% set old, new = 'greatest(' ~ old ~ ', ' ~ least ~ ')', 'greatest(' ~ new ~ ', ' ~ least ~ ')' %}
    {% do return(
        '((' ~ old ~ ' + ' ~ square ~ ') / ' ~ new ~ '\n                + (' ~ new ~ ' + ' ~ square ~ ') / ' ~ old ~ ') / 2 - 1'
    ) %}
{% endmacro %}
