{#
    Telling drift from sampling noise. Training rows and new rows are both samples, and each way of comparing them
    gives a `surprise`: about -ln of the chance that two samples of one population differ so much.
#}

{#
    sqlbayes_evidence: the rows of sqlbayes_drift for the features in `names` (by default, all), with

    is_real        true if chance would give such a difference, in any of these rows, in under one run of a thousand
    noise_psi      the psi that chance alone gives on average
    usual_unseen   the unseen_share to expect, which is the share of the values that training only just saw
#}
{% macro _drift_evidence(model, training, names) %}
{{ sqlbayes._drift_samples(model, training) }}
{{ sqlbayes._histogram_evidence() }}
{{ sqlbayes._moment_evidence() }}
sqlbayes_surprises as (
    select
        drifted.*,
        coalesce(histograms.noise_psi, moments.noise_psi, 0) as noise_psi,
        coalesce(histograms.usual_unseen, 0) as usual_unseen,
        coalesce(histograms.surprise, moments.surprise, 0) as value_surprise,
        old_rows * old_scale as old_size,
        new_rows * new_scale as new_size
    from sqlbayes_drift as drifted
    inner join sqlbayes_scales as scales on scales.part = drifted.part
    left join sqlbayes_histograms as histograms {{ sqlbayes._on('histograms', 'drifted', ['part', 'feature']) }}
    left join sqlbayes_moment_tests as moments {{ sqlbayes._on('moments', 'drifted', ['part', 'feature']) }}
    {{ 'where drifted.feature in (' ~ sqlbayes._literals(names) | join(', ') ~ ')' if names }}
),

sqlbayes_evidence as (
    select
        surprises.*,
        greatest(
            value_surprise,
            {{ sqlbayes._share_surprise('old_missing * old_size', 'new_missing * new_size', 'old_size', 'new_size') }}
        ) > ln(1e3 * count(*) over ()) as is_real
    from sqlbayes_surprises as surprises
),
{% endmacro %}


{#
    sqlbayes_scales turns a part's weights into numbers of independent rows: (sum of w)^2 / (sum of w^2) in all. A
    model does not store its number of rows, so its weights are taken to be like the source's. If the source has
    none, they are frequencies, of no fewer rows than the source has.

    sqlbayes_samples is sqlbayes_bucketed in those units, for the features with values on both sides.
#}
{% macro _drift_samples(model, training) %}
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
        -- The tokens of one text are not independent. This is texts per token, or 1 for other features.
        least(coalesce(
            sum(case when category is null then new_n end) over (partition by bucketed.part, feature) / nullif(new_total, 0), 1
        ), 1) as independence
    from sqlbayes_bucketed as bucketed
    inner join sqlbayes_scales as scales on scales.part = bucketed.part
),
{% endmacro %}


{#
    sqlbayes_histograms, for categories, bins and tokens. It takes the strongest of: one value's share, the share up
    to one bin, the new rows' mean rank among the bins, one pool's share, and a G-test over all pools. Rare values are
    pooled by their count on both sides together, since pools chosen on training alone would differ by construction.
#}
{% macro _histogram_evidence() %}
{% set up_to = 'over (partition by part, feature order by place rows between unbounded preceding and current row)' %}
sqlbayes_histogram_cells as (
    select
        samples.*,
        case when pools = 0 then {{ sqlbayes._cast('category', 'integer') }} else 0 end as place,
        case
            when pools = 0 then ':' || category
            when old_count + new_count < 1.5 then 'single'
            when old_count + new_count < 5e-3 * (old_size + new_size) then 'rare'
            else ':' || category
        end as pool
    from sqlbayes_samples as samples
    where category is not null and old_size > 0 and new_size > 0
),

sqlbayes_histogram_pools as (
    select
        part, feature, sum(old_count) as old_count, sum(new_count) as new_count,
        max(old_size) as old_size, max(new_size) as new_size, max(independence) as independence,
        count(*) as cells,
        sum((1 - pools) * new_count / new_size * ((old_below - old_count / 2) / old_size - 5e-1)) as rank_shift,
        sum(case when pools = 1 and old_n > min_count and old_n < min_count + 1.5 then old_count else 0 end) as barely_seen,
        max(greatest(
            sqrt(independence) * {{ sqlbayes._share_surprise('old_count', 'new_count', 'old_size', 'new_size') }},
            (1 - pools) * {{ sqlbayes._share_surprise('old_below', 'new_below', 'old_size', 'new_size') }}
        )) as cell_surprise
    from (
        select cells.*, sum(old_count) {{ up_to }} as old_below,
            sum(new_count) {{ up_to }} as new_below
        from sqlbayes_histogram_cells as cells
    ) as running
    group by part, feature, pool
),

sqlbayes_histogram_sums as (
    select
        part, feature,
        {{ sqlbayes._normal_surprise('12 * power(sum(rank_shift), 2) / max(1 / old_size + 1 / new_size)') }} as rank_surprise,
        max(cell_surprise) - ln(sum(cells)) as cell_surprise,
        max(independence * {{ sqlbayes._share_surprise('old_count', 'new_count', 'old_size', 'new_size') }}) - ln(count(*)) as pool_surprise,
        2 * sum(independence * {{ sqlbayes._count_surprise('old_count', 'new_count', 'old_size', 'new_size') }}) as g,
        -- With few rows to a pool, G averages up to a fifth more than its degrees of freedom.
        12e-1 * count(*) as usual_g,
        sum(barely_seen / old_size) as usual_unseen,
        -- A pool that stays empty by chance adds far more to psi than one that has rows.
        sum(
            vacancy * old_count / old_size * ln(greatest(1e4 * old_count / old_size, 1))
            + (1 - vacancy) * (1 - vacancy) * (1 / old_size + 1 / new_size)
        ) as noise_psi
    from (
        select pooled.*, {{ sqlbayes._odds('new_size * old_count / old_size', 50) }} as vacancy
        from sqlbayes_histogram_pools as pooled
    ) as chances
    group by part, feature
),

sqlbayes_histograms as (
    select
        part, feature, usual_unseen, noise_psi,
        greatest(
            rank_surprise, cell_surprise, pool_surprise,
            case when g > usual_g then (g - usual_g - usual_g * ln(g / usual_g)) / 2 else 0 end
        ) as surprise
    from sqlbayes_histogram_sums
),
{% endmacro %}


{#
    sqlbayes_moment_tests, for features stored as a mean and a variance: the stronger of a t-test and a test of the
    variances' ratio. A variance is noisier the heavier the tails. `tails` stands in for the kurtosis less 1, which
    is not stored: it is about 2 for a normal distribution, and grows as the range gets lopsided or long.
#}
{% macro _moment_evidence() %}
sqlbayes_moment_pairs as (
    select
        part, feature,
        old_count * new_count / (old_count + new_count) as size,
        (new_mean - old_mean) * (new_mean - old_mean) as square,
        -- The shift adds to the variance of the two samples together.
        greatest(old_variance, new_variance)
            + (new_mean - old_mean) * (new_mean - old_mean) * (least(old_count, new_count) / (old_count + new_count)) as variance,
        old_variance, new_variance,
        greatest(
            2,
            2 * {{ sqlbayes._lopsidedness('old') }},
            1 + {{ sqlbayes._lopsidedness('new') }},
            coalesce(power(greatest(old_maximum - old_mean, old_mean - old_minimum), 2) / nullif(old_variance, 0), 0) / ln(old_count + 2)
        ) as tails
    from sqlbayes_samples
    where old_mean is not null and new_mean is not null and old_count > 0 and new_count > 0
),

sqlbayes_moment_tests as (
    select
        part, feature, 2 / size as noise_psi,
        greatest(
            {{ sqlbayes._normal_surprise('2 * size * ln(1 + square / variance / 2)') }},
            greatest(size - 1, 0) / tails * case
                when new_variance < old_variance then power(1 - new_variance / old_variance, 2)
                when new_variance > old_variance then power(ln(new_variance / greatest(old_variance, 1e-4 * new_variance)), 2) / 2
                else 0
            end * least(size / 10, 1)
        ) as surprise
    from sqlbayes_moment_pairs
    where variance > 0
),
{% endmacro %}


{# The surprise of a standard normal variable with this square. At 3 to 5 deviations it is about 1.5 above half of that. #}
{% macro _normal_surprise(square) %}
    {% do return(square ~ ' / 2 + 15e-1') %}
{% endmacro %}


{# How many times further the range of the 'old' or the 'new' values reaches on one side of their mean than on the other. #}
{% macro _lopsidedness(side) %}
    {% set reaches = '#_maximum - #_mean, #_mean - #_minimum'.replace('#', side) %}
    {% do return('coalesce(greatest(' ~ reaches ~ ')\n                / nullif(greatest(least(' ~ reaches ~ '), 0), 0), 1)') %}
{% endmacro %}


{# The log likelihood ratio of two counts having their own shares of their samples' sizes, against one share. #}
{% macro _share_surprise(old, new, old_size, new_size) %}
    {% set rest = sqlbayes._count_surprise(old_size ~ ' - ' ~ old, new_size ~ ' - ' ~ new, old_size, new_size) %}
    {% do return('(' ~ sqlbayes._count_surprise(old, new, old_size, new_size) ~ '\n            + ' ~ rest ~ ')') %}
{% endmacro %}

{# One value's part of that ratio: count * ln(count / expected count), on each side. #}
{% macro _count_surprise(old, new, old_size, new_size) %}
    {% set share = 'greatest(' ~ old ~ ' + ' ~ new ~ ', 1e-9) / (' ~ old_size ~ ' + ' ~ new_size ~ ')' %}
    {% set terms = [] %}
    {% for count, size in [(old, old_size), (new, new_size)] %}
        {% do terms.append('(' ~ count ~ ') * ln(greatest(' ~ count ~ ', 1e-9) / ' ~ size ~ ' / (' ~ share ~ '))') %}
    {% endfor %}
    {% do return('(' ~ terms | join('\n            + ') ~ ')') %}
{% endmacro %}
