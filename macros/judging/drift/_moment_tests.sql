{#
    CTEs from sqlbayes_samples to sqlbayes_moment_tests, a row per part and feature that is stored as a mean and a
    variance. Its neg_log_p is that of the stronger of two tests, where `size` is 1 / (1 / old_count + 1 / new_count).

    means       a t-test on the larger variance. d * ln(1 + t^2 / d) turns t^2 into about z^2, with d = 2 * size for
                the degrees of freedom.
    variances   a z-test of their ratio, whose log has the variance (kurtosis - 1) / size. A fall is measured by
                1 - ratio. A rise is measured by the log, and the ratio counts as at most 10,000. The result is scaled
                down where size is under 10, since the normal approximation fails there.

    The kurtosis is not stored, so it is guessed from the ranges. It is 3 for a normal distribution, and grows as a
    range gets lopsided, or longer than the sqrt(2 ln n) deviations that a normal sample reaches.
#}
{% macro _moment_tests() %}
sqlbayes_moment_pairs as (
    select
        part, feature,
        old_count * new_count / (old_count + new_count) as size,
        (new_mean - old_mean) * (new_mean - old_mean) as squared_shift,
        -- The shift adds to the variance of the two samples together.
        greatest(old_variance, new_variance)
            + (new_mean - old_mean) * (new_mean - old_mean) * (least(old_count, new_count) / (old_count + new_count))
            as variance,
        old_variance, new_variance,
        greatest(
            2,
            2 * {{ sqlbayes._range_asymmetry('old_minimum', 'old_mean', 'old_maximum') }},
            1 + {{ sqlbayes._range_asymmetry('new_minimum', 'new_mean', 'new_maximum') }},
            coalesce(power(greatest(old_maximum - old_mean, old_mean - old_minimum), 2) / nullif(old_variance, 0), 0)
                / ln(old_count + 2)
        ) as kurtosis_less_one
    from sqlbayes_samples
    where old_mean is not null and new_mean is not null and old_count > 0 and new_count > 0
),

sqlbayes_moment_tests as (
    select
        part, feature, 2 / size as noise_psi,
        greatest(
            -- The test of the means.
            {{ sqlbayes._normal_neg_log_p('2 * size * ln(1 + squared_shift / variance / 2)') }},
            -- The test of the variances.
            greatest(size - 1, 0) / kurtosis_less_one * case
                when new_variance < old_variance then power(1 - new_variance / old_variance, 2)
                when new_variance > old_variance
                    then power(ln(new_variance / greatest(old_variance, 1e-4 * new_variance)), 2) / 2
                else 0
            end * least(size / 10, 1)
        ) as neg_log_p
    from sqlbayes_moment_pairs
    where variance > 0
),
{% endmacro %}


{# How many times further a range reaches on one side of its mean than on the other. #}
{% macro _range_asymmetry(minimum, mean, maximum) -%}
    coalesce(greatest({{ maximum }} - {{ mean }}, {{ mean }} - {{ minimum }})
                / nullif(greatest(least({{ maximum }} - {{ mean }}, {{ mean }} - {{ minimum }}), 0), 0), 1)
{%- endmacro %}
