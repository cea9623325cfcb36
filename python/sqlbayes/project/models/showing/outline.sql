{# The step metrics goes first, since it explains what is wrong with the labels. #}
{% set rows, checked = ref('scored_rows'), ref('metrics') %}
{% if execute %}
    {% set table, stored = model_table(), find_table([request().summary]) %}
    {% set trained = sqlbayes.describe(table) %}
    {% set summary = read_document(stored) if stored else none %}
    {# A model that a dbt project built, or rebuilt, has no held-out figures. #}
    {% set summary = summary if summary and summary.stamp == model_stamp(table) else {} %}
    {% set positive = summary.get('boosting', {}).get('positive_class') %}
    {% if request().labelled %}
        {% set held_out = sqlbayes.holdout_figures(table, rows, positive) %}
        {% do summary.update(held_out=held_out, held_out_from=request().where, split=none) %}
    {% endif %}
    {% set impacts = (summary.get('held_out') or {}).get('impacts', {}) %}
    {% set figures = sqlbayes.model_figures(table, impacts=impacts, positive_class=positive) %}
    {% set versions = sqlbayes.fetch(
        'select * from (' ~ sqlbayes.versions(table) ~ ') as listed order by version'
    ) if trained.is_registry else [] %}
    {% do send('outline', dict(
        summary, label=trained.label, tuned=trained.tuned, group_by=trained.group_by, versions=versions,
        constraints=trained.constraints, overrides=trained.overrides, sample_weight=trained.sample_weight,
        held_out_weight=weight_in(rows, trained.sample_weight) if request().labelled else trained.sample_weight,
        **figures
    )) %}
{% endif %}
select 1 as done
