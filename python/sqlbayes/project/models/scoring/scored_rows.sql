{# The data under the model's column names, with the columns to keep. #}
{{ config(materialized='view') }}
{% if execute %}
    {% if request().published %}
        {% set mark = request().added_prefix | lower ~ 'predicted_class' %}
        {% do refuse_to_replace(request().published.published_results, mark) %}
    {% endif %}
    {% set trained, table = sqlbayes.describe(model_table()), data_table() %}
    {% set columns = sqlbayes.describe_table(table) %}
    {% set selected = [] %}
    {% for name in trained.features | map(attribute='column') | unique(case_sensitive=true) | list + trained.group_by %}
        {% do selected.append(sqlbayes.quote(find_column(name, columns)) ~ ' as ' ~ sqlbayes.quote(name)) %}
    {% endfor %}
    {% if request().labelled %}
        {% do selected.extend(label_columns(trained, columns)) %}
    {% else %}
        {% for alias, name in kept_columns().items() %}
            {% do selected.append(sqlbayes.quote(name) ~ ' as ' ~ alias) %}
        {% endfor %}
    {% endif %}
select {{ selected | join(', ') }}
from {{ table }}
{% endif %}
