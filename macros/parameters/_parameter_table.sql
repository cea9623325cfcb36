{#
    The query behind a public parameter table: the rows that each likelihood `shows` under that name, with their
    class labels and segments. `columns` gives the result's names and types, for a model that has no such rows.
#}
{% macro _parameter_table(name, relation, options, columns) %}
    {% set model = sqlbayes._begin(name, relation, options, []) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set groups, selected, nulls = [], {}, [] %}
    {% for group in model.groups if name in group.likelihood.shows %}
        {% do groups.append(group) %}
    {% endfor %}
    {% set whole = not model.sample_weight and not groups | selectattr('likelihood.fractional_counts') | list %}
    {% for column, type in columns.items() %}
        {% set value = 'classes.class_label' if type is none else 'shown.' ~ column %}
        {% do selected.update({column: sqlbayes._as_count(value, not whole) if column == 'row_count' else value}) %}
        {% do nulls.extend([sqlbayes._cast('null', type) ~ ' as ' ~ column] if type else []) %}
    {% endfor %}

    {% set query %}{% call sqlbayes._query(name) %}
{{ sqlbayes._open_model(model) }}
{% for group in groups %}
{{ group.likelihood.parameters(model, group) }}
{{ group.likelihood.shows[name](model, group) }}
{% endfor %}
sqlbayes_shown as (
    {% if groups %}
    {{ sqlbayes._each('select * from #_shown', groups | map(attribute='cte')) | join('\n    union all\n    ') }}
    {% else %}
    select segment, class_index, {{ nulls | join(', ') }} from sqlbayes_classes where false
    {% endif %}
),

select
    {{ sqlbayes._report_columns(model, 'segments', selected) }}
from sqlbayes_shown as shown
inner join sqlbayes_classes as classes {{ sqlbayes._on('classes', 'shown', ['segment', 'class_index']) }}
{{ sqlbayes._own_segments(model, 'shown') }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# Joins that run the structure check and, in a segmented model, drop the pooled rows and supply `segments`. #}
{% macro _own_segments(model, alias) %}
    {% do return(
        'cross join sqlbayes_check'
        ~ ('\ninner join sqlbayes_segments as segments on segments.segment = ' ~ alias ~ '.segment' if model.segments else '')
    ) %}
{% endmacro %}
