{% set rows = ref('scored_rows') %}
{% if execute %}
    {% set asked, keep, added = request(), kept_columns() | list, {} %}
    {% if asked.question == 'explain' %}
        {% set query = sqlbayes.explain(model_table(), rows, keep=keep, top=asked.top) %}
        {% for name in [
            'predicted_class', 'versus_class', 'feature', 'feature_value', 'contribution', 'weight',
            'contribution_rank',
        ] %}
            {% do added.update({name: 'results.' ~ name}) %}
        {% endfor %}
    {% else %}
        {% set query = sqlbayes.predict(
            model_table(), rows, keep=keep, probabilities=asked.probabilities, reasons=asked.reasons,
            positive_class=asked.positive_class, scale=asked.scale, prefix='sqlbayes_',
        ) %}
        {% set no_rows = run_query('select * from (' ~ query ~ ') as results where false limit 0') %}
        {% set names = no_rows.column_names | map('lower') %}
        {% for name in names if name.startswith('sqlbayes_') and name not in keep %}
            {% do added.update({name.replace('sqlbayes_', '', 1): 'results.' ~ name}) %}
        {% endfor %}
    {% endif %}
select {{ result_columns(added) }}
from ({{ query }}) as results
{% endif %}
