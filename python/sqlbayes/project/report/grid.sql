{# Points that cover the two strongest numeric features. Every other feature is missing, and so is skipped. #}
{% set table, outline = ref('described'), ref('outline') %}
{% if execute %}
    {% set axes = read_document(outline).axes %}
    {% set cells, joins = [], [] %}
    {% set no_list = 'case when 1 = 0 then ' ~ dbt.array_construct(["''"]) ~ ' end' %}
    {% for feature in sqlbayes._read_model(table).features if feature.name not in axes and feature.part in [none, 'weekday'] %}
        {% set null = 'cast(null as date)' if feature.part else no_list if feature.kind == 'tags' and not feature.delimiter
            else sqlbayes._cast('null', 'double' if feature.reads == 'number' else 'text') %}
        {% do cells.append(null ~ ' as ' ~ sqlbayes._quote(feature.column)) %}
    {% endfor %}
    {% for name in axes %}
        {% do cells.append('axis_' ~ loop.index ~ '.x as ' ~ sqlbayes._quote(name)) %}
        {% do joins.append('cross join (' ~ axis_points(table, name, 80) ~ ') as axis_' ~ loop.index) %}
    {% endfor %}
{{ sqlbayes._show_newlines('select ' ~ cells | join(', ') ~ ' from (select 1 as one) as once ' ~ joins | join(' ')) }}
{% endif %}
