{#
    What the holdout looks like to a model, in the figures by which `promote` compares one day with another. The rows of
    one key are not independent, so every variance is cluster-robust: it is taken between keys, not between rows.
#}

{#
    shares     {class as text: [its share of the weight, how many independent rows that share is worth]}
    loss       [the log loss, its variance]
    size       the independent rows that the holdout is worth to a class that it lacks
    weight     the weight of all its rows
#}
{% macro _holdout_profile(shares, loss, size, weight) %}
    {% do return({'shares': shares, 'loss': loss, 'size': size, 'weight': weight}) %}
{% endmacro %}


{#
    One query on a holdout with labelled rows. Returns the `_holdout_profile` of the `candidate`, and if a model is
    `serving`, also its profile and:

    gap        the mean difference between the two models' probabilities of a row's label
    doubt      the mean of 2p(1 - p) over the serving model's probabilities
#}
{% macro _survey_holdout(candidate, serving, source) %}
    {% set rows = sqlbayes.fetch(source.opening ~ sqlbayes._survey_query(candidate, serving, source)) %}
    {% set survey = {'candidate': none, 'serving': none, 'gap': none, 'doubt': none} %}
    {% for side in ['candidate', 'serving'] %}
        {% set own = rows | selectattr('side', 'eq', side) | list %}
        {% do survey.update({side: sqlbayes._profile_of(own)} if own else {}) %}
    {% endfor %}
    {% for name in ['gap', 'doubt'] if survey.serving %}
        {% set total = rows | selectattr('side', 'eq', 'serving') | map(attribute=name) | map('float') | sum %}
        {% do survey.update({name: total / survey.serving.weight}) %}
    {% endfor %}
    {% do return(survey) %}
{% endmacro %}


{#
    A mean m = sum(x) / sum(w) has the variance sum((x - m * w)^2) / sum(w)^2, where x and w are each key's totals.
    The query gives the three sums of products into which that expands, by label.
#}
{% macro _profile_of(labels) %}
    {% set sums, shares = {}, {} %}
    {% for name in ['weight', 'weight_weight', 'loss', 'loss_weight', 'loss_loss'] %}
        {% do sums.update({name: labels | map(attribute=name) | map('float') | sum}) %}
    {% endfor %}
    {% set size = sums.weight ** 2 / sums.weight_weight %}
    {% for label in labels | sort(attribute='label', case_sensitive=true) %}
        {% set share = label.weight | float / sums.weight %}
        {% set squares = label.label_label | float - 2 * share * label.weight_weight | float
            + share ** 2 * sums.weight_weight %}
        {% set worth = share * (1 - share) * sums.weight ** 2 / squares if squares > 1e-9 * sums.weight_weight
            else size %}
        {% do shares.update({label.label[1:]: [share, worth]}) %}
    {% endfor %}
    {% set loss = sums.loss / sums.weight %}
    {% set squares = sums.loss_loss - 2 * loss * sums.loss_weight + loss ** 2 * sums.weight_weight %}
    {% do return(sqlbayes._holdout_profile(shares, [loss, [squares, 0] | max / sums.weight ** 2], size, sums.weight)) %}
{% endmacro %}


{% macro _survey_query(candidate, serving, source) %}
    {% set plans = {'candidate': sqlbayes._judging(candidate, source)} %}
    {% set lenient = dict(source, may_lack_features=true) %}
    {% do plans.update({'serving': sqlbayes._judging(serving, lenient)} if serving else {}) %}
    {% set keys = [] %}
    {% for name in candidate.key if sqlbayes._find_column(source, name) %}
        {% do keys.append(name) %}
    {% endfor %}
    {% set carried = {'row_owner': sqlbayes._key_text(source, keys)} if keys else {} %}
    {% if serving %}
        {% set cells = plans.candidate.cells.values() | list + plans.serving.cells.values() | list %}
        {% do carried.update({'row_content': sqlbayes._content_key(cells | unique(true) | list)}) %}
    {% endif %}
    {% set same_row = 'over (partition by row_content, actual_text)' %}

    {% set query %}{% call sqlbayes._query('survey') %}
sqlbayes_both as (
    {% for side, plan in plans.items() %}
    {{ 'union all' if not loop.first }}
    select '{{ side }}' as side, scored.* from ({{ sqlbayes._label_probabilities(plan, carried) }}) as scored
    {% endfor %}
),

sqlbayes_keyed as (
    select
        side, actual_text, weight, loss,
        {{ sqlbayes._owner_total('weight', keys) }} as owner_weight,
        {{ sqlbayes._owner_total('weight', keys, ['actual_text']) }} as owner_label_weight,
        {{ sqlbayes._owner_total('loss', keys) }} as owner_loss,
        {{ 'max(probability) ' ~ same_row ~ ' - min(probability) ' ~ same_row if serving else 0 }} as gap,
        2 * probability * (1 - probability) as doubt
    from sqlbayes_both
),

select
    side, ':' || actual_text as label,
    sum(weight) as weight,
    sum(weight * owner_weight) as weight_weight,
    sum(weight * owner_label_weight) as label_label,
    sum(loss) as loss,
    sum(loss * owner_weight) as loss_weight,
    sum(loss * owner_loss) as loss_loss,
    sum(weight * gap) as gap,
    sum(weight * doubt) as doubt
from sqlbayes_keyed
group by side, actual_text
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# A query for each labelled row's `probability` of its label, its weighted `loss`, and the `carried` columns. #}
{% macro _label_probabilities(plan, carried) %}
    {% set plan = dict(plan, carried=dict(plan.carried, **carried), parts=carried | list) %}
    {% set classes = sqlbayes._literals(plan.model.classes) | join(', ') %}
    {% set query %}{% call sqlbayes._query('label_probabilities') %}
{{ sqlbayes._judged(plan) }}
select
    {{ sqlbayes._row(plan.parts + ['actual_text', 'weight'], 4) }},
    greatest(hit * probability, 1e-100) as probability,
    weight * {{ sqlbayes._probability_loss('hit * probability') }} as loss
from sqlbayes_judged
where hit = 1 or (is_chosen and actual_text not in ({{ classes }}))
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# SQL for the total of a column over the rows of one key. A row without a key stands alone. #}
{% macro _owner_total(column, keys, within=[]) -%}
    {%- if keys -%}
        case when row_owner is null then {{ column }}
            else sum({{ column }}) over (partition by {{ (['side', 'row_owner'] + within) | join(', ') }}) end
    {%- else -%}
        {{ column }}
    {%- endif -%}
{%- endmacro %}
