{#
    Training scans its source many times, and a view or a CTE that samples at random gives each scan other rows.
    Returns the `source` to train on, with:

    ctes         what must precede it. An engine that can keep a CTE's rows reads the source once.
    may_change   true if nothing holds the rows still, so that `_training_problems` must compare two scans
#}
{% macro _steadied(source, settings) %}
    {% set materialized = sqlbayes._materialized() %}
    {% set is_stored = source.relation is not none and source.columns and sqlbayes._is_stored(source.relation) %}
    {% if is_stored or not materialized %}
        {% do return(dict(source, ctes='', may_change=not is_stored)) %}
    {% endif %}

    {% set names = [settings.label, settings.batch, settings.sample_weight] + settings.group_by
        + sqlbayes._columns_read(settings) %}
    {# A missing column is left for the macro that knows its role to report. #}
    {% set columns = [] %}
    {% for name in names | select %}
        {% set found = sqlbayes._find_column(source, name) %}
        {% do columns.extend(['source.' ~ sqlbayes._quote(found)] if found else []) %}
    {% endfor %}
    {% set ctes %}
-- Read once, so that every statistic counts the same rows.
sqlbayes_kept_source as {{ materialized }}(
    select {{ sqlbayes._row(columns | unique(case_sensitive=true) | list) }}
    from (select * from {{ source.sql }}) as source
),
    {% endset %}
    {% do return(dict(source, sql='sqlbayes_kept_source', relation=none, ctes=ctes, may_change=false)) %}
{% endmacro %}


{#
    sqlbayes_scan_gaps: a row for each group of examples on which two scans disagree, in its count or in the sums of a
    few cells. The second scan adds up negatives, so no planner can take it for the first.
#}
{% macro _scan_gaps(training) %}
{% set groups, numbers = training.key_columns | list, ['weight'] if training.sample_weight else [] %}
{% set categories, others = [], [] %}
{% for feature in training.features %}
    {% do (categories if feature.type.reads == 'category' else others).append(feature) %}
{% endfor %}
{% do groups.extend(categories[:3] | map(attribute='input') | list) %}
{% for feature in others[:4] %}
    {% if feature.type.reads == 'number' %}
        {% set number %}case when abs({{ feature.input }}) < 1e100 then {{ feature.input }} end{% endset %}
        {% do numbers.append(number) %}
    {% else %}
        {% do numbers.append(sqlbayes._cast('length(' ~ feature.input ~ ')', 'double')) %}
    {% endif %}
{% endfor %}
sqlbayes_scans as (
    {% for sign in ['', '-'] %}
    select
        {% for number in numbers %}
        coalesce(sum({{ sign }}{{ number }}), 0) as sum_{{ loop.index }},
        sum(abs({{ number }})) as size_{{ loop.index }},
        {% endfor %}
        {{ groups | join(', ') }}, sum({{ sign }}1) as row_count
    from sqlbayes_examples
    group by {{ groups | join(', ') }}
    {{ 'union all' if loop.first }}
    {% endfor %}
),

-- Floating-point sums may differ in their last digits.
sqlbayes_scan_gaps as (
    select sum(row_count) as gap
    from sqlbayes_scans
    group by {{ groups | join(', ') }}
    having sum(row_count) <> 0
        {% for number in numbers %}
        or 1e6 * abs(sum(sum_{{ loop.index }})) > sum(size_{{ loop.index }})
        {% endfor %}
),
{% endmacro %}
