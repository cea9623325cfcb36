{% if execute %}
    {% set table = model_table() %}
    {% set trained = sqlbayes._read_model(table) %}
    {% if trained.group_by %}
        {% do refuse("the model '" ~ request().name ~ "' has segments, and a report describes a model without group_by.") %}
    {% endif %}
    {% set stored = find_table([request().summary]) %}
    {% set summary = read_document(stored) if stored else none %}
    {# A model that a dbt project built, or rebuilt, has no held-out figures. #}
    {% set summary = summary if summary and summary.stamp == model_stamp(table) else describe_model(table) %}
    {% set kinds = {} %}
    {% for feature in trained.features %}
        {% do kinds.update({feature.name: feature.kind}) %}
    {% endfor %}
    {# The summary keeps mutual information, while a boosted model is ranked by its points. #}
    {% set ranked = [] %}
    {% for feature in (importances(table) if trained.boosted else summary.features) if feature.feature in kinds %}
        {% do ranked.append(dict(feature, kind=kinds[feature.feature], pull=feature.importance * feature.weight)) %}
    {% endfor %}
    {# An important feature with a weight of 0 would draw no boundary. #}
    {% set numeric = ranked | selectattr('kind', 'in', ['binned', 'gaussian', 'poisson']) | selectattr('importance') %}
    {# Regions leave the other features missing, which some models take as evidence. #}
    {% set reads_missing = trained.features | selectattr('missing') | list or 'missing' in trained.features | map(attribute='part') %}
    {% set axes = [] if trained.boosted or reads_missing else numeric | sort(attribute='pull', reverse=true) %}
{{ keep_document('outline', dict(
    summary, label=trained.label, tuned=trained.tuned, ranked=ranked, axes=axes[:2] | map(attribute='feature') | list,
    **describe_boosting(table)
)) }}
{% endif %}
