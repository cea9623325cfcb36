{#
    The {source, sample_weight} whose plain counts are the faded ones of a model with a `half_life`, for the macros
    that count its training rows again.
#}
{% macro _faded_source(model, source) %}
    {% if not model.half_life %}
        {% do return({'source': source, 'sample_weight': model.sample_weight}) %}
    {% endif %}
    {% set name = model.batch or model.faded_by %}
    {% set batch = sqlbayes._column(source, name, 'batch') %}
    {% if not (batch.type or model.batch) %}
        {% do sqlbayes._error(
            "the type of the batch '" ~ name ~ "' cannot be seen in " ~ source.name ~ '. Pass a table or a view.'
        ) %}
    {% endif %}
    {% set time = sqlbayes._batch_time(batch.sql, batch.type or model.batch_type, name) %}
    {% set sql %}(
        select
            source.*,
            {{ sqlbayes._weight_of(source, model.sample_weight) ~ ' *' if model.sample_weight }}
            {{ sqlbayes._fade(time, model.half_life) }} as sqlbayes_weight
        from (select * from {{ source.sql }}) as source
        cross join (
            select max({{ time }}) as sqlbayes_latest
            from (select * from {{ source.sql }}) as source
            where {{ sqlbayes._labelled(source, model.label, model.sample_weight) | join(' and ') }}
        ) as latest
        where {{ sqlbayes._labelled(source, model.label, none)[0] }}
    ) as sqlbayes_faded{% endset %}
    {% set columns = dict(source.columns) %}
    {% do columns.update({sqlbayes._fold_case('sqlbayes_weight'): 'double'}) if columns %}
    {% do return({
        'source': dict(source, sql=sql, relation=none, columns=columns),
        'sample_weight': 'sqlbayes_weight',
    }) %}
{% endmacro %}
