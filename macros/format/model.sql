{#
    The record `model`. It has every key of `_complete_settings`, and these.

    What it has learned:

    classes         the labels as text, in sort order; class_index counts from 1 in this list
    features        each a `_feature`, in place of the stored ones
    groups          the same features, gathered: see `_group`
    pairs           the pairs of a `boosted` model, which are the features of one more group
    truths          {feature: how its categories spell true and false}, as in `_text_of`
    stores_points   true for a snapshot that holds its scorecard
    applies_tuning  true for a tuned model that does not, whose weights are applied as its points are worked out
    text_alpha      SQL for the smoothing of text, if tuning chose it

    Where it is kept:

    name            its table's name, for messages
    table           SQL for its rows, which needs an alias
    is_versioned    true if they are a version in a registry, and so have the column `version`
    settings        its settings exactly as stored. New settings are made from these, never from the record.
    written         the `text` of those, their `fingerprint` and their `revision`
    label_family    the `_type_family` of class_label
    batch_type      the type of batch
    segments        the {sql, family} of each column of `group_by`
    scope           ['segment'] if its statistics and points are per segment, else []

    What a macro may set on its own copy, with dict(model, ...):

    folded          true if `table` holds one model for each fold of a cross-validation
    weights         the name of a CTE with the features' weights, while a model is being tuned
    offsets         the same for their offsets
    is_shown        true if the kinds' points are to come with the estimates behind them, for a report
    relation        the ref() that the user gave, so that one public macro can call another
    options         the options that go with it, such as `version`
#}
{% macro _model(name, table, types, settings, written, classes, truths) %}
    {% set complete, families = sqlbayes._complete_settings(settings), sqlbayes._families(types) %}
    {% set features = sqlbayes._features(settings, truths) %}
    {% set segments = [] %}
    {% for column in sqlbayes._segment_column_names(settings.group_by | length) %}
        {% do segments.append({'sql': column, 'family': families[column]}) %}
    {% endfor %}
    {% set tuned_alpha = "(select max(value) from sqlbayes_model where kind = 'alpha')" %}
    {% do return(dict(
        complete,
        classes=classes, features=features, groups=sqlbayes._groups(features, settings), pairs=[], truths=truths,
        stores_points=complete.points, applies_tuning=complete.tuned and not complete.points,
        text_alpha=tuned_alpha if complete.tuned and not complete.boosted else none,
        name=name, table=table, is_versioned=sqlbayes._is_registry(types), settings=settings, written=written,
        label_family=families.class_label, batch_type=types.batch,
        segments=segments, scope=['segment'] if segments else [],
        folded=false, weights=none, offsets=none, is_shown=false, relation=none, options={},
    )) %}
{% endmacro %}


{#
    A model as `boost`'s points read its cells: with a code for the empty cells of the features in `boosted.missing`,
    each token once, and `boosted.pairs` of their `boosted.parts`.
#}
{% macro _as_boosted(model, boosted) %}
    {% set listed = [] %}
    {% for feature in model.settings.features %}
        {% do listed.append(dict(feature, missing=feature.missing or feature.name in boosted.missing, binary=true)) %}
    {% endfor %}
    {% set features = sqlbayes._features(dict(model.settings, features=listed), model.truths) %}
    {% set groups = sqlbayes._groups(features, model.settings, plain_lists=true) %}
    {% do return(sqlbayes._with_pairs(dict(model, features=features, groups=groups), boosted.pairs, boosted.parts)) %}
{% endmacro %}


{# The model with the `pairs` ([{name, first, second}]) as one more group. `parts` are by the feature's name. #}
{% macro _with_pairs(model, pairs, parts) %}
    {% if not pairs %}
        {% do return(model) %}
    {% endif %}
    {% set sides, features, type = {}, [], sqlbayes._pair_type() %}
    {% for feature in model.features if feature.name in parts %}
        {% do sides.update({feature.name: dict(feature, parts=parts[feature.name])}) %}
    {% endfor %}
    {% for pair in pairs %}
        {% set first, second = sides[pair.first], sides[pair.second] %}
        {% do features.append(sqlbayes._feature(
            {'name': pair.name, 'kind': 'pair', 'sides': [first, second]},
            index=model.features | length + loop.index, alias=first.alias ~ '__x__' ~ second.alias, type=type,
        )) %}
    {% endfor %}
    {# Only `boost` gives a pair points. #}
    {% set group = sqlbayes._group('pair', features, sqlbayes._kind(cell='pair', points=none)) %}
    {% do return(dict(model, pairs=features, groups=model.groups + [group])) %}
{% endmacro %}


{# A model as its statistics were counted, without what a learner added. #}
{% macro _as_counted(model) %}
    {% set settings = dict(model.settings) %}
    {% for learned in ['boosted', 'constraints', 'overrides', 'cutoffs', 'unmet'] %}
        {% do settings.pop(learned, none) %}
    {% endfor %}
    {% set features = sqlbayes._features(settings, model.truths) %}
    {% do return(dict(
        model, settings=settings, features=features, groups=sqlbayes._groups(features, settings),
        boosted=none, constraints=none, overrides=[], cutoffs=none,
        pairs=[], stores_points=false, applies_tuning=false, text_alpha=none,
    )) %}
{% endmacro %}
