{# For `init`: has the macros check their arguments, and runs none of their SQL. The events stand in for the rows. #}
{% if execute %}
    {% set asked = request() %}
    {% do asked_examples() %}
    {% do asked_history(find_table(asked.examples.source), asked.examples.time) if asked.is_built %}
{% endif %}
select 1 as done
