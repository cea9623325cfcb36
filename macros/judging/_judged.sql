{#
    CTEs ending in sqlbayes_judged, a row per labelled row and class: the plan's parts, the columns of
    sqlbayes_posteriors, `weight`, and `hit`, which is 1 for the actual class and 0 for the others.
#}
{% macro _judged(plan) %}
{% set model = plan.model %}
{% set class_text = sqlbayes._text_of('results.class_label', model.label_family) %}
{% set steps = sqlbayes._decided(plan, plan.decision, plan.log_odds) %}
{% set columns = {'is_chosen': '(' ~ steps.choice ~ ' = #)'} %}
{% if plan.log_odds %}
    {# Log odds still tell rows apart when their probabilities round to 0 or 1. #}
    {% do columns.update({'log_odds': sqlbayes._log_odds()}) %}
{% endif %}
{{ sqlbayes._posteriors(plan, steps, columns) }}
{{ sqlbayes._label_check(plan) }}
sqlbayes_judged as {{ sqlbayes._inlined() }}(
    select
        {{ sqlbayes._row(plan.parts + ['actual', 'actual_text', 'weight']) }},
        results.class_index, results.class_label, {{ class_text }} as class_text,
        results.prior, results.is_usual, results.probability, results.is_chosen,
        case when actual_text = {{ class_text }} then 1 else 0 end as hit
        {%- if plan.log_odds %},
        {{ sqlbayes._rounded('results.log_odds') }} as standing
        {% endif %}

    from sqlbayes_posteriors as results
    {{ plan.rejoin }}
    cross join sqlbayes_label_check
),
{% endmacro %}


{# sqlbayes_label_check: one row, or an error if there are labels and none of them is a class of the model. #}
{% macro _label_check(plan) %}
{% set model = plan.model %}
{% set first_labels -%}
    max(case when place = 1 then label end)
    {%- for place in range(2, 6) %}
                || coalesce(max(case when place = {{ place }} then ', ' || label end), '')
    {%- endfor %}
                || case when count(*) > 5 then ', ...' else '' end
{%- endset %}
{% set message = sqlbayes._message([
    'no label in ' ~ plan.source.name ~ ' is a class of ' ~ model.name ~ '. Its labels are: ',
    first_labels,
    ' and the classes are: ' ~ model.classes[:20] | join(', ') ~ (', ...' if model.classes | length > 20 else '')
    ~ " so every row would be a miss. Correct the column '" ~ model.label ~ "' upstream.",
]) %}
sqlbayes_label_check as (
    select true as is_matched
    from (
        select
            case
                when count(*) > 0 and count({{ sqlbayes._index_of_class(model, 'label') }}) = 0 then {{ message }}
            end as problem
        from (
            select label, row_number() over (order by {{ sqlbayes._byte_order('label') }}) as place
            from (select distinct actual_text as label from sqlbayes_rows) as labels
        ) as numbered
    ) as compared
    where {{ sqlbayes._assert('problem') }}
),
{% endmacro %}
