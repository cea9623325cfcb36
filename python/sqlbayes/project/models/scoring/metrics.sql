{% set rows = ref('scored_rows') %}
{% if execute %}
    {% set trained = model_table() %}
    {# These go first, since they also explain a failure of evaluate. #}
    {% do send('classes', sqlbayes.fetch(
        'select distinct class_label from (' ~ sqlbayes.priors(trained) ~ ') as priors order by 1'
    )) %}
    {% do send('labels', sqlbayes.fetch(
        'select sqlbayes_label as label, count(*) as row_count from ' ~ rows
        ~ ' where sqlbayes_label is not null group by 1 order by 2 desc, 1 limit 10000'
    )) %}
    {% set weight = sqlbayes.describe(trained).sample_weight %}
    {% do send('weight', {'trained': weight, 'in_data': weight_in(rows, weight)}) %}
    {% do send('metrics', sqlbayes.fetch(sqlbayes.evaluate(trained, rows))) %}
{% endif %}
select 1 as done
