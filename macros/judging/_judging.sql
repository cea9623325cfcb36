{#
    A scoring plan for labelled rows, which the metrics, the cut-offs and the registry share. The columns `by` slice the
    results further than the model's segments, and `deciding` has any `positive_class`, `threshold` and `costs`.

    Its rows carry `actual` (the label), `actual_text`, `weight` and the plan's `parts`. Those are `part`, which is one
    text for all the others; the source's own segment_1, segment_2, ...; and `held_out`, the row's fold. Each is there
    only if it is needed. Rows have weights if the model had and the source has that column.
#}
{% macro _judging(model, source, weighted=true, fold=none, log_odds=false, by=[], deciding={}, shape='auto') %}
    {% set actual = sqlbayes._actual_label(model, source) %}
    {% set sample_weight = sqlbayes._usable_weight(model, source, weighted) %}
    {% set names = model.group_by | list %}
    {% set segments = sqlbayes._segment_columns(source, model.group_by, model.segments) %}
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
        actual=actual,
        actual_text=sqlbayes._label_text(model, source),
        weight=sqlbayes._weight_of(source, sample_weight),
    ) %}
    {% set plan = sqlbayes._plan(
        model, source, carried=carried, fold=fold, shape=shape,
        conditions=sqlbayes._labelled(source, model.label, sample_weight),
    ) %}
    {% set positive = sqlbayes._positive_index(model, deciding.get('positive_class')) %}
    {% do return(dict(
        plan,
        parts=parts | list,
        slices=dict(zip(names, (parts | list)[1:])),
        log_odds=log_odds,
        weighted=sample_weight is not none,
        positive=positive,
        decision=sqlbayes._decision(model, positive, deciding.get('threshold'), deciding.get('costs')),
    )) %}
{% endmacro %}


{# The source's label, in the type that it had in training. Booleans and the numbers 0 and 1 stand for each other. #}
{% macro _actual_label(model, source) -%}
    {%- set label = sqlbayes._column(source, model.label, "the model's label") -%}
    {%- set given = 'number' if sqlbayes._is_numeric(label.family) else label.family -%}
    {%- set trained = 'number' if sqlbayes._is_numeric(model.label_family) else model.label_family -%}
    {%- if given == 'number' and trained == 'boolean' -%}
        case {{ label.sql }} when 1 then true when 0 then false end
    {%- elif given == 'boolean' and trained == 'number' -%}
        case when {{ label.sql }} then 1 else 0 end
    {%- elif given == trained or given in ['unknown', 'other'] or trained in ['unknown', 'other'] -%}
        {{ label.sql }}
    {%- else -%}
        {%- do sqlbayes._error(
            "the label '" ~ model.label ~ "' is of type " ~ given ~ ' in ' ~ source.name ~ ' but was of type '
            ~ trained ~ ' in training. Cast it upstream.'
        ) -%}
    {%- endif -%}
{%- endmacro %}


{% macro _usable_weight(model, source, weighted) %}
    {% set wanted = sqlbayes._flag('weighted', weighted) and model.sample_weight %}
    {% do return(model.sample_weight if wanted and sqlbayes._find_column(source, model.sample_weight) else none) %}
{% endmacro %}
