{#
    A scoring plan for labelled rows. It carries `actual` (the label), `actual_text`, `weight`, the source's own
    segment_1, segment_2, ... and `part`, one text for them all. `parts` lists the columns that results are grouped by, `slices` has the
    names of those that they show,
    and `weighted` says whether rows have weights: they do if the model had and the source has that column. The columns
    `by` slice the results further, and `deciding` has any `positive_class`, `threshold` and `costs`.
#}
{% macro _judging(model, source, weighted=true, fold=none, log_odds=false, by=[], deciding={}, shape='auto') %}
    {% set label = sqlbayes._column(source, model.label, "the model's label") %}
    {% set families = [] %}
    {% for family in [label.family, model.label_family] %}
        {% do families.append('number' if sqlbayes._is_numeric(family) else family) %}
    {% endfor %}
    {% if families[0] != families[1] and families | sort != ['boolean', 'number'] and 'unknown' not in families and 'other' not in families %}
        {% do sqlbayes._error(
            "the label '" ~ model.label ~ "' is of type " ~ families[0] ~ ' in ' ~ source.name ~ ' but was of type '
            ~ families[1] ~ ' in training. Cast it upstream.'
        ) %}
    {% endif %}

    {% set sample_weight = sqlbayes._usable_weight(model, source, weighted) %}
    {% set names, segments = model.group_by | list, sqlbayes._segment_columns(source, model.group_by, model.segments) %}
    {% for column in sqlbayes._segment_columns(source, sqlbayes._names('by', by), role='by') %}
        {% if column.name not in segments | map(attribute='name') | list %}
            {% do names.append(column.name) %}
            {% do segments.append(column) %}
        {% endif %}
    {% endfor %}
    {% set parts = {'part': sqlbayes._segment_key(segments, fold)} if model.scope or segments else {} %}
    {% for column in segments %}
        {% do parts.update({'segment_' ~ loop.index: column.value}) %}
    {% endfor %}
    {% do parts.update({'held_out': fold} if fold else {}) %}
    {% set carried = dict(
        parts,
        actual='case ' ~ label.sql ~ ' when 1 then true when 0 then false end' if families == ['number', 'boolean']
            else 'case when ' ~ label.sql ~ ' then 1 else 0 end' if families == ['boolean', 'number'] else label.sql,
        actual_text=sqlbayes._label_text(model, source),
        weight=sqlbayes._weight_of(source, sample_weight) if sample_weight else sqlbayes._cast(1, 'double'),
    ) %}
    {% set plan = sqlbayes._plan(
        model, source, carried=carried, fold=fold, shape=shape,
        conditions=sqlbayes._labelled(source, model.label, sample_weight),
    ) %}
    {% set positive = sqlbayes._positive_index(model, deciding.get('positive_class')) %}
    {% do return(dict(
        plan, parts=parts | list, slices=dict(zip(names, (parts | list)[1:])), log_odds=log_odds, weighted=sample_weight is not none,
        positive=positive, decision=sqlbayes._decision(model, positive, deciding.get('threshold'), deciding.get('costs')),
    )) %}
{% endmacro %}


{% macro _usable_weight(model, source, weighted) %}
    {% set wanted = sqlbayes._flag('weighted', weighted) and model.sample_weight %}
    {% do return(model.sample_weight if wanted and sqlbayes._find_column(source, model.sample_weight) else none) %}
{% endmacro %}


{#
    CTEs ending in sqlbayes_judged, a row per labelled row and class: the plan's parts, the columns of
    sqlbayes_posteriors, `weight`, and `hit`, which is 1 for the actual class and 0 for the others.
#}
{% macro _judged(plan) %}
{% set model = plan.model %}
{% set text = sqlbayes._text_of('results.class_label', model.label_family) %}
{% set selected = plan.parts + [
    'actual', 'actual_text', 'weight', 'results.class_index', 'results.class_label', text ~ ' as class_text', 'results.prior', 'results.is_usual',
    'results.probability', 'results.is_chosen', 'case when actual_text = ' ~ text ~ ' then 1 else 0 end as hit',
] %}
{% set steps = sqlbayes._decided(plan, plan.decision, plan.log_odds) %}
{% set columns = {'is_chosen': '(' ~ steps.choice ~ ' = #)'} %}
{% if plan.log_odds %}
    {# Log odds still tell rows apart when their probabilities round to 0 or 1. #}
    {% do columns.update({'log_odds': sqlbayes._log_odds()}) %}
    {% do selected.append(sqlbayes._rounded('results.log_odds') ~ ' as standing') %}
{% endif %}
{{ sqlbayes._posteriors(plan, steps, columns) }}
{{ sqlbayes._label_check(plan) }}
sqlbayes_judged as {{ sqlbayes._inlined() }}(
    select
        {{ sqlbayes._list(selected) }}
    from sqlbayes_posteriors as results
    {{ plan.rejoin }}
    cross join sqlbayes_label_check
),
{% endmacro %}


{# sqlbayes_label_check: one row, or an error if there are labels and none of them is a class of the model. #}
{% macro _label_check(plan) %}
{% set model = plan.model %}
{% set shown = sqlbayes._each("coalesce(max(case when place = # then ', ' || label end), '')", range(2, 6)) %}
{% set message = sqlbayes._message([
    'no label in ' ~ plan.source.name ~ ' is a class of ' ~ model.name ~ '. Its labels are: ',
    (['max(case when place = 1 then label end)'] + shown + ["case when count(*) > 5 then ', ...' else '' end"]) | join('\n                || '),
    ' and the classes are: ' ~ model.classes[:20] | join(', ') ~ (', ...' if model.classes | length > 20 else '')
    ~ " so every row would be a miss. Correct the column '" ~ model.label ~ "' upstream.",
]) %}
sqlbayes_label_check as (
    select true as is_matched
    from (
        select case when count(*) > 0 and count({{ sqlbayes._index_of_class(model, 'label') }}) = 0 then {{ message }} end as problem
        from (
            select label, row_number() over (order by {{ sqlbayes._byte_order('label') }}) as place
            from (select distinct actual_text as label from sqlbayes_rows) as labels
        ) as numbered
    ) as compared
    where {{ sqlbayes._assert('problem') }}
),
{% endmacro %}


{# CTEs ending in sqlbayes_confusion: the plan's parts, actual_class, predicted_class, hit and n. #}
{% macro _confusion(plan) %}
{{ sqlbayes._judged(plan) }}
sqlbayes_confusion as (
    select {{ (plan.parts + ['actual as actual_class', 'actual_text', 'class_label as predicted_class', 'class_text', 'hit']) | join(', ') }}, sum(weight) as n
    from sqlbayes_judged
    where is_chosen
    group by {{ (plan.parts + ['actual', 'actual_text', 'class_label', 'class_text', 'hit']) | join(', ') }}
),
{% endmacro %}
