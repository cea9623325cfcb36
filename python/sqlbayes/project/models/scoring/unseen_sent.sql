{% set unseen = sqlbayes.fetch('select feature from ' ~ ref('unseen_features')) %}
{% do send('unseen', unseen | map(attribute='feature') | list) %}
select 1 as done
