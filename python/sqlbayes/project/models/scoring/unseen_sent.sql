{% do send('unseen', sqlbayes.fetch('select feature from ' ~ ref('unseen_features')) | map(attribute='feature') | list) %}
select 1 as done
