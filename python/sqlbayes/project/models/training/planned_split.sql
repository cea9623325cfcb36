{# For `init`: the arguments of the split that it writes, what that will hold out, and the adapter's name. #}
{% set plan = ref('plan') %}
{% if execute %}
    {% set plan, table = read_document(plan), data_table() %}
    {% set arguments = split_arguments(plan, table) %}
    {% set is_taken = 'split' in sqlbayes.describe_table(table) | map('lower') | list %}
    {% do send('split_arguments', dict(arguments, name='sqlbayes_split') if is_taken else arguments) %}
    {% do send('split', sqlbayes.split_figures(table, plan.label, **arguments)) %}
    {% do send('adapter', target.type) %}
{% endif %}
select 1 as done
