{#
    The likelihoods, under the names of `fit`'s arguments. Each macro returns a description with these entries;
    docs/architecture.md explains them with their CTEs.

    reads        'number', 'category' or 'text': how a cell is cleaned
    alone        true if each feature needs CTEs of its own
    configure    (name, arguments) -> the feature's own settings
    statistics   (training, group) -> CTEs ending in sqlbayes_<group>_statistics, with the columns in `stores`
    problem      (group) -> an expression on those rows: a message that stops training, or NULL
    fixes        the kind of the rows in sqlbayes_<group>_fixed (feature, value), which every batch repeats
    parameters   (model, group) -> CTEs sqlbayes_<group>_by_feature and sqlbayes_<group>_by_category
    columns      (model, group) -> {by_feature: [...], by_category: [...]}, the parameters that `term` uses
    locate       (model, group, unrolled) -> {ctes, join, cells}, if a cell is not its own category
    tokens       (group, relation, carried) -> CTEs ending in sqlbayes_<group>_tokens, if a cell has many categories
    term         (group, x, by_feature, by_category) -> the log likelihood of the cell x, or NULL to skip it
    deviation    (x, by_feature) -> z, if the term is by_feature.log_peak - z * z; for speed
    unseen       (x, match) -> a condition that counts the cell in unseen_features; `match` is NULL for a new category
    shows        {public table: (model, group) -> CTEs ending in sqlbayes_<group>_shown}
    information  (model, group) -> CTEs ending in sqlbayes_<group>_information

    looks_up           true if, with no by_feature parameters, the term is by_category.log_p itself; for speed
    ordered            true if `drift` must not pool its rare categories
    tunes_alpha        true if `tune` should choose its alpha
    remainder          the feature_value under which `explain` shows what the tokens leave of the term
    fractional_counts  true if its row_count in a parameter table may be a fraction
#}
{% macro _likelihoods() %}
    {% do return({
        'categorical': sqlbayes._categorical(),
        'gaussian': sqlbayes._gaussian(),
        'binned': sqlbayes._binned(),
        'text': sqlbayes._text(),
        'counts': sqlbayes._counts(),
        'poisson': sqlbayes._poisson(),
    }) %}
{% endmacro %}


{# The settings, with the features numbered and gathered into `groups` that share a likelihood and its CTEs. #}
{% macro _with_likelihoods(settings, truths={}) %}
    {% set likelihoods = sqlbayes._likelihoods() %}
    {% set features, groups = [], {} %}
    {% for stored in settings.features %}
        {% if stored.kind not in likelihoods %}
            {% do sqlbayes._error("the model has '" ~ stored.kind ~ "' features, which this version lacks. Upgrade sqlbayes.") %}
        {% endif %}
        {% set likelihood = likelihoods[stored.kind] %}
        {% set feature = dict(stored, index=loop.index, reads=likelihood.reads, truth=truths.get(stored.name), literal=sqlbayes._literal(stored.name)) %}
        {% set name = stored.kind ~ ('_' ~ loop.index if likelihood.alone else '') %}
        {% if name not in groups %}
            {% do groups.update({name: {
                'name': name, 'cte': 'sqlbayes_' ~ name, 'kind': stored.kind, 'likelihood': likelihood, 'features': [],
                'filter': "kind = '" ~ stored.kind ~ "'" ~ (' and feature = ' ~ feature.literal if likelihood.alone else ''),
            }}) %}
        {% endif %}
        {% do features.append(feature) %}
        {% do groups[name].features.append(feature) %}
    {% endfor %}
    {% do return(dict(settings, features=features, groups=groups.values() | list)) %}
{% endmacro %}
