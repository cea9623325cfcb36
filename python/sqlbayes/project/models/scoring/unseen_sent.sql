{% do send('unseen', sqlbayes.fetch('select feature, is_lost from ' ~ ref('unseen_features'))) %}
select 1 as done
