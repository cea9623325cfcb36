{#
    Returns a row per candidate: version, created_at, status, reason, training_rows, `evaluate`'s columns on the holdout
    of its day, and serving_metric, the figure there of the version that was serving.
#}
{% macro versions(registry) %}
    {% if not sqlbayes._open_registry('versions', registry, kwargs) %}
        {% do return(sqlbayes._unbuilt()) %}
    {% endif %}
    {% do return(sqlbayes._versions(registry, "kind <> 'pin'")) %}
{% endmacro %}


{% macro _versions(registry, condition) %}
select
    cast(version as integer) as version, created_at,
    case when is_serving then 'serving' when kind = 'rejected' then 'rejected' else 'retired' end as status,
    reason, training_rows,
    {{ sqlbayes._row(sqlbayes._metric_names() + ['serving_metric'], 4) }}
from {{ sqlbayes._records(sqlbayes._model_table(registry)) }} as records
where {{ condition }}
{% endmacro %}
