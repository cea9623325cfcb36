{# Counting what each side of a split gets, and acting on it. #}

{# (plan, census), after dealing otherwise where the draws fell badly. It refuses a split that leaves a side empty. #}
{% macro _checked_split(plan) %}
    {% set now = namespace(plan=plan, census=sqlbayes._split_census(plan)) %}
    {% for remedy in ([] if plan.time else [sqlbayes._shared_counts, sqlbayes._evened_limit, sqlbayes._classes_on_both_sides]) %}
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


{#
    classes       for each: its class_label as text; its rows in `train`, `holdout` and `gap`; its independent observations
                  in train_units and holdout_units; and without a time its `lowest` and `highest` draws
    train, ...    the rows of each side, `unlabelled` too
    undated       the labelled rows without a time
    copies        without a key or a time, the rows that were kept with another that they repeat
    first_time    the holdout's, as text
    is_counted    true for a table of counts
#}
{% macro _split_census(plan) %}
    {% set query %}{% call sqlbayes._query('census') %}
{{ sqlbayes._sides(plan) }}
sqlbayes_units as (
    select
        class_text, side, unit, count(*) as row_count, max(case when is_counted then 1 else 0 end) as is_counted,
    {% if plan.time %}
        min(moment) as first_moment, count(*) - count(moment) as undated, case when unit is null then count(*) else 1 end as units
    {% else %}
        max(units) as units
    {% endif %}
    from sqlbayes_sides
    group by class_text, side, unit
),

select
    ':' || class_text as class_text, side, sum(row_count) as row_count, sum(units) as units, count(*) as draws,
    max(is_counted) as is_counted,
    {% if plan.time %}
    ':' || {{ sqlbayes._cast('min(min(first_moment)) over (partition by side)', 'text') }} as first_time, sum(undated) as undated
    {% else %}
    min(unit) as lowest, max(unit) as highest
    {% endif %}
from sqlbayes_units
group by class_text, side
    {% endcall %}{% endset %}

    {% set classes = {} %}
    {% set census = {
        'train': 0, 'holdout': 0, 'gap': 0, 'unlabelled': 0, 'undated': 0, 'draws': 0, 'is_counted': false, 'first_time': none,
    } %}
    {% for found in sqlbayes.fetch(plan.source.opening ~ query) %}
        {% do census.update({found.side: census[found.side] + found.row_count | int}) %}
        {% if found.side != 'unlabelled' %}
            {% set own = classes.setdefault(found.class_text, {
                'class_label': found.class_text[1:], 'train': 0, 'holdout': 0, 'gap': 0, 'train_units': 0, 'holdout_units': 0,
                'lowest': sqlbayes._draw_range(), 'highest': 0,
            }) %}
            {% do own.update({
                found.side: found.row_count | int, found.side ~ '_units': found.units | round | int,
                'lowest': [own.lowest, found.get('lowest', 0) | int] | min, 'highest': [own.highest, found.get('highest', 0) | int] | max,
            }) %}
            {% do census.update({
                'undated': census.undated + found.get('undated', 0) | int, 'draws': census.draws + found.draws | int,
                'is_counted': census.is_counted or found.is_counted > 0,
            }) %}
            {% do census.update({'first_time': found.first_time[1:]} if plan.time and found.side == 'holdout' else {}) %}
        {% endif %}
    {% endfor %}
    {% do return(dict(
        census, classes=classes.values() | sort(attribute='class_label', case_sensitive=true) | list,
        copies=none if plan.key or plan.time else 0 if census.is_counted else census.train + census.holdout - census.draws,
    )) %}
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
select distinct unit from sqlbayes_sides where class_text is not null
    {% endcall %}{% endset %}
    {% set draws = run_query(plan.source.opening ~ query).rows | map('first') | map('int') | sort %}
    {% set count = [[(plan.share * draws | length) | round | int, 1] | max, draws | length - 1] | min %}
    {% do return({'limit': draws[count]} if draws else {}) %}
{% endmacro %}


{# Every class gets something to train on, and something to be measured by if its share of it is a whole observation. #}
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


{% macro _refuse_empty_side(plan, census) %}
    {% set name = plan.source.name %}
    {% if not census.classes %}
        {% do sqlbayes._error(name ~ " has no labelled row. Check that the label '" ~ plan.label.name ~ "' is not all NULL.") %}
    {% elif plan.time and not census.holdout %}
        {% do sqlbayes._error(
            "the labelled rows of " ~ name ~ " have fewer than two times in '" ~ plan.time.name ~ "', so none is later "
            ~ 'than another. Check time, or remove it.'
        ) %}
    {% elif plan.time and census.train == census.undated %}
        {% do sqlbayes._error(
            'the horizon leaves ' ~ name ~ " nothing to train on: every '" ~ plan.time.name ~ "' before the holdout's first, "
            ~ census.first_time ~ ', is in the gap. Check horizon, lower share, or wait for more history.'
        ) %}
    {% elif plan.key and not census.holdout %}
        {% do sqlbayes._error(
            "the key '" ~ plan.key | join("', '") ~ "' has too few values in " ~ name ~ ' to hold one out and still train '
            ~ 'on every class. Name the column that tells who a row is about, or remove key.'
        ) %}
    {% endif %}
{% endmacro %}


{% macro _log_split(plan, census) %}
    {% set how = "the latest by '" ~ plan.time.name ~ "', from " ~ census.first_time if plan.time
        else "whole values of '" ~ plan.key | join("', '") ~ "'" if plan.key
        else 'a part of each count' if plan.shares_counts else 'at random, but the same on every run' %}
    {% set sizes = {} %}
    {% for side in ['train', 'holdout'] %}
        {% set observations = census.classes | map(attribute=side ~ '_units') | sum %}
        {% do sizes.update({side: observations if plan.shares_counts else census[side]}) %}
    {% endfor %}
    {% set lines = [
        sizes.train ~ (' observations' if plan.shares_counts else ' rows') ~ ' of ' ~ plan.source.name ~ ' train, and '
            ~ sizes.holdout ~ ' are held out: ' ~ how ~ '.',
        census.gap ~ ' are in the gap before them.' if census.gap,
        census.unlabelled ~ ' have no label.' if census.unlabelled,
        census.undated ~ ' have no time, and train.' if census.undated,
        census.copies ~ ' are copies of another row, and stay on its side.' if census.copies,
    ] %}
    {% do log('sqlbayes: ' ~ lines | select | join(' '), info=true) if census.classes %}

    {% set untrained = census.classes | rejectattr('train') | map(attribute='class_label') | list %}
    {% set unmeasured = census.classes | selectattr('holdout_units', 'lt', 5) | map(attribute='class_label') | list %}
    {% for labels, problem in [
        (untrained, 'gets no training row of these classes, so it will never predict them'),
        (unmeasured, 'has fewer than five independent held-out rows of these classes, which is too few to measure them'),
    ] if labels %}
        {% do log(
            'sqlbayes: a model of ' ~ plan.source.name ~ ' ' ~ problem ~ ": '" ~ labels[:5] | join("', '") ~ "'"
            ~ (', ...' if labels | length > 5 else '.'), info=true,
        ) %}
    {% endfor %}
{% endmacro %}
