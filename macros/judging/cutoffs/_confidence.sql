{# Allowing for sampling error. docs/decisions.md says what this guarantees. #}

{#
    A one-sided binomial test: true if `size` rows would show so low a `share` of errors only as rarely as a normal
    variable exceeds z, were the true rate `rate`. Zubkov and Serov (2013) bound that tail by the Kullback-Leibler
    divergence of the rate from q, the share with one more error. Jinja has no logarithm, so the test
    size * KL >= z^2 / 2 is made on exp(KL).
#}
{% macro _is_surely_below(share, size, rate, z) %}
    {% if rate >= 1 or size < 1 %}
        {% do return(rate >= 1) %}
    {% endif %}
    {% set q = [share, 0] | max + 1 / size %}
    {% if q >= rate %}
        {% do return(false) %}
    {% endif %}
    {% set exp_divergence = ((q / rate) ** q) * (((1 - q) / (1 - rate)) ** (1 - q)) %}
    {% do return(exp_divergence >= 2.718281828459045 ** (z * z / 2 / size)) %}
{% endmacro %}


{# The upper confidence bound: the lowest rate that the share `_is_surely_below`, by bisection. #}
{% macro _upper_bound(share, size, z) %}
    {% set span = namespace(low=0.0, high=1.0) %}
    {% for halving in range(30) %}
        {% set middle = (span.low + span.high) / 2 %}
        {% if sqlbayes._is_surely_below(share, size, middle, z) %}
            {% set span.high = middle %}
        {% else %}
            {% set span.low = middle %}
        {% endif %}
    {% endfor %}
    {% do return(span.high) %}
{% endmacro %}


{#
    Fixed-sequence testing with several starts. Trying every rung would find one that passes by luck. So ten walks start
    at sizes that are fixed beforehand, and go down the ladder until a rung fails. By Bonferroni's correction each has a
    tenth of the 5% risk, which gives `z`.
#}
{% macro _walks(ladder) %}
    {% set size, starts = ladder[-1].size, [] %}
    {% for number in range(1, 11) %}
        {% set wanted = [30 * (size / 30) ** (number / 10), size] | min * (1 - 1e-9) %}
        {% do starts.append(ladder | length - (ladder | selectattr('size', 'ge', wanted) | list | length)) %}
    {% endfor %}
    {% do return({'starts': starts | unique | list, 'z': 2.5759}) %}
{% endmacro %}


{# The lowest rung of a `_ladder` whose rows are wrong less often than `rate`, or none. #}
{% macro _lowest_safe_rung(ladder, rate) %}
    {% set walks, safe = sqlbayes._walks(ladder), [] %}
    {% for start in walks.starts %}
        {% for rung in ladder[start:] %}
            {% if not sqlbayes._is_surely_below(rung.wrong, rung.size, rate, walks.z) %}
                {% break %}
            {% endif %}
            {% do safe.append(start + loop.index0) %}
        {% endfor %}
    {% endfor %}
    {% do return(ladder[safe | max] if safe else none) %}
{% endmacro %}


{# The lowest rate for which there is such a rung. #}
{% macro _best_error(ladder) %}
    {% set walks, bounds = sqlbayes._walks(ladder), [] %}
    {% for start in walks.starts %}
        {% do bounds.append(sqlbayes._upper_bound(ladder[start].wrong, ladder[start].size, walks.z)) %}
    {% endfor %}
    {% do return(bounds | min) %}
{% endmacro %}
