{#
    The CTEs with which every query on a model starts:

    sqlbayes_model        the table; a `folded` model (one per fold, in a column `fold`) is defined by the caller
    sqlbayes_check        one row, or an error if the table no longer has the structure that was compiled
    sqlbayes_statistics   its counts by `segment`, with all segments once more under the key 'all'
    sqlbayes_classes      segment, class_index, class_label, row_count, prior, log_prior, prior_gap
    sqlbayes_segments     segment and its group_by values, if the model has any
    sqlbayes_weights      feature and weight, if the model is tuned
#}
{% macro _open_model(model) %}
{% set engine = sqlbayes._engine() %}
{% set fold = 'fold' if model.folded else none %}
{% set segment = sqlbayes._segment_key(model.segments, fold) %}
{% set segment_columns = model.segments | map(attribute='sql') | join(', ') %}
{% set statistics = 'kind, ' ~ sqlbayes._exact('feature') ~ ' as feature, ' ~ sqlbayes._exact('category') ~ ' as category, class_label,\n        '
    ~ sqlbayes._text_of('class_label', model.label_family) ~ ' as class_text, n, mean, m2, minimum, maximum' %}
{% set over_segment = 'over (partition by segment)' %}
{% set uniform = '1 / ' ~ sqlbayes._cast('count(*) ' ~ over_segment, 'double') %}
{% if model.priors is none %}
    {% set prior = 'row_count / sum(row_count) ' ~ over_segment %}
{% elif model.priors == 'uniform' %}
    {% set prior = uniform %}
{% else %}
    {# A segment may lack some classes, so the given priors are scaled to those that it has. #}
    {% set shares = [] %}
    {% for share in model.priors.values() %}
        {% do shares.append(sqlbayes._number(share)) %}
    {% endfor %}
    {% set given = sqlbayes._cast(sqlbayes._case('class_text', sqlbayes._literals(model.priors), shares), 'double') %}
    {% set prior = 'coalesce(' ~ given ~ ' / nullif(sum(' ~ given ~ ') ' ~ over_segment ~ ', 0), ' ~ uniform ~ ')' %}
{% endif %}

{% if not model.folded %}
sqlbayes_model as {{ engine.inlined }}(
    select * from {{ model.table }}
),
{{ sqlbayes._structure_check(model, 'sqlbayes_model') }}
{% endif %}

-- The stored statistics. The segment named all covers every training row.
sqlbayes_statistics as {{ engine.inlined }}(
    select {{ sqlbayes._segment_key([], fold) }} as segment, {{ statistics }}
    from sqlbayes_model
    {% if model.segments %}
    union all
    select {{ segment }} as segment, {{ statistics }}
    from sqlbayes_model
    {% endif %}
),

sqlbayes_class_counts as (
    select segment, class_label, class_text, sum(n) as row_count
    from sqlbayes_statistics
    where kind = 'class'
    group by segment, class_label, class_text
),

sqlbayes_priors as (
    select segment, class_label, class_text, row_count, {{ prior }} as prior
    from sqlbayes_class_counts
),

sqlbayes_classes as (
    select
        priors.*,
        {{ sqlbayes._index_of_class(model, 'priors.class_text') }} as class_index,
        {{ sqlbayes._log('priors.prior') }}{{ ' + coalesce(offsets.value, 0)' if model.tuned }} as log_prior,
        case
            when priors.prior > 0 then ln(max(priors.prior) {{ over_segment }}) - ln(priors.prior)
            else {{ sqlbayes._bounds().widest }}
        end as prior_gap
    from sqlbayes_priors as priors
    {% if model.tuned %}
    left join sqlbayes_model as offsets
        on offsets.kind = 'offset' and offsets.feature is null and {{ sqlbayes._text_of('offsets.class_label', model.label_family) }} = priors.class_text
    {% endif %}
),

{% if model.segments %}
sqlbayes_segments as (
    select distinct {{ segment }} as segment, {{ segment_columns }}
    from sqlbayes_model
    where kind = 'class'
),
{% endif %}

{% if model.tuned %}
sqlbayes_weights as (
    select feature, value as weight from sqlbayes_model where kind = 'weight'
),
{% endif %}
{% endmacro %}


{% macro _index_of_class(model, text) %}
    {% if not model.classes %}
        {% do return(sqlbayes._cast('null', 'integer')) %}
    {% endif %}
    {% do return(sqlbayes._case(text, sqlbayes._literals(model.classes), range(1, model.classes | length + 1) | list)) %}
{% endmacro %}


{% macro _structure_check(model, relation) %}
{% set text = sqlbayes._text_of('class_label', model.label_family) %}
{% set index = sqlbayes._index_of_class(model, text) %}
{% set message = sqlbayes._message([
    'the classes, features or settings of ' ~ model.name ~ ' have changed since this query was compiled. '
    ~ 'Run: dbt build -s ' ~ model.name ~ '+'
]) %}
-- Stops the query if the model no longer has the structure for which this SQL was written.
sqlbayes_structure as (
    select
        case
            when count(settings) > greatest(count(distinct case when kind = 'settings' then batch end), 1)
                then {{ sqlbayes._message([model.name ~ sqlbayes._doubled_batch()]) }}
            when min(case when kind = 'settings' then category end) = {{ sqlbayes._literal(model.written.fingerprint) }}
                and count(distinct case when kind = 'settings' then category end) = 1
                and count(distinct {{ text }}) = {{ model.classes | length }}
                and count(class_label) = count({{ index }})
            then null
            else {{ message }}
        end as problem
    from {{ relation }}
    where kind in ('settings', 'class')
),

sqlbayes_check as (
    select true as passed from sqlbayes_structure where {{ sqlbayes._assert('problem') }}
),
{% endmacro %}
