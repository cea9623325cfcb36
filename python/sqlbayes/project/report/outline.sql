{% set table = ref('described') %}
{% if request().labelled %}
    {# The step evaluate goes first, since it explains what is wrong with the labels. #}
    {% set rows, checked = ref('scored_rows'), ref('metrics') %}
{% endif %}
{% if execute %}
    {% set trained = sqlbayes._read_model(table) %}
    {% set stored = find_table([request().summary]) %}
    {% set summary = read_document(stored) if stored else none %}
    {# A model that a dbt project built, or rebuilt, has no held-out figures. #}
    {% set summary = summary if summary and summary.stamp == model_stamp(table) else describe_model(table) %}
    {% if request().labelled %}
        {% do summary.update(held_out=held_out_figures(table, rows, summary.classes), held_out_from=request().where) %}
    {% endif %}
    {% set impacts = (summary.get('held_out') or {}).get('impacts', {}) %}
    {% set kinds = {} %}
    {% for feature in trained.features %}
        {% do kinds.update({feature.name: feature.kind}) %}
    {% endfor %}
    {# The summary keeps mutual information, while a boosted model is ranked by its points. #}
    {% set ranked = [] %}
    {% for feature in (importances(table) if trained.boosted else summary.features) if feature.feature in kinds %}
        {% do ranked.append(dict(
            feature, kind=kinds[feature.feature], pull=feature.importance * feature.weight, impact=impacts.get(feature.feature, 0),
        )) %}
    {% endfor %}
    {# A plain model counts features that say the same twice, so that its strongest may have the lowest impact. #}
    {% set by_impact = true if impacts and (trained.tuned or trained.boosted) else false %}
    {% set ranked = ranked | sort(attribute='impact', reverse=true) if by_impact else ranked %}
    {# An important feature with a weight of 0 would draw no boundary. #}
    {% set numeric = ranked | selectattr('kind', 'in', ['binned', 'gaussian', 'poisson']) | selectattr('importance') %}
    {# Regions leave the other features missing, which some models take as evidence. #}
    {% set reads_missing = trained.features | selectattr('missing') | list or 'missing' in trained.features | map(attribute='part') %}
    {% set axes = [] if trained.boosted or trained.group_by or reads_missing else numeric | sort(attribute='pull', reverse=true) %}
{{ keep_document('outline', dict(
    summary, label=trained.label, tuned=trained.tuned, ranked=ranked, axes=axes[:2] | map(attribute='feature') | list,
    by_impact=by_impact, group_by=trained.group_by,
    threshold=fetch('select value from ' ~ table ~ " where kind = 'cutoff' and category = 'threshold'") | map(attribute='value') | first or none,
    **describe_boosting(table)
)) }}
{% endif %}
