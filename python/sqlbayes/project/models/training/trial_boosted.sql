-- All rows go first, so that data too large to boost is refused before any time is spent on it.
-- depends_on: {{ ref('final_boosted') }}
{{ boost_within_limits(ref('plan'), ref('trial_fit'), ref('training_rows')) }}
