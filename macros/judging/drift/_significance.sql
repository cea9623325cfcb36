{#
    Telling drift from sampling noise. The training rows ("old") and the source's ("new") are two samples, and the null
    hypothesis is that they come from one population. A feature gets several two-sample tests:

    _histogram_tests.sql   for categories, bins and tokens
    _moment_tests.sql      for features that are stored as a mean and a variance
    here                   a G-test of its share of missing cells

    Not every warehouse has distribution functions, so each test gives `neg_log_p`, an approximation of -ln(p-value)
    from _statistics.sql. On that scale the smallest p-value is the greatest, and Bonferroni's correction for m tests
    subtracts ln(m).
#}

{#
    sqlbayes_significance: the rows of sqlbayes_drift for the features in `names` (by default, all), with

    is_significant   true if a test rejects at the level 0.001, with Bonferroni's correction over these rows
    noise_psi        the expected psi under the null hypothesis
    usual_unseen     the expected unseen_share under it
#}
{% macro _drift_significance(model, training, names) %}
{% set missing_test = sqlbayes._two_proportion_llr('old_missing * old_size', 'new_missing * new_size') %}
{{ sqlbayes._effective_samples(model, training) }}
{{ sqlbayes._histogram_tests() }}
{{ sqlbayes._moment_tests() }}
sqlbayes_value_tests as (
    select
        drifted.*,
        coalesce(histograms.noise_psi, moments.noise_psi, 0) as noise_psi,
        coalesce(histograms.usual_unseen, 0) as usual_unseen,
        coalesce(histograms.neg_log_p, moments.neg_log_p, 0) as values_neg_log_p,
        old_rows * old_scale as old_size,
        new_rows * new_scale as new_size
    from sqlbayes_drift as drifted
    inner join sqlbayes_scales as scales on scales.part = drifted.part
    left join sqlbayes_histogram_tests as histograms {{ sqlbayes._on('histograms', 'drifted', ['part', 'feature']) }}
    left join sqlbayes_moment_tests as moments {{ sqlbayes._on('moments', 'drifted', ['part', 'feature']) }}
    {% if names %}
    where drifted.feature in ({{ sqlbayes._literals(names) | join(', ') }})
    {% endif %}
),

sqlbayes_significance as (
    select
        tests.*,
        greatest(
            values_neg_log_p,
            -- A G-test of the share of missing cells.
            {{ missing_test }}
        ) > ln(1e3 * count(*) over ()) as is_significant
    from sqlbayes_value_tests as tests
),
{% endmacro %}


{#
    The tests need numbers of independent rows, and have sums of weights. sqlbayes_scales has the factors that turn a
    part's weights into Kish's effective sample size, which is (sum of w)^2 / (sum of w^2) in all. A model does not
    store its number of rows, so its weights are taken to be like the source's. If the source has none, they are
    frequencies, of no fewer rows than the source has.

    sqlbayes_samples is sqlbayes_bucketed in those units: a value was seen old_count times in a sample of old_size, and
    new_count times in one of new_size.
#}
{% macro _effective_samples(model, training) %}
{% set source = training.source %}
sqlbayes_scales as (
    {% if training.sample_weight %}
    select part, sum(weight) / sum(weight * weight) as old_scale, sum(weight) / sum(weight * weight) as new_scale
    from (
        select
            {{ sqlbayes._segment_key(training.segments) }} as part,
            {{ sqlbayes._weight_of(source, training.sample_weight) }} as weight
        from (select * from {{ source.sql }}) as source
    ) as weights
    where weight > 1e-150
    group by part
    {% else %}
    select part, {{ 'greatest(new_rows / old_rows, 1)' if model.sample_weight else 1 }} as old_scale, 1 as new_scale
    from sqlbayes_parts
    {% endif %}
),

sqlbayes_samples as (
    select
        bucketed.*,
        old_n * old_scale as old_count, old_total * old_scale as old_size,
        new_n * new_scale as new_count, new_total * new_scale as new_size,
        -- The tokens of a text are a cluster, whose design effect is at most its size. This is the inverse of that,
        -- and 1 for other features.
        least(coalesce(
            sum(case when category is null then new_n end) over (partition by bucketed.part, feature)
                / nullif(new_total, 0),
            1
        ), 1) as texts_per_token
    from sqlbayes_bucketed as bucketed
    inner join sqlbayes_scales as scales on scales.part = bucketed.part
),
{% endmacro %}
