{#
    The query behind a public table of estimates: the rows of each kind that `shows` under that name, with their
    class labels and segments. `columns` gives the result's names and types.
#}
{% macro _parameter_table(name, relation, options, columns) %}
    {% set model = sqlbayes._begin(name, relation, options, []) %}
    {% if model is none %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% set model = dict(model, is_shown=true) %}
    {% set groups, selected, nulls = [], {}, [] %}
    {% for group in model.groups if group.get('shows') == name %}
        {% do groups.append(group) %}
    {% endfor %}
    {# A sum of amounts may be a fraction. #}
    {% set is_whole = not (model.sample_weight or model.half_life) and not ('category' in columns and groups | rejectattr('is_coded') | list) %}
    {% for column, type in columns.items() %}
        {% set value = 'classes.class_label' if type is none else 'shown.' ~ column %}
        {% do selected.update({
            column: sqlbayes._as_count(value, not is_whole) if column == 'row_count' else sqlbayes._uncollated(value) if column == 'category' else value
        }) %}
        {% do nulls.extend([sqlbayes._cast('null', type) ~ ' as ' ~ column] if type else []) %}
    {% endfor %}
    {% set keys = model.scope + ['class_index'] %}

    {% set query %}{% call sqlbayes._query(name) %}
{{ sqlbayes._open_model(model) }}
{% for group in groups %}
{{ group.points(model, group) }}
{{ sqlbayes._bin_bounds(model, group.cte ~ '_bins', group) if group.cell == 'bin' }}
{% endfor %}
sqlbayes_shown as (
{% for group in groups %}
    {% if group.is_coded %}
    select
        {{ sqlbayes._list(sqlbayes._each('usual.#', keys + ['feature']) + sqlbayes._code_names(group)) }},
        coalesce(own.n, 0) as row_count, coalesce(own.probability, usual.probability) as probability
    from {{ sqlbayes._every_code(model, group, group.cte ~ '_points').rows }}
    {% elif 'category' in columns %}
    select {{ sqlbayes._row(keys + ["'(" ~ group.kind ~ ")' as feature"] + sqlbayes._code_names(group, 'own.feature')) }}, n as row_count, probability
    from {{ group.cte }}_points as own
    {% else %}
    select * from {{ group.cte }}_points
    {% endif %}
    {{ 'union all' if not loop.last }}
{% else %}
    select {{ (keys + nulls) | join(', ') }} from sqlbayes_classes where false
{% endfor %}
),

select
    {{ sqlbayes._report_columns(model, 'segments', selected) }}
from sqlbayes_shown as shown
inner join sqlbayes_classes as classes {{ sqlbayes._on('classes', 'shown', keys) }}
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
