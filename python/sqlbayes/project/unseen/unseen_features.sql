{# One known value clears a feature, so all rows are read only when the first ones leave some in doubt. #}
{% set first_rows, all_rows = ref('first_rows'), ref('scored_rows') %}
{% if execute %}
    {% set trained = model_table() %}
    {# A new month is no sign of a misread column, so the parts of columns are not checked. #}
    {% set features = stored_settings(trained).features | selectattr('kind', 'in', ['categorical', 'text', 'tags']) | rejectattr('part') %}
    {% set doubted = unrecognised(trained, first_rows, features | map(attribute='name') | list) %}
    {% if doubted and fetch('select count(*) as n from ' ~ first_rows)[0].n == 1000 %}
        {% set doubted = unrecognised(trained, all_rows, doubted | map(attribute='feature') | list) %}
    {% endif %}
    {% do send('unseen', doubted | selectattr('has_values') | map(attribute='feature') | list) %}
{% endif %}
select 1 as done
