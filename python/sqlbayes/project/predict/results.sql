{% set rows = ref('scored_rows') %}
{% if execute %}
    {% set keep, added = kept_columns() | list, {} %}
    {% set predictions = '(\n' ~ sqlbayes.predict(
        model_table(), rows, keep=keep, probabilities=request().probabilities, reasons=request().reasons, prefix='sqlbayes_',
    ) ~ '\n) as results' %}
    {% for name in run_query('select * from ' ~ predictions ~ ' where false limit 0').column_names | map('lower') if name.startswith('sqlbayes_') and name not in keep %}
        {% do added.update({name.replace('sqlbayes_', '', 1): 'results.' ~ name}) %}
    {% endfor %}
select {{ result_columns(added) }}
from {{ predictions }}
{% endif %}
