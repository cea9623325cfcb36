{#
    What each side of a split gets:

    classes           a `_class_census` for each, in order of their labels
    train, holdout,   the rows of each side
    gap, unlabelled
    undated           the labelled rows without a time
    draws             the distinct units, counted for each class and side
    copies            without a key or a time, the rows that were kept with another that they repeat. Otherwise none.
    first_time        the holdout's, as text, or none
    is_counted        true for a table of counts
#}
{% macro _split_census(plan) %}
    {% set tallies = sqlbayes.fetch(plan.source.opening ~ sqlbayes._census_query(plan)) %}
    {% set labelled = tallies | rejectattr('side', 'eq', 'unlabelled') | list %}
    {% set rows = {'train': 0, 'holdout': 0, 'gap': 0, 'unlabelled': 0} %}
    {% for tally in tallies %}
        {% do rows.update({tally.side: rows[tally.side] + tally.row_count | int}) %}
    {% endfor %}
    {% set by_class, classes = {}, [] %}
    {% for tally in labelled %}
        {% do by_class.setdefault(tally.class_text, {}).update({tally.side: tally}) %}
    {% endfor %}
    {% for class_text in by_class | sort(case_sensitive=true) %}
        {% do classes.append(sqlbayes._class_census(plan, class_text[1:], by_class[class_text])) %}
    {% endfor %}
    {% set held = labelled | selectattr('side', 'eq', 'holdout') | list %}
    {% set draws = labelled | map(attribute='draws') | map('int') | sum %}
    {% set is_counted = labelled | selectattr('is_counted', 'gt', 0) | list | length > 0 %}
    {% do return({
        'classes': classes,
        'train': rows.train,
        'holdout': rows.holdout,
        'gap': rows.gap,
        'unlabelled': rows.unlabelled,
        'undated': labelled | map(attribute='undated') | map('int') | sum if plan.time else 0,
        'draws': draws,
        'copies': none if plan.key or plan.time else 0 if is_counted else rows.train + rows.holdout - draws,
        'first_time': held[0].first_time[1:] if plan.time and held else none,
        'is_counted': is_counted,
    }) %}
{% endmacro %}


{#
    One class of a census, from {side: its row of `_census_query`}.

    class_label                  as text
    train, holdout, gap          its rows on each side
    train_units, holdout_units   its independent observations there
    lowest, highest              its extreme draws, or none in a split by time
#}
{% macro _class_census(plan, class_label, sides) %}
    {% set nothing = {'row_count': 0, 'units': 0} %}
    {% do return({
        'class_label': class_label,
        'train': sides.get('train', nothing).row_count | int,
        'holdout': sides.get('holdout', nothing).row_count | int,
        'gap': sides.get('gap', nothing).row_count | int,
        'train_units': sides.get('train', nothing).units | round | int,
        'holdout_units': sides.get('holdout', nothing).units | round | int,
        'lowest': none if plan.time else sides.values() | map(attribute='lowest') | map('int') | min,
        'highest': none if plan.time else sides.values() | map(attribute='highest') | map('int') | max,
    }) %}
{% endmacro %}


{# A row per class and side. Texts start with a colon, so that dbt does not read them as numbers or dates. #}
{% macro _census_query(plan) %}
    {% set query %}{% call sqlbayes._query('census') %}
{{ sqlbayes._sides(plan) }}
sqlbayes_units as (
    select
        class_text, side, unit, count(*) as row_count, max(case when is_counted then 1 else 0 end) as is_counted,
    {% if plan.time %}
        min(moment) as first_moment, count(*) - count(moment) as undated,
        case when unit is null then count(*) else 1 end as units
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
    ':' || {{ sqlbayes._cast('min(min(first_moment)) over (partition by side)', 'text') }} as first_time,
    sum(undated) as undated
    {% else %}
    min({{ sqlbayes._draw_of('unit') }}) as lowest, max({{ sqlbayes._draw_of('unit') }}) as highest
    {% endif %}
from sqlbayes_units
group by class_text, side
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
