{#
    What has changed since the serving version was promoted. A holdout cannot judge its own labels, but it can be
    compared with the holdout of that day. A shift counts if it is beyond both sampling noise and the share `limit`.
#}

{#
    A sentence for each shift. `survey` is today's, `promotion` the `_registry_record` of the serving version,
    `models` are the candidate and the serving one, and `baseline` is today's log loss of the candidate's priors.
#}
{% macro _shifts(survey, promotion, models, baseline, limit) %}
    {% set now = survey.serving %}
    {% set before = promotion.profile or sqlbayes._assumed_profile(promotion, now) %}
    {% set then = ' when version ' ~ promotion.version ~ ' was promoted' %}
    {% set shifts = [] %}
    {% for text, was, share in sqlbayes._shifted_shares(before, now, limit)[:3] %}
        {% do shifts.append(
            "the class '" ~ text ~ "' is " ~ sqlbayes._percent(share) ~ ' of the holdout, and was '
            ~ sqlbayes._percent(was) ~ then
        ) %}
    {% endfor %}

    {% set change = (now.loss[0] - before.loss[0]) | abs %}
    {% set noise = sqlbayes._critical_z(1) * (now.loss[1] + before.loss[1]) ** 0.5 %}
    {# Inverted labels move a weak model's loss by little, but they leave it worse than a guess. #}
    {% set is_large = change > limit * before.loss[0] or now.loss[0] > [baseline, before.loss[0]] | max + noise %}
    {# The last term spares a model that is all but perfect, whose loss may double without a row going wrong. #}
    {% if is_large and change > noise and change > 0.001 %}
        {% do shifts.append(
            'the log loss of version ' ~ promotion.version ~ ' is ' ~ now.loss[0] | round(4) ~ ', and was '
            ~ before.loss[0] | round(4) ~ ' when it was promoted'
        ) %}
    {% endif %}

    {% set allowed = sqlbayes._allowed_gap(survey, models, limit) %}
    {% if survey.gap > allowed %}
        {% do shifts.append(
            'its probabilities differ from those of version ' ~ promotion.version ~ ' by ' ~ survey.gap | round(4)
            ~ ' on average, where ' ~ allowed | round(4) ~ ' is allowed'
        ) %}
    {% endif %}
    {% do return(shifts) %}
{% endmacro %}


{# An earlier release kept a version's loss and no shares. Its rows are taken to have varied as today's do. #}
{% macro _assumed_profile(promotion, now) %}
    {% set variance = now.loss[1] * now.weight / promotion.row_count %}
    {% do return(sqlbayes._holdout_profile({}, [promotion.log_loss, variance], now.size, promotion.row_count)) %}
{% endmacro %}


{#
    (class, its share before, its share now) where they differ, by a two-proportion z-test with Yates's correction.
    Of two classes the rarer speaks for both.
#}
{% macro _shifted_shares(before, now, limit) %}
    {% set texts = (before.shares | list + now.shares | list) | unique(true) | list if before.shares else [] %}
    {% set shifted = [] %}
    {% for text in texts %}
        {% set was, old_rows = before.shares.get(text, [0, before.size]) %}
        {% set share, new_rows = now.shares.get(text, [0, now.size]) %}
        {% set pooled = (was * old_rows + share * new_rows) / (old_rows + new_rows) %}
        {% set inverse = 1 / old_rows + 1 / new_rows %}
        {% set noise = ([pooled * (1 - pooled), 0] | max * inverse) ** 0.5 %}
        {% set change = (share - was) | abs %}
        {% if change > limit * was and change - inverse / 2 > sqlbayes._critical_z(texts | length) * noise %}
            {% do shifted.append((text, was, share)) %}
        {% endif %}
    {% endfor %}
    {% do return((shifted | sort(attribute='1'))[:1] if texts | length == 2 else shifted) %}
{% endmacro %}


{# Chance passes it once in 1,000 nights, with Bonferroni's correction for the classes. Two classes are one test. #}
{% macro _critical_z(classes) %}
    {% do return(3.29 if classes <= 2 else 3.89 if classes <= 10 else 4.42 if classes <= 100 else 4.89) %}
{% endmacro %}


{#
    How far apart two models' probabilities may be. The unit is the label's Gini impurity, which is how far a perfect
    model is from the priors. Two models of one world differ too, by about one over the root of the independent rows
    that trained them outside the largest class.
#}
{% macro _allowed_gap(survey, models, limit) %}
    {% set query %}
        {% for model in models %}
        {{ 'union all' if not loop.first }}
        select {{ loop.index }} as place, 1 - sum(n * n) / (sum(n) * sum(n)) as gini, sum(n) - max(n) as minority
        from (select sum(n) as n from {{ model.table }} as stored where kind = 'class' group by class_label) as classes
        {% endfor %}
    {% endset %}
    {% set trained, now = sqlbayes._numbers_of(query) | sort(attribute='place'), survey.serving %}
    {% set rows_per_weight = now.shares.values() | map('last') | min / now.weight %}
    {% set rows = [trained | map(attribute='minority') | min * rows_per_weight, 1] | max %}
    {# Priors that were given can make a model less sure than its counts would. #}
    {% do return([trained[-1].gini, survey.doubt] | max * (limit + 4 / rows ** 0.5)) %}
{% endmacro %}


{% macro _percent(share) %}
    {% do return((100 * share) | round(1 if share >= 0.01 else 3) ~ '%') %}
{% endmacro %}
