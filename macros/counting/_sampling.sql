{% macro _buckets() %}
    {% do return(262144) %}
{% endmacro %}


{#
    CTEs ending in `name`: a sample of `relation`, with each row's `chance` of being in it. The sample is the same on
    every run and in any order of the rows, since a hash of the `hashed` columns puts a row in a bucket, and buckets are
    drawn whole. `chance` is an aggregate over a bucket's rows, for each value of `by`. It should grow with their
    weight, so that a row which recurs very often is sure to be drawn.
#}
{% macro _drawn(name, relation, hashed, chance, by=[]) %}
{% set bucket = sqlbayes._bucket_of(hashed, sqlbayes._buckets()) %}
{{ name }}_buckets as (
    select
        {{ (by + ['bucket']) | join(', ') }},
        {{ sqlbayes._cast('least(' ~ chance ~ ', 1)', 'double') }} as chance
    from (select pool.*, {{ bucket }} as bucket from {{ relation }} as pool) as hashed
    group by {{ (by + ['bucket']) | join(', ') }}
),

{{ name }} as (
    select {{ sqlbayes._broadcast(['buckets']) }}
        hashed.*, buckets.chance
    from (select pool.*, {{ bucket }} as bucket from {{ relation }} as pool) as hashed
    inner join {{ name }}_buckets as buckets {{ sqlbayes._on('buckets', 'hashed', by + ['bucket']) }}
    where buckets.bucket + 0.5 < buckets.chance * {{ sqlbayes._buckets() }}
),
{% endmacro %}
