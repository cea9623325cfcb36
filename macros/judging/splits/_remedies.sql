{# Mending a split whose draws fell badly. #}

{# (plan, census), after dealing otherwise where the draws fell badly. It refuses a split that leaves a side empty. #}
{% macro _checked_split(plan) %}
    {% set now = namespace(plan=plan, census=sqlbayes._split_census(plan)) %}
    {% set remedies = [sqlbayes._shared_counts, sqlbayes._evened_limit, sqlbayes._classes_on_both_sides] %}
    {% for remedy in ([] if plan.time else remedies) %}
        {% set changes = {} if now.plan.shares_counts else remedy(now.plan, now.census) %}
        {% if changes %}
            {% set now.plan = dict(now.plan, **changes) %}
            {% set now.census = sqlbayes._split_census(now.plan) %}
        {% endif %}
    {% endfor %}
    {% if sqlbayes._is_running() and not flags.EMPTY %}
        {% do sqlbayes._refuse_empty_side(now.plan, now.census) %}
    {% endif %}
    {% do return((now.plan, now.census)) %}
{% endmacro %}


{# Each remedy returns the changes that a plan needs, if any. #}

{% macro _shared_counts(plan, census) %}
    {% do return({'shares_counts': true} if census.is_counted else {}) %}
{% endmacro %}


{# With few keys or rows, a holdout under half or over twice its share is made the lowest draws that give the share. #}
{% macro _evened_limit(plan, census) %}
    {% set held = census.classes | map(attribute='holdout_units') | sum %}
    {% set wanted = plan.share * census.draws %}
    {% if census.draws > sqlbayes._few_groups() or (wanted / 2 <= held <= wanted * 2 and held < census.draws) %}
        {% do return({}) %}
    {% endif %}
    {% set query %}{% call sqlbayes._query('draws') %}
{{ sqlbayes._sides(plan) }}
select distinct {{ sqlbayes._draw_of('unit') }} as draw from sqlbayes_sides where class_text is not null
    {% endcall %}{% endset %}
    {% set draws = run_query(plan.source.opening ~ query).rows | map('first') | map('int') | sort %}
    {% set count = [[(plan.share * draws | length) | round | int, 1] | max, draws | length - 1] | min %}
    {% do return({'limit': draws[count]} if draws else {}) %}
{% endmacro %}


{# Every class gets something to train on, and something to be measured by if its share is a whole observation. #}
{% macro _classes_on_both_sides(plan, census) %}
    {% set held, trained = [], [] %}
    {% for own in census.classes %}
        {% if not own.train %}
            {% do trained.append(own.highest) %}
        {% elif not own.holdout and own.train_units > 1 and own.train_units * plan.share > 1 - 1e-9 %}
            {% do held.append(own.lowest) %}
        {% endif %}
    {% endfor %}
    {# A key that is held out for one class must not take with it the last training rows of another. #}
    {% for own in census.classes if own.highest in held %}
        {% do trained.append(own.highest) %}
    {% endfor %}
    {% do return({'held': held | unique | list, 'trained': trained | unique | list} if held or trained else {}) %}
{% endmacro %}
