{#
    Whether a candidate is the one that was judged last. A hash would tell apart runs that differ only by rounding, so
    models are compared by digests: sums in which every row has a weight of its own.
#}

{#
    A model in a few figures:

    training_rows    the weight of its classes
    category         the fingerprint of its settings
    counts_digest    a sum of its counts
    numbers_digest   a sum of its other numbers
    fine_digest      its `_fine_digest`, since those two are blind to changes in very small numbers
#}
{% macro _digest(model) %}
    {% set class_text = sqlbayes._text_of('class_label', model.label_family) %}
    {% set identity = ['kind', 'feature', 'category', class_text, sqlbayes._segment_key(model.segments)] %}
    {% set hashed = sqlbayes._hash_integer(sqlbayes._joined_key(identity)) %}
    {% set query %}
        select
            sum(case when kind = 'class' then n end) as training_rows,
            sum(share * {{ sqlbayes._signed_log('n') }}) as counts_digest,
            sum(share * (
                {{ sqlbayes._signed_log('mean') }}
                + {{ sqlbayes._signed_log('m2') }}
                + {{ sqlbayes._signed_log('value') }}
            )) as numbers_digest
        from (
            select stored.*, mod({{ hashed }}, 1000003) / 5e5 - 1 as share
            from {{ model.table }} as stored
            where kind <> 'settings'
        ) as shared
    {% endset %}
    {% do return(dict(
        sqlbayes._numbers_of(query)[0],
        category=sqlbayes._fingerprint(sqlbayes._snapshot_settings(model, {})),
        fine_digest=sqlbayes._fine_digest(model),
    )) %}
{% endmacro %}


{% macro _signed_log(number) -%}
    coalesce(sign({{ number }}) * ln(1 + abs({{ number }})), 0)
{%- endmacro %}


{#
    A digest of the rows that a registry would store of a model. Each number is measured on its own scale, so a change
    that could move a score shows whatever the units are. Edges and extremes are values from the data, and must be
    exact.
#}
{% macro _fine_digest(model) %}
    {% set exact = ['kind', 'feature', 'category', sqlbayes._text_of('class_label', model.label_family)] %}
    {% for number in ['minimum', 'maximum', 'edge'] %}
        {% do exact.append(sqlbayes._text_of(number, 'double')) %}
    {% endfor %}
    {% set hashed = sqlbayes._hash_integer(sqlbayes._joined_key(exact + [sqlbayes._segment_key(model.segments)])) %}
    {% set query %}{% call sqlbayes._query('digest') %}
{{ sqlbayes._open_model(model) }}
{{ sqlbayes._snapshot_rows(model, sqlbayes._snapshot_settings(model, {}), [sqlbayes._learned_part(model)]) }}
sqlbayes_numbers as (
    select stored.*, case when kind = 'edge' then value end as edge, nullif(maximum - minimum, 0) as span
    from sqlbayes_snapshot as stored
    where kind <> 'settings'
),

sqlbayes_measured as (
    select
        mod({{ hashed }}, 2000000) / 1e6 - 1 as draw,
        1 + coalesce(ln(nullif(n, 0)), 0)
            + coalesce((mean - minimum) / span, 0)
            + coalesce(2 * sqrt(greatest(m2, 0) / nullif(n, 0)) / span, 0)
            + case
                when value is null or kind = 'edge' then 0
                when kind = 'cutoff' then ln(greatest(value, 1e-300)) - ln(greatest(1 - value, 1e-300))
                when kind in ('scale', 'pooled_scale', 'alpha') then ln(greatest(value, 1e-300))
                else sign(value) * ln(1 + abs(value))
            end as measure
    from sqlbayes_numbers
),

select sum((draw + sign(draw)) * measure) as digest from sqlbayes_measured
    {% endcall %}{% endset %}
    {% do return(sqlbayes._numbers_of(query)[0].digest) %}
{% endmacro %}


{#
    Whether the candidate with these digests is the one of the `record`. An earlier release kept no fine digest, so it
    is taken from the version's rows. A candidate that it rejected left none, and goes by the other digests alone.
#}
{% macro _is_same_candidate(digest, record) %}
    {% if digest.category != record.category
        or (digest.counts_digest - record.counts_digest) | abs >= 1e-8
        or (digest.numbers_digest - record.numbers_digest) | abs >= 1e-5 %}
        {% do return(false) %}
    {% endif %}
    {% set fine = record.fine_digest %}
    {% if fine is none and record.kind == 'settings' %}
        {% set fine = sqlbayes._fine_digest(sqlbayes._read_model(this, record.version)) %}
    {% endif %}
    {% do return(fine is none or (digest.fine_digest - fine) | abs < 1e-5) %}
{% endmacro %}
