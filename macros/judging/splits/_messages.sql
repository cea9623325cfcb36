{# What a split tells its user. #}

{% macro _refuse_empty_side(plan, census) %}
    {% set name = plan.source.name %}
    {% if not census.classes %}
        {% do sqlbayes._error(
            name ~ " has no labelled row. Check that the label '" ~ plan.label.name ~ "' is not all NULL."
        ) %}
    {% elif plan.time and not census.holdout %}
        {% do sqlbayes._error(
            'the labelled rows of ' ~ name ~ " have fewer than two times in '" ~ plan.time.name
            ~ "', so none is later than another. Check time, or remove it."
        ) %}
    {% elif plan.time and census.train == census.undated %}
        {% do sqlbayes._error(
            'the horizon leaves ' ~ name ~ " nothing to train on: every '" ~ plan.time.name
            ~ "' before the holdout's first, " ~ census.first_time
            ~ ', is in the gap. Check horizon, lower share, or wait for more history.'
        ) %}
    {% elif plan.key and not census.holdout %}
        {% do sqlbayes._error(
            "the key '" ~ plan.key | join("', '") ~ "' has too few values in " ~ name ~ ' to hold one out and still '
            ~ 'train on every class. Name the column that tells who a row is about, or remove key.'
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
        (unmeasured, 'has fewer than five independent held-out rows of these classes, '
            ~ 'which is too few to measure them'),
    ] if labels %}
        {% do log(
            'sqlbayes: a model of ' ~ plan.source.name ~ ' ' ~ problem ~ ": '" ~ labels[:5] | join("', '") ~ "'"
            ~ (', ...' if labels | length > 5 else '.'), info=true,
        ) %}
    {% endfor %}
{% endmacro %}
