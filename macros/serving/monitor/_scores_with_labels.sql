{#
    CTEs ending in sqlbayes_labelled, a row per stored score: period_number, model_version, the `slices`, weight,
    probability, `flag` (1 if the positive class was predicted) and `hit` (1 if it is the label, NULL without one).
    Outcomes that have no column `time` hold one label for all of a key's scores.
#}
{% macro _scores_with_labels(
    scores, outcomes, key, time, label, positive_class, calendar, sample_weight, slices, prefix
) %}
{% set scored_at = sqlbayes._time_column(scores, time, 'time') %}
{% set keys = sqlbayes._matched_keys(scores, outcomes, dict(zip(key, key))) %}
{% set is_dated = sqlbayes._find_column(outcomes, time) is not none %}
{% set ours = keys.ours + ([scored_at] if is_dated else []) %}
{% set theirs = keys.theirs + ([sqlbayes._time_column(outcomes, time, 'time')] if is_dated else []) %}
{% set aliases = sqlbayes._key_aliases(theirs) %}
{% set actual = sqlbayes._column(outcomes, sqlbayes._name('label', label), 'the label') %}
{% set predicted = sqlbayes._column(scores, prefix ~ 'predicted_class', 'a column of predict') %}
{% set positive = sqlbayes._class_text(positive_class) %}
{% set truth = 'words' if positive in ['true', 'false'] else 'digits' if positive in ['1', '0'] else none %}
{% set version = sqlbayes._column(scores, prefix ~ 'model_version', 'a column of predict').sql
    if sqlbayes._find_column(scores, prefix ~ 'model_version') else 'null' %}
sqlbayes_scores as (
    select
        {{ sqlbayes._list(sqlbayes._aliased_keys(ours)) }},
        {{ sqlbayes._period_at(calendar, scored_at) }} as period_number,
        cast({{ version }} as integer) as model_version,
        {% for column in slices %}
        {{ column.value }} as segment_{{ loop.index }},
        {% endfor %}
        {{ sqlbayes._weight_of(scores, sample_weight) }} as weight,
        {{ sqlbayes._cast(sqlbayes._stored_probability(scores, positive, prefix).sql, 'double') }} as probability,
        case when {{ sqlbayes._text_of(predicted.sql, predicted.family, truth) }} = {{ sqlbayes._literal(positive) }}
            then 1 else 0
        end as flag
    from (select * from {{ scores.sql }}) as source
),

sqlbayes_labels as (
    select {{ aliases | join(', ') }}, min(label) as label, max(label) as other_label
    from (
        select
            {{ sqlbayes._list(sqlbayes._aliased_keys(theirs), 12) }},
            {{ sqlbayes._text_of(actual.sql, actual.family, truth) }} as label
        from (select * from {{ outcomes.sql }}) as source
        where {{ (keys.they_have + [sqlbayes._is_present(actual)]) | join(' and ') }}
    ) as known
    group by {{ aliases | join(', ') }}
),

{{ sqlbayes._outcome_check(outcomes, label, positive, key + ([time] if is_dated else [])) }}
sqlbayes_labelled as (
    select scores.*, case when label = {{ sqlbayes._literal(positive) }} then 1 when label is not null then 0 end as hit
    from sqlbayes_scores as scores
    left join sqlbayes_labels as labels {{ sqlbayes._on('labels', 'scores', aliases) }}
    cross join sqlbayes_outcome_check
    where weight > 0 and probability is not null
),
{% endmacro %}


{# The column of `predict` that holds the probability of the class with this text. #}
{% macro _stored_probability(scores, positive, prefix) %}
    {% set own, named = sqlbayes._probability_names([positive], prefix)[0], prefix ~ 'positive_probability' %}
    {% set name = own if scores.columns and sqlbayes._find_column(scores, own) else named %}
    {% if not sqlbayes._find_column(scores, name) %}
        {% do sqlbayes._error(
            scores.name ~ " has neither the column '" ~ named ~ "' nor '" ~ own ~ "'. Give predict a positive_class, "
            ~ 'and if it has a prefix, give monitor the same.'
        ) %}
    {% endif %}
    {% do return(sqlbayes._column(scores, name, 'a column of predict', numeric=true)) %}
{% endmacro %}


{# sqlbayes_outcome_check: one row, or an error if a score has two labels or the positive class looks misspelt. #}
{% macro _outcome_check(outcomes, label, positive, joined_by) %}
{% set twice = sqlbayes._message([
    outcomes.name ~ " has different values of '" ~ label ~ "' for one " ~ joined_by | join(' and ')
    ~ '. Keep one label for each.'
]) %}
{% set absent = sqlbayes._message([
    "positive_class is '" ~ positive ~ "', and the label '" ~ label ~ "' of " ~ outcomes.name
    ~ ' has only others, such as ',
    'min(label)', ' and ', 'max(label)', '. Correct it.',
]) %}
sqlbayes_outcome_check as (
    select true as is_sound
    from (
        select
            case
                when count(case when label <> other_label then 1 end) > 0 then {{ twice }}
                when min(label) <> max(label)
                    and count(case when label = {{ sqlbayes._literal(positive) }} then 1 end) = 0 then {{ absent }}
            end as problem
        from sqlbayes_labels
    ) as compared
    where {{ sqlbayes._assert('problem') }}
),
{% endmacro %}
