{# `half_life`: a batch counts 0.5^(age / half_life). The stored counts stay whole, and fade as they are read. #}

{# A batch of this `type` as a number: of days, or of its own units. #}
{% macro _batch_time(batch, type, name) %}
    {% if sqlbayes._is_numeric(sqlbayes._type_family(type)) %}
        {% do return(sqlbayes._cast(batch, 'double')) %}
    {% elif sqlbayes._other_sort(type) not in ['date', 'timestamp'] %}
        {% do sqlbayes._error(
            "half_life needs a batch that is a date, a timestamp or a number, and '" ~ name ~ "' is " ~ type
            ~ '. Cast it upstream.'
        ) %}
    {% endif %}
    {% do return(sqlbayes._epoch_seconds(batch) ~ ' / 86400') %}
{% endmacro %}


{# The share that a batch keeps. Past 200 half-lives it falls no further, so that no count underflows. #}
{% macro _fade(time, half_life) -%}
    power(5e-1, least((sqlbayes_latest - {{ time }}) / {{ sqlbayes._number(half_life) }}, 200))
{%- endmacro %}


{# SQL for a model table's rows with their counts faded. `types` are those of its columns. #}
{% macro _faded_rows(table, settings, types) %}
    {% set time = sqlbayes._batch_time('batch', types.batch, settings.batch) %}
    {% set share, selected = sqlbayes._fade(time, settings.half_life), [] %}
    {% for name in sqlbayes._model_columns(settings.group_by | length) %}
        {% do selected.append(name ~ ' * ' ~ share ~ ' as ' ~ name if name in ['n', 'm2'] else name) %}
    {% endfor %}
    {% set rows %}(
        select {{ sqlbayes._row(selected) }}
        from {{ table }}
        cross join (select max({{ time }}) as sqlbayes_latest from {{ table }} where kind = 'class') as latest
    ){% endset %}
    {% do return(rows) %}
{% endmacro %}
