{#
    The labelled rows, with every fifth of each class held out, or fewer if that would exceed 50,000. Rows are
    counted off in an order that repeats from run to run: shuffled for a file, and by their values for a table.
#}
{% set plan = ref('plan') %}
{% if execute %}
    {% set plan, table = read_document(plan), data_table() %}
    {% set present = sqlbayes.describe_table(table) %}
    {% set label = sqlbayes.quote(plan.label) %}
    {% set features, sortable = [], [] %}
    {% for column in plan.columns if column.kind %}
        {% do features.append(sqlbayes.quote(column.name)) %}
        {# Some warehouses cannot sort lists. #}
        {% do sortable.extend(features[-1:] if column.kind != 'tags' or present[column.name].family == 'text' else []) %}
    {% endfor %}
    {% set order = ['hash(sqlbayes_row)'] if 'sqlbayes_row' in present else sortable or [label] %}
    {% set step = [5, plan.labelled // 50000] | max %}
select
    {{ ([label] + features) | join(', ') }},
    mod(row_number() over (partition by {{ label }} order by {{ order | join(', ') }}), {{ step }}) = 0 as sqlbayes_held_out
from {{ table }}
where {{ present[plan.label].text }} is not null
{% endif %}
