{# The settings, which a model table stores as JSON. #}

{#
    The settings with every key present, as the start of a `model` or a `training`. The result is never stored: a key
    that was added to the JSON would change the fingerprint of every model.

    Always stored:

    features      a mapping for each: see `_feature`
    label, alpha, priors, unseen, variance, var_smoothing, bins, bin_edges, sample_weight, group_by, batch
                  `fit`'s arguments, as `_settings` has checked them
    tuned         true if a learner wrote the table
    placeholder   true if it was built under --empty, and has learned nothing

    Stored only where they apply:

    auto          the {column, kind, delimiter} of each column that `auto` chose. None without `auto`.
    auto_edges    the features whose `bin_edges` are 'auto'
    key           the columns that say whose a row is
    time          the column that says when it happened
    half_life     the age at which a batch counts half
    faded_by      the column that was the batch, in a snapshot of a model with a half_life
    points        true if the table holds its scorecard
    boosted       {missing, pairs, parts}, if `boost` wrote that: see `_as_boosted`
    constraints   what `boost` was told to keep to: see `_constraints`
    overrides     the rules that `override` applied, in order
    cutoffs       {names, positive_class}, if `with_cutoffs` stored any
    unmet         why it could not, in a candidate that is only there for `promote` to reject
#}
{% macro _complete_settings(settings) %}
    {% set complete = {
        'auto': none, 'auto_edges': [], 'key': [], 'time': none, 'half_life': none, 'faded_by': none,
        'points': false, 'boosted': none, 'constraints': none, 'overrides': [], 'cutoffs': none, 'unmet': none,
    } %}
    {% do complete.update(settings) %}
    {% do return(complete) %}
{% endmacro %}


{# The settings that decide what is counted, on which all batches must agree. The others decide how counts are read. #}
{% macro _counting_settings(settings) %}
    {% set features = [] %}
    {% for feature in settings.features %}
        {% do features.append(dict(feature, min_count=0)) %}
    {% endfor %}
    {% set counting = {'features': features} %}
    {% for name in ['label', 'bins', 'bin_edges', 'sample_weight', 'group_by', 'batch', 'tuned'] %}
        {% do counting.update({name: settings[name]}) %}
    {% endfor %}
    {% do return(counting) %}
{% endmacro %}


{#
    Identifies the settings that generated SQL depends on. Bin edges are numbers, and are left out. Versions of dbt
    spell JSON differently, so it is worked out once, when a model is trained, and read from the table after that.
#}
{% macro _fingerprint(settings) %}
    {% do return(local_md5(tojson(dict(settings, bin_edges={}), sort_keys=true))) %}
{% endmacro %}
