{#
    The numbers behind the charts of one segment's scorecard. What all classes earn alike changes no probability, so
    points are taken relative to their mean over the classes, and those of two classes then become log odds.
#}

{# `shares`, `scorecard` and any `averages` are the segment's `category_probabilities`, points and `_average_odds`. #}
{% macro _point_figures(model, shares, scorecard, averages, outline) %}
    {% set card, columns = '(' ~ scorecard ~ ')', sqlbayes._column_names(scorecard) | map('lower') | list %}
    {% set strong = outline.ranked | selectattr('pull') | list %}
    {% set shown = (strong | rejectattr('kind', 'in', ['text', 'tags']) | list)[:9] %}
    {% set coded_kinds = ['categorical', 'binned', 'kernel'] %}
    {% set coded = shown | selectattr('kind', 'in', coded_kinds) | map(attribute='feature') | list %}
    {% set curved = shown | rejectattr('kind', 'in', coded_kinds) | map(attribute='feature') | list %}
    {% set texts = strong | selectattr('kind', 'in', ['text', 'tags']) | map(attribute='feature') | list %}
    {% set pairs = outline.pairs[:4] | map(attribute='name') | list %}
    {% set drawn = outline.classes[:6] | map(attribute='class_label') | list %}
    {% set figures = {
        'cells': sqlbayes._cell_chart(shares, card, coded),
        'curves': sqlbayes._curve_chart(model.table, card, columns, curved),
        'words': sqlbayes._word_chart(card, texts[:2]),
        'pairs': sqlbayes._pair_chart(card, pairs, outline.positive_class),
    } %}
    {% set average_of = {} %}
    {% for row in (sqlbayes.fetch(averages) if averages and coded else []) %}
        {% do average_of.update({row.feature: row.average}) %}
    {% endfor %}
    {% for name, rows in figures.items() | list %}
        {# Two classes have opposite points, so one is drawn. But each has words of its own. #}
        {% set labels = drawn if outline.positive_class is none or name == 'words' else [outline.positive_class] %}
        {% set kept = rows if name == 'pairs' else rows | selectattr('class_label', 'in', labels) | list %}
        {% do figures.update({name: sqlbayes._in_log_odds(kept, sqlbayes._points_factor(model), average_of)}) %}
    {% endfor %}
    {% do return(figures) %}
{% endmacro %}


{# Each class's points for every bin, the ten commonest categories and the missing cell. #}
{% macro _cell_chart(shares, card, names) %}
    {% set listed = sqlbayes._literals(names) | join(', ') %}
    {% set query %}
select
    card.feature, card.category, bin_lower, bin_upper, class_label,
    points - avg(points) over (partition by card.feature, card.category) as points
from {{ card }} as card
left join (
    select feature, category, row_number() over (partition by feature order by sum(row_count) desc, category) as place
    from ({{ shares }}) as shares
    where feature in ({{ listed }})
    group by feature, category
) as ranked on ranked.feature = card.feature and ranked.category = card.category
where card.feature in ({{ listed }})
    and (place <= 10 or {{ sqlbayes._is_always_drawn('card') }})
order by 1, case when bin_lower is null then 0 else 1 end, bin_lower, 2
    {% endset %}
    {% do return(sqlbayes.fetch(query) if names else []) %}
{% endmacro %}


{# Each class's points along the range of a number. `columns` are those of the scorecard. #}
{% macro _curve_chart(table, card, columns, names) %}
    {% set points = [] %}
    {% set formula = 'points' ~ (' + coalesce(slope * x, 0)' if 'slope' in columns else '')
        ~ (' - coalesce(power(scale * (x - center), 2), 0)' if 'scale' in columns else '') %}
    {% for name in names %}
        {% set query %}
select feature, class_label, x, {{ formula }} - avg({{ formula }}) over (partition by x) as points
from {{ card }} as card
cross join ({{ sqlbayes._axis_points(table, name, 80) }}) as places
where feature = {{ sqlbayes._literal(name) }} and x is not null
order by x
        {% endset %}
        {% do points.extend(sqlbayes.fetch(query)) %}
    {% endfor %}
    {% do return(points) %}
{% endmacro %}


{% macro _word_chart(card, names) %}
    {% set query %}
select feature, class_label, category, points
from (
    select
        feature, class_label, category, points,
        row_number() over (partition by feature, class_label order by points desc, category) as place
    from (
        select feature, class_label, category, points - avg(points) over (partition by feature, category) as points
        from {{ card }} as card
        where feature in ({{ sqlbayes._literals(names) | join(', ') }})
            and category not in ('(absent words)', '(absent tags)', '(unseen)')
    ) as centred
    where points > 0
) as ranked
where place <= 12
order by feature, place
    {% endset %}
    {% do return(sqlbayes.fetch(query) if names else []) %}
{% endmacro %}


{# The cells of each pair for one class: the `positive` of two, or of more that whose points vary most. #}
{% macro _pair_chart(card, names, positive) %}
    {% set query %}
select feature, class_label, first_cell, first_place, second_cell, second_place, points
from (
    select spreads.*, dense_rank() over (partition by feature order by spread desc, class_label) as place
    from (
        select card.*, var_pop(points) over (partition by feature, class_label) as spread
        from {{ card }} as card
        where feature in ({{ sqlbayes._literals(names) | join(', ') }}) and first_place is not null
    ) as spreads
) as ranked
{{ 'where place = 1' if positive is none }}
    {% endset %}
    {% set cells = sqlbayes.fetch(query) if names else [] %}
    {% do return(cells if positive is none else cells | selectattr('class_label', 'eq', positive) | list) %}
{% endmacro %}
