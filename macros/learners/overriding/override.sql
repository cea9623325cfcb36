{#
    Returns a model table: a snapshot of `model` in which a person has set some points. The `rules` give them in the
    log odds of `points_table`, and the snapshot records each.
#}
{% macro override(model, positive_class, rules) %}
    {% set model = sqlbayes._begin('override', model, kwargs, ['positive_class', 'rules']) %}
    {% if model is none or not sqlbayes._is_running() %}
        {% do return(sqlbayes._unbuilt('override needs dbt run or dbt build')) %}
    {% elif flags.EMPTY %}
        {% do return(sqlbayes._snapshot('override', model, none)) %}
    {% elif model.applies_tuning %}
        {% do sqlbayes._error(model.name ~ ' was tuned by the first release, and holds no points. Tune it again.') %}
    {% endif %}
    {% do sqlbayes._require_log_odds('override needs', model) %}
    {% do sqlbayes._required_class('override', model, positive_class) %}
    {% set positive = sqlbayes._class_index(model, 'positive_class', positive_class) %}
    {% set rules = sqlbayes._matched_rules(model, positive, rules) %}
    {% set changes = {'points': true, 'overrides': model.overrides + rules | map(attribute='recorded') | list} %}
    {% do changes.update({'constraints': sqlbayes._constraints_after(model, rules)} if model.constraints else {}) %}
    {% if model.cutoffs and rules %}
        {% do log(
            'sqlbayes: warning: the cut-offs of ' ~ model.name ~ ' were learned without these rules, so their bounds '
            ~ 'may not hold. Call with_cutoffs after override.', info=true,
        ) %}
    {% endif %}

    {% set segments = model.segments | map(attribute='sql') | list %}
    {% set columns = segments + ['class_label', 'kind', 'feature', 'category', 'value'] %}
    {% set replaced = ['importance'] %}
    {% for name in ['points', 'average'] + model.groups | map(attribute='coefficients') | sum(start=[]) %}
        {% do replaced.extend([name, 'pooled_' ~ name]) %}
    {% endfor %}

    {% set query %}{% call sqlbayes._query('override') %}
{{ sqlbayes._open_model(model) }}
{{ sqlbayes._points_to_store(model) }}
{{ sqlbayes._overridden_cells(model, rules) }}
{{ sqlbayes._overridden_rows(model, rules, changes.overrides) }}
{{ sqlbayes._snapshot_rows(model, sqlbayes._snapshot_settings(model, changes), [
    sqlbayes._learned_part(model, replaced | unique | list),
    {'from': 'sqlbayes_overridden_rows', 'columns': columns},
    {'kind': 'importance', 'from': 'sqlbayes_importances', 'columns': ['feature', 'value']},
]) }}
{{ sqlbayes._model_rows('sqlbayes_snapshot', segments) }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# CTEs ending in sqlbayes_overridden: the `_cell_odds` with `new_odds` where a rule applies. The last rule wins. #}
{% macro _overridden_cells(model, rules) %}
{{ sqlbayes._cell_odds(model) }}
sqlbayes_overridden as (
    select
        cells.*,
        average + case
        {% for rule in rules | reverse %}
            when {{ sqlbayes._is_ruled([rule], 'code') }} then {{ sqlbayes._number(rule.odds) }}
        {% else %}
            when false then 0
        {% endfor %}
        end as new_odds
    from sqlbayes_cells as cells
),
{% endmacro %}


{# sqlbayes_overridden_rows, with the points and the averages to store, and sqlbayes_importances. #}
{% macro _overridden_rows(model, rules, recorded) %}
{% set segments = model.segments | map(attribute='sql') | list %}
{% set pooled = "case when cells.segment = 'all' then 'pooled_#' else '#' end" if segments else "'#'" %}
{% set own_segment = 'left join sqlbayes_segments as segments on segments.segment = cells.segment' if segments
    else '' %}
{% set edited = model.features | selectattr('name', 'in', recorded | map(attribute='feature') | list) | list %}
{% set remeasured = rules | map(attribute='feature') | rejectattr('type.is_list') | list %}
{% set odds = 'coalesce(new_odds, odds)' %}
sqlbayes_overridden_rows as (
    select {{ sqlbayes._row(segments + ['class_label', 'kind', 'feature', 'category', 'value']) }}
    from sqlbayes_stored_points
    where kind not in ('points', 'pooled_points') or category is null or not {{ sqlbayes._is_ruled(rules, 'category') }}
    union all
    -- Two classes each take half of their difference.
    select
        {{ sqlbayes._row(segments + ['class_label']) }}, {{ pooled.replace('#', 'points') }}, feature, code,
        (class_index - 15e-1) * new_odds
    from sqlbayes_overridden as cells
    inner join sqlbayes_classes as classes {{ sqlbayes._on('classes', 'cells', model.scope) }}
    {{ own_segment }}
    where new_odds is not null
    union all
    select {{ sqlbayes._row(segments + ['null']) }}, {{ pooled.replace('#', 'average') }}, feature, null, average
    from sqlbayes_overridden as cells
    {{ own_segment }}
    where is_missing and {{ sqlbayes._is_one_of(edited) }}
),

sqlbayes_importances as (
    select stored.feature, coalesce(measured.value, stored.value) as value
    from sqlbayes_model as stored
    left join (
        select feature, coalesce(sum(row_count * abs(deviation)) / sum(row_count) / 2, 0) as value
        from (
            select
                feature, row_count,
                {{ odds }} - sum(row_count * {{ odds }}) over (partition by feature)
                    / sum(row_count) over (partition by feature) as deviation
            from sqlbayes_overridden
            where {{ sqlbayes._is_one_of(remeasured) }}{{ " and segment = 'all'" if model.scope }}
        ) as deviations
        group by feature
    ) as measured on measured.feature = stored.feature
    where kind = 'importance'
),
{% endmacro %}


{# A person's rule wins over an order that `boost` kept. The model then no longer claims that order. #}
{% macro _constraints_after(model, rules) %}
    {% set signs = sqlbayes._monotone_signs(model, model.constraints) %}
    {% set at_risk = rules | map(attribute='feature') | selectattr('name', 'in', signs) | list %}
    {% if not at_risk %}
        {% do return(model.constraints) %}
    {% endif %}
    {% set odds, per_feature = 'coalesce(new_odds, odds)', sqlbayes._partition_by(model.scope + ['feature']) %}
    {% set query %}{% call sqlbayes._query('order') %}
{{ sqlbayes._open_model(model) }}
{{ sqlbayes._scorecard(model) }}
{{ sqlbayes._overridden_cells(model, rules) }}
select ':' || feature as name, min(step) as fall, max(step) as rise
from (
    select feature, {{ odds }} - lag({{ odds }}) over ({{ per_feature }} order by place) as step
    from sqlbayes_overridden
    where place >= 0 and {{ sqlbayes._is_one_of(at_risk) }}
) as steps
where step is not null
group by feature
    {% endcall %}{% endset %}
    {% set broken = [] %}
    {% for marked, fall, rise in run_query(query).rows %}
        {% set name = marked[1:] %}
        {% if (-(fall | float) if signs[name] > 0 else rise | float) > 1e-12 %}
            {% do broken.append(name) %}
            {% do log(
                "sqlbayes: warning: with these rules '" ~ name ~ "' is no longer "
                ~ ('increasing' if name in model.constraints.increasing else 'decreasing')
                ~ ', and the model no longer says that it is.', info=true,
            ) %}
        {% endif %}
    {% endfor %}
    {% do return(sqlbayes._constraints_on(model.constraints, signs | reject('in', broken) | list)) %}
{% endmacro %}
