{# The type of the batch by which counts fade. None without a half_life, or where it cannot be seen. #}
{% macro _fading_batch_type(settings, source, history) %}
    {% if not settings.half_life %}
        {% do return(none) %}
    {% endif %}
    {% do return(history.types.batch if history else sqlbayes._column(source, settings.batch, 'batch').type) %}
{% endmacro %}


{#
    CTEs ending in sqlbayes_faded_away, which has a row with the `latest` batch if fading from it leaves almost nothing:
    under 2% of the weight, which is less than 30 rows or a twentieth of an average batch, or is further from the other
    batches than they are from each other. One mistyped year does that.
#}
{% macro _faded_away(training, history, type) %}
{% set batch = 'stored_batch' if history else 'batch' %}
sqlbayes_batch_sizes as (
    select batch, {{ sqlbayes._batch_time('batch', type, training.batch) }} as moment, sum(n) as n
    from (
        select {{ batch }} as batch, n from {{ 'sqlbayes_arrivals' if history else 'sqlbayes_class_totals' }}
        {% if history %}
        union all
        select batch, n from {{ history.table }}
        where kind = 'class'
            and batch not in (select stored_batch from sqlbayes_arrivals where stored_batch is not null)
        {% endif %}
    ) as classes
    group by batch
),

sqlbayes_faded_away as (
    select latest
    from (
        select
            max(case when moment = sqlbayes_latest then {{ sqlbayes._cast('batch', 'text') }} end) as latest,
            sum(n * {{ sqlbayes._fade('moment', training.half_life) }}) as faded,
            sum(n) as whole, avg(n) as usual_batch,
            min(moment) as earliest, max(case when moment < sqlbayes_latest then moment end) as runner_up,
            max(moment) as last_moment
        from (select sizes.*, max(moment) over () as sqlbayes_latest from sqlbayes_batch_sizes as sizes) as dated
    ) as weights
    cross join (select coalesce(sum(n) / sum(row_count), 1) as row_weight from sqlbayes_class_totals) as arrived
    where faded < whole / 50
        and (faded < greatest(30 * row_weight, usual_batch / 20) or last_moment - runner_up > runner_up - earliest)
),
{% endmacro %}
