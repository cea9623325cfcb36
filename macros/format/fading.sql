{# `half_life`: a batch counts 0.5^(age / half_life). The stored counts stay whole, and fade as they are read. #}

{# A batch of this `type` as a number: of days, or of its own units. #}
{% macro _batch_time(batch, type, name) %}
    {% if sqlbayes._is_numeric(sqlbayes._type_family(type)) %}
        {% do return(sqlbayes._cast(batch, 'double')) %}
    {% elif sqlbayes._other_sort(type) not in ['date', 'timestamp'] %}
        {% do sqlbayes._error("half_life needs a batch that is a date, a timestamp or a number, and '" ~ name ~ "' is " ~ type ~ '. Cast it upstream.') %}
    {% endif %}
    {% do return(sqlbayes._epoch_seconds(batch) ~ ' / 86400') %}
{% endmacro %}


{# The share that a batch keeps. Past 200 half-lives it falls no further, so that no count underflows. #}
{% macro _fade(time, half_life) %}
    {% do return('power(5e-1, least((sqlbayes_latest - ' ~ time ~ ') / ' ~ sqlbayes._number(half_life) ~ ', 200))') %}
{% endmacro %}


{# SQL for a model table's rows with their counts faded. `types` are those of its columns. #}
{% macro _faded_rows(table, settings, types) %}
    {% set time, selected = sqlbayes._batch_time('batch', types.batch, settings.batch), [] %}
    {% for name in sqlbayes._model_columns(settings.group_by | length) %}
        {% do selected.append(name ~ ' * ' ~ sqlbayes._fade(time, settings.half_life) ~ ' as ' ~ name if name in ['n', 'm2'] else name) %}
    {% endfor %}
    {% do return(
        '(\n        select ' ~ sqlbayes._row(selected) ~ '\n        from ' ~ table
        ~ '\n        cross join (select max(' ~ time ~ ') as sqlbayes_latest from ' ~ table ~ " where kind = 'class') as latest\n    )"
    ) %}
{% endmacro %}


{# The {source, sample_weight} whose plain counts are the model's faded ones, for the macros that count its training rows again. #}
{% macro _faded_source(model, source) %}
    {% if not model.half_life %}
        {% do return({'source': source, 'sample_weight': model.sample_weight}) %}
    {% endif %}
    {% set name, weight = model.batch or model.faded_by, sqlbayes._fold_case('sqlbayes_weight') %}
    {% set batch = sqlbayes._column(source, name, 'batch') %}
    {% if not (batch.type or model.batch) %}
        {% do sqlbayes._error("the type of the batch '" ~ name ~ "' cannot be seen in " ~ source.name ~ '. Pass a table or a view.') %}
    {% endif %}
    {% set time = sqlbayes._batch_time(batch.sql, batch.type or model.batch_type, name) %}
    {% set rows = '(select * from ' ~ source.sql ~ ') as source' %}
    {% set faded = (sqlbayes._weight_of(source, model.sample_weight) ~ ' * ' if model.sample_weight else '') ~ sqlbayes._fade(time, model.half_life) %}
    {% set sql %}(
        select source.*, {{ faded }} as sqlbayes_weight
        from {{ rows }}
        cross join (
            select max({{ time }}) as sqlbayes_latest from {{ rows }} where {{ sqlbayes._labelled(source, model.label, model.sample_weight) | join(' and ') }}
        ) as latest
        where {{ sqlbayes._labelled(source, model.label, none)[0] }}
    ) as sqlbayes_faded{% endset %}
    {% do return({
        'source': dict(source, sql=sql, relation=none, columns=dict(source.columns, **{weight: 'double'}) if source.columns else {}),
        'sample_weight': 'sqlbayes_weight',
    }) %}
{% endmacro %}
