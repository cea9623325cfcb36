{# Naming the columns of scored rows. #}

{# The select list of scored rows: the kept columns, then `added` ({name: expression}), whose names must be new. #}
{% macro _result_columns(plan, added, advice='Leave it out of keep, or rename it upstream.') %}
    {% set taken = plan.kept_names | map('lower') | list %}
    {% set items = plan.kept | list %}
    {% for name, expression in added.items() %}
        {% if name | lower in taken %}
            {% do sqlbayes._error(
                "the result would have two columns named '" ~ name ~ "', one kept from " ~ plan.source.name ~ '. '
                ~ advice
            ) %}
        {% endif %}
        {% do items.append(expression ~ ' as ' ~ sqlbayes._output_name(name)) %}
    {% endfor %}
    {% do return(sqlbayes._list(items, 4)) %}
{% endmacro %}


{# p_<class> for each class: plain lower-case names, distinct within PostgreSQL's 63 bytes. #}
{% macro _probability_names(classes, prefix) %}
    {% set bytes = sqlbayes._bytes_of(prefix) %}
    {% set room = [57 - bytes, 3] | max %}
    {% set stems = [] %}
    {% for text in classes %}
        {% do stems.append(prefix ~ ('p_' ~ modules.re.sub('[^a-z0-9_]', '_', text | lower))[:room]) %}
    {% endfor %}
    {# A repeat takes the next number that is free, where a class's own name counts as taken. #}
    {% set names, numbers, taken = [], {}, set(stems) %}
    {% for stem in stems %}
        {% if stem in numbers %}
            {% for number in range(numbers[stem] + 1, 2 * stems | length + 2) if stem ~ '_' ~ number not in taken %}
                {% do numbers.update({stem: number}) %}
                {% break %}
            {% endfor %}
        {% endif %}
        {% do names.append(stem ~ '_' ~ numbers[stem] if stem in numbers else stem) %}
        {% if stem in numbers %}
            {% do log(
                "sqlbayes: the classes '" ~ classes[stems.index(stem)] ~ "' and '" ~ classes[loop.index0]
                ~ "' would both be " ~ stem ~ ', so the second is ' ~ names[-1]
                ~ '. A mapping in probabilities gives other names.', info=true,
            ) %}
        {% endif %}
        {% do numbers.setdefault(stem, 1) %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{#
    How to turn a class_index into its label, given a SELECT of those `pairs`: a `join` of a table with this `alias`,
    and the `label`.
#}
{% macro _labels(pairs, index, alias) %}
    {% set join %}left join ({{ pairs }}) as {{ alias }} on {{ alias }}.class_index = {{ index }}{% endset %}
    {% do return({'join': join, 'label': alias ~ '.class_label'}) %}
{% endmacro %}
