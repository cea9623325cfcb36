{#
    Returns the source's columns and `split`: 'train', 'holdout', 'gap', or 'unlabelled' where the label is NULL. The
    holdout is about `share` of the labelled rows: the latest by `time`, or else whole keys, or else rows with their
    copies.
#}
{% macro split(
    source, label, key=none, time=none, horizon=0, share=0.2, sample_weight=none, exclude=[], name='split'
) %}
    {% set plan = sqlbayes._split_plan(
        'split', source, label, key, time, horizon, share, sample_weight, exclude, kwargs,
    ) %}
    {% if plan is none %}
        {% do return(sqlbayes._unbuilt('split needs dbt run or dbt build')) %}
    {% elif sqlbayes._name('name', name) | lower in plan.source.columns | map('lower') %}
        {% do sqlbayes._error(
            plan.source.name ~ " already has a column '" ~ name ~ "'. Give split's another name, as in name='side'."
        ) %}
    {% endif %}
    {% set plan, census = sqlbayes._checked_split(plan) %}
    {% do sqlbayes._log_split(plan, census) %}

    {% set selected = [] %}
    {% for column in plan.source.columns %}
        {% set is_shared = plan.shares_counts and column == sqlbayes._find_column(plan.source, sample_weight) %}
        {% set value = 'sqlbayes_weight' if is_shared else 'sqlbayes_column_' ~ loop.index %}
        {% do selected.append(value ~ ' as ' ~ sqlbayes._quote(column)) %}
    {% endfor %}
    {% set query %}{% call sqlbayes._query('split') %}
{{ sqlbayes._sides(plan) }}
select
    {{ sqlbayes._list(selected, 4) }},
    {{ sqlbayes._cast('side', 'text') }} as {{ sqlbayes._output_name(name) }}
from sqlbayes_sides
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# Returns what each side of that `split` gets, as a mapping (see `_split_census`), or none while it cannot be read. #}
{% macro split_figures(source, label, key=none, time=none, horizon=0, share=0.2, sample_weight=none, exclude=[]) %}
    {% set plan = sqlbayes._split_plan(
        'split_figures', source, label, key, time, horizon, share, sample_weight, exclude, kwargs,
    ) %}
    {% if plan is none %}
        {% do return(none) %}
    {% endif %}
    {% set census, classes = sqlbayes._checked_split(plan)[1], [] %}
    {% for own in census.classes %}
        {% do classes.append({
            'class_label': own.class_label, 'train': own.train, 'holdout': own.holdout, 'gap': own.gap,
            'train_units': own.train_units, 'holdout_units': own.holdout_units,
        }) %}
    {% endfor %}
    {% do return({
        'classes': classes, 'unlabelled': census.unlabelled, 'undated': census.undated, 'copies': census.copies,
        'first_time': census.first_time,
    }) %}
{% endmacro %}
