{# The population stability index (psi) of a source ("new") against a model's training rows ("old"). #}

{# The CTEs that end in sqlbayes_drift, which has a row per feature and `part`, a segment of the source. #}
{% macro _drift_tables(model, training) %}
{% set segments = [] %}
{% for column in training.segments %}
    {% do segments.append(dict(column, sql='segment_' ~ loop.index)) %}
{% endfor %}
{{ sqlbayes._open_model(dict(model, scope=['segment'])) }}
{{ sqlbayes._examples(training) }}
{{ sqlbayes._trained(training) }}
{{ sqlbayes._drift_summary(model, 'sqlbayes_expected', 'sqlbayes_model', 'segment', 'segment') }}
{{ sqlbayes._drift_summary(model, 'sqlbayes_observed', 'sqlbayes_trained', 'part', sqlbayes._segment_key(segments)) }}
{{ sqlbayes._drift_parts(training, sqlbayes._segment_key(segments)) }}
{{ sqlbayes._drift_features(training) }}
{{ sqlbayes._drift_buckets() }}
{{ sqlbayes._drift_indexes() }}
{% endmacro %}


{# The CTE `name`: a model table's statistics with its classes merged, by feature, category and `value` as `key`. #}
{% macro _drift_summary(model, name, table, key, value) %}
{% set statistics -%}
    (
        select
            {{ value }} as {{ key }}, feature, {{ sqlbayes._drift_category(model) }} as category,
            n, mean, m2, minimum, maximum
        from {{ table }}
    )
{%- endset %}
{% set condition = 'feature is not null and n is not null' ~ sqlbayes._without_missing_codes(model) %}
{{ sqlbayes._merged(name, statistics, [key, 'feature', 'category'], condition) }}
{% endmacro %}


{# sqlbayes_parts: each of the source's segments, and the segment of the model that would score it. #}
{% macro _drift_parts(training, part) %}
sqlbayes_parts as (
    select
        parts.*,
        coalesce(own.segment, pooled.segment) as segment,
        coalesce(own.row_count, pooled.row_count) as old_rows
    from (
        select {{ ([part ~ ' as part'] + training.segment_columns) | join(', ') }}, n as new_rows
        from sqlbayes_class_totals
    ) as parts
    cross join (
        select 'all' as segment, sum(row_count) as row_count from sqlbayes_classes where segment = 'all'
    ) as pooled
    left join (
        select segment, sum(row_count) as row_count from sqlbayes_classes group by segment
    ) as own on own.segment = parts.part
),
{% endmacro %}


{# sqlbayes_features: each feature, its min_count, and is_nominal, which is 0 if its codes have an order, or else 1. #}
{% macro _drift_features(training) %}
{% set features = {'feature': [], 'is_nominal': [], 'min_count': []} %}
{% for group in training.groups %}
    {% for feature in group.features %}
        {% do features.feature.append(feature.literal) %}
        {% do features.is_nominal.append(0 if group.type.is_binned else 1) %}
        {% do features.min_count.append(sqlbayes._number([feature.get('min_count', 0) - 1e-9, 0] | max)) %}
    {% endfor %}
{% endfor %}
sqlbayes_features as (
    {{ sqlbayes._unpivot('sqlbayes_check', [], features) }}
),
{% endmacro %}


{# CTEs ending in sqlbayes_buckets, which has the old and the new statistics of each bucket side by side. #}
{% macro _drift_buckets() %}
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
            when is_nominal = 0 or old_n > 5e-3 * (1 - 1e-9) * old_total then ':' || category
            when old_n < 1 + 1e-9 then 'new'
            else 'rare'
        end as bucket
    from (
        select
            compared.*, features.is_nominal, features.min_count,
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
{% endmacro %}


{# From sqlbayes_buckets to sqlbayes_drift. A row with no bucket counts the present cells, where categories do not. #}
{% macro _drift_indexes() %}
sqlbayes_divergences as (
    select
        part, feature,
        coalesce(sum(case when bucket is null then old_n end), sum(old_n), 0) as old_present,
        coalesce(sum(case when bucket is null then new_n end), sum(new_n), 0) as new_present,
        sum(case when bucket is not null then unseen_share end) as unseen_share,
        sum(case
            when bucket is not null then {{ sqlbayes._psi_term('old_share', 'new_share') }}
            when shift <> 0 or old_variance <> new_variance
                then {{ sqlbayes._normal_psi('shift', 'old_variance', 'new_variance') }}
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
    left join sqlbayes_divergences as divergences
        on divergences.part = parts.part and divergences.feature = features.feature
),
{% endmacro %}


{# Further conditions that leave out the counts of missing cells, which are compared apart. #}
{% macro _without_missing_codes(model) %}
    {% set marked = model.settings.features | selectattr('missing') | list %}
    {% for kind, type in [('categorical', sqlbayes._category_type()), ('binned', sqlbayes._bin_type())] %}
        {% set names = marked | selectattr('kind', 'eq', kind) | map(attribute='name') | list %}
        {% if names %}
        and not (feature in ({{ sqlbayes._literals(names) | join(', ') }}) and category = '{{ type.missing_code }}')
        {% endif %}
    {% endfor %}
{% endmacro %}


{# A row's category. Bins that are too fine to compare are taken several at a time. #}
{% macro _drift_category(model) %}
    {% set branches = [] %}
    {% for group in model.groups if group.fineness %}
        {% set quotient = sqlbayes._cast('category', 'double') ~ ' / ' ~ group.fineness %}
        {% set bin = sqlbayes._cast('floor(' ~ quotient ~ ')', 'integer') %}
        {% do branches.append('when ' ~ group.filter ~ ' then ' ~ sqlbayes._cast(bin, 'text')) %}
    {% endfor %}
    {% do return(sqlbayes._exact('case ' ~ branches | join(' ') ~ ' else category end' if branches else 'category')) %}
{% endmacro %}


{# One bucket's part of the index. A share counts as at least 0.0001, so that an empty bucket is finite. #}
{% macro _psi_term(old, new) -%}
    ({{ new }} - {{ old }}) * ln(greatest({{ new }}, 1e-4) / greatest({{ old }}, 1e-4))
{%- endmacro %}


{# The index between two normal distributions, which is their symmetric KL divergence, kept finite for constants. #}
{% macro _normal_psi(shift, old_variance, new_variance) -%}
    {%- set square %}{{ shift }} * {{ shift }}{% endset -%}
    {%- set floor %}1e-4 * ({{ old_variance }} + {{ new_variance }} + {{ square }}){% endset -%}
    {%- set old %}greatest({{ old_variance }}, {{ floor }}){% endset -%}
    {%- set new %}greatest({{ new_variance }}, {{ floor }}){% endset -%}
    (({{ old }} + {{ square }}) / {{ new }}
                + ({{ new }} + {{ square }}) / {{ old }}) / 2 - 1
{%- endmacro %}
