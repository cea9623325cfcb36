{#
    Fails, with a row per problem, unless the table is a usable model: two classes or more, a known format, one current
    set of settings.
#}
{% test valid_model(model, version=none) %}
{% set is_registry = execute and not flags.EMPTY and sqlbayes._is_registry(sqlbayes._types_of(model)) %}
{% set served = sqlbayes._read_model(model, version) if is_registry or version is not none else none %}
{% set model = served.table ~ ' as served' if served else model %}
{% set format = sqlbayes._format() %}
{% set problems = {
    'it has fewer than two classes': 'classes < 2',
    'it has more than 1,000 classes': 'classes > ' ~ format.max_classes,
    'it has a format version that this package does not read':
        'coalesce(oldest, 0) < 1 or newest > ' ~ format.version,
    'it does not have exactly one set of settings': 'variants <> 1',
    'it holds a batch twice': 'batches > greatest(distinct_batches, 1)',
} %}
with sqlbayes_summary as (
    select
        count(distinct case when kind = 'class' then class_label end) as classes,
        min(format_version) as oldest,
        max(format_version) as newest,
        count(distinct case when coalesce(value, 0) = latest then settings end) as variants,
        count(case when batch is not null or value is null then settings end) as batches,
        count(distinct case when kind = 'settings' then batch end) as distinct_batches
    from (select * from {{ model }}) as stored
    cross join (
        select max(coalesce(value, 0)) as latest from (select * from {{ model }}) as stored where kind = 'settings'
    ) as revisions
)

{% for problem, condition in problems.items() -%}
select {{ sqlbayes._message([problem]) }} as problem
from sqlbayes_summary
where {{ 'false' if flags.EMPTY else condition }}
{{ 'union all' if not loop.last }}
{% endfor %}
{% endtest %}
