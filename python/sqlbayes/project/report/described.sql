{# The model that the report describes, as a plain model table. Of a registry, that is the serving version. #}
{% if execute %}
    {% set table = model_table() %}
    {# This refuses a table that holds no model, and calls it by the user's name for it. #}
    {% do sqlbayes.priors(table) %}
    {% set columns = adapter.get_columns_in_relation(table) | map(attribute='name') | map('lower') | list %}
    {% set versions = fetch('select * from (' ~ sqlbayes.versions(table) ~ ') as listed order by version') if 'run_id' in columns else [] %}
    {% do send('versions', versions) %}
    {% if versions %}
        {% set serving = (versions | selectattr('status', 'eq', 'serving') | first).version | int %}
        {% set kept = 'format_version kind feature category class_label n mean m2 minimum maximum value settings batch'.split() %}
        {% for name in columns if name.startswith('segment_') %}
            {% do kept.append(name) %}
        {% endfor %}
select {{ kept | join(', ') }}
from {{ table }}
{# Of two runs that overlapped and wrote this version, the earlier holds. #}
where version = {{ serving }} and run_id = (
    select run_id from {{ table }} where version = {{ serving }} and kind = 'settings' order by created_at, run_id limit 1
)
    {% else %}
select * from {{ table }}
    {% endif %}
{% endif %}
