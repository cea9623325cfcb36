{#
    Scores have a column per class (wide) or a row per class (narrow). Everything after them is written once, in
    templates where @ follows the name of a class's column and # is its class_index. These macros fill them in.
#}

{# CTEs ending in sqlbayes_scores. A `frozen` plan brings its own rows and scorecard. #}
{% macro _scores(plan) %}
{% if plan.frozen %}
{{ sqlbayes._wide_scores(plan, plan.frozen) }}
{% else %}
{{ sqlbayes._open_model(plan.model) }}
{{ sqlbayes._scorecard(plan.model) }}
{{ sqlbayes._rows(plan) }}
{{ sqlbayes._wide_scores(plan, sqlbayes._joined_card(plan)) if plan.wide else sqlbayes._narrow_scores(plan) }}
{% endif %}
{% endmacro %}


{# A list of expressions that covers every class. #}
{% macro _each_class(plan, template) %}
    {% set filled = [] %}
    {% for class in plan.classes if plan.wide %}
        {% do filled.append(template.replace('@', class.suffix).replace('#', class.index | string)) %}
    {% endfor %}
    {% do return(filled if plan.wide else [template.replace('@', '').replace('#', 'class_index')]) %}
{% endmacro %}


{# A template summed over the classes that a row of the table holds. #}
{% macro _all_classes(plan, template) %}
    {% do return(sqlbayes._chain(sqlbayes._each_class(plan, template), '+')) %}
{% endmacro %}


{# The 'max', 'min' or 'sum' over a row's classes. #}
{% macro _across(plan, function, template) %}
    {% set values = sqlbayes._each_class(plan, template) %}
    {% if not plan.wide %}
        {% do return(function ~ '(' ~ values[0] ~ ') over (partition by ' ~ plan.get('row', 'row_key') ~ ')') %}
    {% endif %}
    {% do return(sqlbayes._chain(values, '+') if function == 'sum' else sqlbayes._extreme({'max': 'greatest', 'min': 'least'}[function], values)) %}
{% endmacro %}


{# The class_index of the first class that meets a condition. #}
{% macro _first_class(plan, condition) %}
    {% if not plan.wide %}
        {% do return(sqlbayes._across(plan, 'min', 'case when ' ~ condition ~ ' then # end')) %}
    {% endif %}
    {% do return(sqlbayes._fill(['case'] + sqlbayes._each_class(plan, 'when ' ~ condition ~ ' then #') + ['end'])) %}
{% endmacro %}


{#
    The value for one class, whose `index` is a number or a column. In the narrow layout it is an aggregate, or with
    `window` a window function, and NULL for a class that the row's segment lacks.
#}
{% macro _of_class(plan, index, template, window=false) %}
    {% set values = sqlbayes._each_class(plan, template) if index is string or not plan.wide
        else sqlbayes._each_class(dict(plan, classes=[plan.classes[index - 1]]), template) %}
    {% if not plan.wide %}
        {% do return(sqlbayes._pivot(values[0], index) ~ (' over (partition by row_key)' if window else '')) %}
    {% endif %}
    {% do return(sqlbayes._case(index, range(1, values | length + 1), values) if index is string else values[0]) %}
{% endmacro %}


{# Select items for a column `name` of every class, from its own template in `special` (by index) or else the `usual` one. #}
{% macro _by_class(plan, name, usual, special) %}
    {% set items = [] %}
    {% for class in plan.classes if plan.wide or class.index in special %}
        {% set value = sqlbayes._each_class(dict(plan, classes=[class]), special.get(class.index, usual))[0] %}
        {% do items.append(value ~ ' as ' ~ name ~ class.suffix if plan.wide else 'when class_index = ' ~ class.index ~ ' then ' ~ value) %}
    {% endfor %}
    {% set otherwise = sqlbayes._each_class(dict(plan, wide=false), usual)[0] %}
    {% do return(items if plan.wide else [('case ' ~ items | join(' ') ~ ' else ' ~ otherwise ~ ' end' if items else otherwise) ~ ' as ' ~ name]) %}
{% endmacro %}


{# The CTE `name`: a row per scored row and class, with class_index and `columns` ({name: template}). #}
{% macro _class_rows(plan, name, relation, columns) %}
{% set keys = (plan.carried | list if plan.wide else ['row_key']) + plan.model.scope %}
{% set values = {} %}
{% for column, template in dict(columns, class_index='#').items() %}
    {% set filled = sqlbayes._each_class(plan, template) %}
    {% do values.update({column: filled if plan.wide else filled[0]}) %}
{% endfor %}
{{ name }} as (
{% if plan.wide %}
    {{ sqlbayes._unpivot(relation, keys, values) }}
{% else %}
    select
        {{ sqlbayes._list(keys + sqlbayes._aliased(values)) }}
    from {{ relation }}
{% endif %}
),
{% endmacro %}


{# A template for a class's rank, from 1. Wide, it is a count of the classes ahead, so no sort is needed. #}
{% macro _class_rank(plan) %}
    {% if not plan.wide %}
        {% do return('row_number() over (partition by row_key order by standing, class_index)') %}
    {% endif %}
    {% set ahead = ['1'] %}
    {% for class in plan.classes %}
        {% do ahead.append(
            'case when standing' ~ class.suffix ~ ' < standing or (standing' ~ class.suffix ~ ' = standing and ' ~ class.index ~ ' < class_index) then 1 else 0 end'
        ) %}
    {% endfor %}
    {% do return(ahead | join('\n        + ')) %}
{% endmacro %}


{# An aggregate: the `column` of the class whose class_index is `index`. #}
{% macro _pivot(column, index) %}
    {% do return('max(case when class_index = ' ~ index ~ ' then ' ~ column ~ ' end)') %}
{% endmacro %}
