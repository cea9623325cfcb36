{#
    Scores have a column per class (wide) or a row per class (narrow). Everything after them is written once, in
    templates, and the macros here fill those in. The package has two marks:

    #   in `_each(template, values)`, each value in turn: _each('plain.#', ['a', 'b']) is plain.a and plain.b
        in a template for classes, the class's number
    @   in a template for classes, what follows the name of a column that each class has

    So with the classes no and yes, the template `case when leader = # then odds@ end` is

    wide     case when leader = 1 then odds_no end, and case when leader = 2 then odds_yes end
    narrow   case when leader = class_index then odds end

    A template holds generated names and numbers alone, since a user's text might contain a mark.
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
        {% do return(function ~ '(' ~ values[0] ~ ') over (partition by ' ~ plan.row ~ ')') %}
    {% elif function == 'sum' %}
        {% do return(sqlbayes._chain(values, '+')) %}
    {% endif %}
    {% do return(sqlbayes._extreme('greatest' if function == 'max' else 'least', values)) %}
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
    {% if not plan.wide %}
        {% set value = sqlbayes._pivot(sqlbayes._each_class(plan, template)[0], index) %}
        {% do return(value ~ ' over (partition by row_key)' if window else value) %}
    {% elif index is string %}
        {% set values = sqlbayes._each_class(plan, template) %}
        {% do return(sqlbayes._case(index, range(1, values | length + 1), values)) %}
    {% endif %}
    {% do return(sqlbayes._for_class(plan, plan.classes[index - 1], template)) %}
{% endmacro %}


{% macro _for_class(plan, class, template) %}
    {% do return(sqlbayes._each_class({'wide': plan.wide, 'classes': [class]}, template)[0]) %}
{% endmacro %}


{# A value that a row's classes share, in a query that gives one row for them all. #}
{% macro _once(plan, value) %}
    {% do return(value if plan.wide else 'max(' ~ value ~ ')') %}
{% endmacro %}


{# Select items for a column `name` of every class, from its template in `special` (by index) or else the `usual`. #}
{% macro _by_class(plan, name, usual, special) %}
    {% set items = [] %}
    {% if plan.wide %}
        {% for class in plan.classes %}
            {% set value = sqlbayes._for_class(plan, class, special.get(class.index, usual)) %}
            {% do items.append(value ~ ' as ' ~ name ~ class.suffix) %}
        {% endfor %}
        {% do return(items) %}
    {% endif %}
    {% set template -%}
        case
        {%- for index in special | sort %}
            when # = {{ index }} then {{ special[index] }}
        {%- endfor %}
            else {{ usual }}
        end
    {%- endset %}
    {% do return(sqlbayes._each_class(plan, (template if special else usual) ~ ' as ' ~ name)) %}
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
