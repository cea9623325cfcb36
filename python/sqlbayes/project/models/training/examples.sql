{# The labelled rows, with the columns that training reads. #}
{% set plan = ref('plan') %}
{% if execute %}
    {% set plan, table = read_document(plan), data_table() %}
    {% set names = [plan.label] + plan.columns | selectattr('kind') | map(attribute='name') | list %}
    {% set names = names + plan.arguments.get('key', []) + ([plan.arguments.time] if plan.arguments.time else []) %}
select
    {% for name in names | unique(case_sensitive=true) %}
    {{ sqlbayes.quote(name) }}{{ ',' if not loop.last }}
    {% endfor %}
from {{ table }}
where {{ sqlbayes.describe_table(table)[plan.label].text }} is not null
{% endif %}
