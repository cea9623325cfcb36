{#
    CTEs from sqlbayes_samples to sqlbayes_histogram_tests, a row per part and feature with categories, bins or tokens.
    Its neg_log_p is that of the strongest of these tests, which each see another kind of change:

    one value     a 2 x 2 G-test of each value against the rest, with Bonferroni's correction
    one edge      the same of the rows up to each bin against those above, a likelihood-ratio Kolmogorov-Smirnov test
    one pool      the same of each pool against the rest
    all pools     a G-test of homogeneity on the k x 2 table
    ranks         the Wilcoxon-Mann-Whitney test on the bins, by its normal approximation

    A pool is a bin, a common value, all rare values or all that were seen once. Values are pooled by their count in
    both samples together, since pools chosen on training alone would differ by construction. Statistics on tokens are
    divided by their design effect, as in the Rao-Scott correction, or for one token by its square root.
#}
{% macro _histogram_tests() %}
{% set up_to = 'over (partition by part, feature order by place rows between unbounded preceding and current row)' %}
{% set share_llr = sqlbayes._two_proportion_llr('old_count', 'new_count') %}
{% set cumulative_llr = sqlbayes._two_proportion_llr('old_cumulative', 'new_cumulative') %}
{# Under the null hypothesis, the AUC less a half has the variance (1 / old_size + 1 / new_size) / 12. #}
{% set rank_z_squared = '12 * power(sum(auc_excess), 2) / max(1 / old_size + 1 / new_size)' %}
sqlbayes_histogram_cells as (
    select
        samples.*,
        case when is_nominal = 0 then {{ sqlbayes._cast('category', 'integer') }} else 0 end as place,
        case
            when is_nominal = 0 then ':' || category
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
        max(old_size) as old_size, max(new_size) as new_size, max(texts_per_token) as texts_per_token,
        count(*) as cells,
        -- Summed over the bins, this is the chance that a new row outranks an old one, less a half.
        sum(
            (1 - is_nominal) * new_count / new_size * ((old_cumulative - old_count / 2) / old_size - 5e-1)
        ) as auc_excess,
        -- The values that training would not know if it had seen them once less.
        sum(case
            when is_nominal = 1 and old_n > min_count and old_n < min_count + 1.5 then old_count else 0
        end) as singletons,
        max(greatest(
            sqrt(texts_per_token) * {{ share_llr }},
            (1 - is_nominal) * {{ cumulative_llr }}
        )) as value_or_edge_llr
    from (
        select
            cells.*,
            sum(old_count) {{ up_to }} as old_cumulative,
            sum(new_count) {{ up_to }} as new_cumulative
        from sqlbayes_histogram_cells as cells
    ) as running
    group by part, feature, pool
),

sqlbayes_histogram_statistics as (
    select
        part, feature,
        {{ sqlbayes._normal_neg_log_p(rank_z_squared) }} as rank_neg_log_p,
        max(value_or_edge_llr) - ln(sum(cells)) as value_or_edge_neg_log_p,
        max(texts_per_token * {{ share_llr }}) - ln(count(*)) as pool_neg_log_p,
        2 * sum(texts_per_token * {{ sqlbayes._llr_term('old_count', 'new_count') }}) as g,
        -- With few rows to a pool, G averages up to a fifth more than its degrees of freedom.
        12e-1 * count(*) as g_degrees,
        -- The Good-Turing estimate of the unseen share.
        sum(singletons / old_size) as usual_unseen,
        -- A pool with rows adds about 1 / old_size + 1 / new_size to psi. One that stays empty adds far more.
        sum(
            p_empty * old_count / old_size * ln(greatest(1e4 * old_count / old_size, 1))
            + (1 - p_empty) * (1 - p_empty) * (1 / old_size + 1 / new_size)
        ) as noise_psi
    from (
        -- The Poisson probability that a pool gets no new row.
        select pooled.*, {{ sqlbayes._odds('new_size * old_count / old_size', 50) }} as p_empty
        from sqlbayes_histogram_pools as pooled
    ) as chances
    group by part, feature
),

sqlbayes_histogram_tests as (
    select
        part, feature, usual_unseen, noise_psi,
        greatest(
            rank_neg_log_p, value_or_edge_neg_log_p, pool_neg_log_p,
            {{ sqlbayes._chi_squared_neg_log_p('g', 'g_degrees') }}
        ) as neg_log_p
    from sqlbayes_histogram_statistics
),
{% endmacro %}
