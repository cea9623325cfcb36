{#
    The CTEs with which every query on a model starts. `model.scope` is ['segment'] if they have that column.

    sqlbayes_model      the table with each row's class_index. The statistics of segments are there twice: under their
                        own `segment`, and under 'all'. A `folded` model is one per fold, and its segments are per fold.
    sqlbayes_check      one row, or an error if the table no longer has the structure that was compiled
    sqlbayes_classes    class_index, class_label, row_count, prior and log_prior
    sqlbayes_segments   segment and its group_by values, if the model has any
#}
{% macro _open_model(model) %}
{% set fold = 'fold' if model.folded else none %}
{% set index = sqlbayes._index_of_class(model, sqlbayes._text_of('class_label', model.label_family)) %}
{% set keys = (model.scope + (['fold'] if fold else []) + ['class_index', 'class_label']) | join(', ') %}
{% set prior = sqlbayes._class_prior(model) %}
{# Only a prior that was given can be 0. #}
{% set log_prior = sqlbayes._log(prior) if model.priors is mapping else 'ln(' ~ prior ~ ')' %}
sqlbayes_model as {{ sqlbayes._inlined() }}(
    select stored.*, {{ index }} as class_index
        {{- ', ' ~ sqlbayes._segment_key([], fold) ~ ' as segment' if model.scope }}
    from {{ model.table }} as stored
    {% if model.segments %}
    union all
    select stored.*, {{ index }}, {{ sqlbayes._segment_key(model.segments, fold) }}
    from {{ model.table }} as stored
    where n is not null
    {% endif %}
),
{{ sqlbayes._structure_check(model) if not model.folded }}
sqlbayes_classes as (
    select {{ keys }}, sum(n) as row_count, {{ prior }} as prior,
        {{ log_prior }}{{ ' + coalesce(max(shift), 0)' if model.applies_tuning }} as log_prior
    from sqlbayes_model
    {% if model.applies_tuning %}
    left join (
        select class_index as shifted, value as shift from sqlbayes_model where kind = 'offset' and feature is null
    ) as offsets on shifted = class_index
    {% endif %}
    where kind = 'class'
    group by {{ keys }}
),

{% if model.segments %}
sqlbayes_segments as (
    select distinct segment, {{ model.segments | map(attribute='sql') | join(', ') }}
    from sqlbayes_model
    where kind = 'class' and segment <> {{ sqlbayes._segment_key([], fold) }}
),
{% endif %}
{% endmacro %}


{# SQL for a class's prior, in a query that groups the `class` rows by class. #}
{% macro _class_prior(model) %}
    {% set over_segment = 'over (' ~ sqlbayes._partition_by(model.scope) ~ ')' %}
    {% if model.priors is none %}
        {% do return('sum(n) / sum(sum(n)) ' ~ over_segment) %}
    {% endif %}
    {% set uniform = '1 / ' ~ sqlbayes._cast('count(*) ' ~ over_segment, 'double') %}
    {% if model.priors is not mapping %}
        {% do return(uniform) %}
    {% endif %}
    {% set shares = [] %}
    {% for text in model.classes %}
        {% do shares.append(model.priors.get(text, 0)) %}
    {% endfor %}
    {% set given = sqlbayes._case('class_index', range(1, shares | length + 2), sqlbayes._doubles(shares + [0])) %}
    {# A segment may lack some classes, so the given priors are scaled to those that it has. #}
    {% set scaled %}coalesce({{ given }} / nullif(sum({{ given }}) {{ over_segment }}, 0), {{ uniform }}){% endset %}
    {% do return(scaled) %}
{% endmacro %}


{% macro _index_of_class(model, text) %}
    {% if not model.classes %}
        {% do return(sqlbayes._cast('null', 'integer')) %}
    {% endif %}
    {% set indexes = range(1, model.classes | length + 1) | list %}
    {% do return(sqlbayes._case(text, sqlbayes._literals(model.classes), indexes)) %}
{% endmacro %}


{# `relation` is the model table with a class_index. #}
{% macro _structure_check(model, relation='sqlbayes_model') %}
{% set revision = model.written.revision %}
{% set current = "kind = 'settings'" ~ (' and value >= ' ~ revision if revision else '') %}
{% set fingerprint = sqlbayes._literal(model.written.fingerprint) %}
{% set changed = 'the classes, features or settings of ' ~ model.name ~ ' have changed since this query was compiled. '
    ~ 'Run: dbt build -s ' ~ model.name ~ '+' %}
-- Stops the query if the model no longer has the structure for which this SQL was written.
sqlbayes_check as (
    select true as passed
    from (
        select case
            {% if model.batch %}
            when count(case when settings is not null then batch end)
                > count(distinct case when settings is not null then batch end)
            {% else %}
            when count(settings) > 1
            {% endif %}
                then {{ sqlbayes._message([model.name ~ sqlbayes._doubled_batch()]) }}
            when count(distinct class_index) = {{ model.classes | length }}
                and count(class_index) = count(class_label)
                and min(case when {{ current }} then category end) = {{ fingerprint }}
                and max(case when {{ current }} then category end) = {{ fingerprint }} then null
            else {{ sqlbayes._message([changed]) }}
        end as problem
        from {{ relation }} where kind in ('settings', 'class')
    ) as structure
    where {{ sqlbayes._assert('problem') }}
),
{% endmacro %}


{# A report's select list: segment_1, segment_2, ... of `alias` under their group_by names, then `columns`. #}
{% macro _report_columns(model, alias, columns) %}
    {% set slices = dict(zip(model.group_by, sqlbayes._segment_column_names(model.group_by | length))) %}
    {% do return(sqlbayes._sliced_columns(slices, alias, columns)) %}
{% endmacro %}
