{#
    For `init`: has the macros check their arguments, and runs none of their SQL. The events stand in for the rows.
    Sends the adapter's name and the time of the latest event.
#}
{% if execute %}
    {% set asked = request() %}
    {% do asked_examples() %}
    {% do asked_history(find_table(asked.examples.source), asked.examples.time) if asked.is_built %}
    {% do send('adapter', target.type) %}
    {% set events = find_table(asked.examples.source) %}
    {% if events %}
        {% set query = 'select max(' ~ sqlbayes.quote(asked.examples.time) ~ ') as latest from ' ~ events %}
        {% do send('latest_event', sqlbayes.fetch(query)[0].latest) %}
    {% endif %}
{% endif %}
select 1 as done
