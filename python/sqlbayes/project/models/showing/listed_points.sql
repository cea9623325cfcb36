{% if execute %}
    {% set table = model_table() %}
    {% do send('group_by', sqlbayes.describe(table).group_by) %}
    {% do send('points', sqlbayes.fetch(sqlbayes.points_table(table, request().positive_class, request().scale))) %}
{% endif %}
select 1 as done
