{#
    The labelled rows, with every fifth of each class held out, or fewer if that would exceed 50,000. Rows are
    counted off in an order that repeats from run to run: shuffled for a file, and by their values for a table.
#}
{% set plan = ref('plan') %}
{% if execute %}
    {% set plan, table = read_document(plan), data_table() %}
    {% set families = sqlbayes._columns_of(table) %}
    {% set label = sqlbayes._quote(plan.label) %}
    {% set features, sortable = [], [] %}
    {% for column in plan.columns if column.kind %}
        {% do features.append(sqlbayes._quote(column.name)) %}
        {# Some warehouses cannot sort lists. #}
        {% do sortable.extend(features[-1:] if column.kind != 'tags' or families[column.name] == 'text' else []) %}
    {% endfor %}
    {% set order = ['hash(sqlbayes_row)'] if 'sqlbayes_row' in families else sortable or [label] %}
    {% set step = [5, plan.labelled // 50000] | max %}
    {% set query %}
select
    {{ ([label] + features) | join(', ') }},
    mod(row_number() over (partition by {{ label }} order by {{ order | join(', ') }}), {{ step }}) = 0 as sqlbayes_held_out
from {{ table }}
where {{ sqlbayes._text_of(label, families[plan.label]) }} is not null
    {% endset %}
{{ sqlbayes._show_newlines(query) }}
{% endif %}
