{# The records `feature` and `group`. #}

{# A `_feature` for each of those in the settings. `truths` is as in `_text_of`, by feature. #}
{% macro _features(settings, truths) %}
    {% set kinds, types, features = sqlbayes._kinds(), sqlbayes._cell_types(), [] %}
    {% set names = settings.features | map(attribute='name') | list %}
    {% set aliases = sqlbayes._aliases(names) %}
    {% for stored in settings.features %}
        {% if stored.kind not in kinds %}
            {% do sqlbayes._error(
                "the model has '" ~ stored.kind ~ "' features, which this version lacks. Upgrade sqlbayes."
            ) %}
        {% endif %}
        {% do features.append(sqlbayes._feature(
            stored, index=loop.index, alias=aliases[loop.index0], type=types[kinds[stored.kind].cell],
            bins=settings.bins, truth=truths.get(stored.name),
        )) %}
    {% endfor %}
    {% do return(features) %}
{% endmacro %}


{#
    As `stored` in the settings, where all but the first two are left out unless they apply:

    name          what results call it
    kind          its entry in `_kinds`
    column        the source's column that it reads; by default its name
    part          what it reads of that column, if not the whole: one of `_date_parts`, or 'missing'
    is_number     for the part 'missing', true if the column is read as a number
    missing       true if a missing cell has a code of its own, and is not skipped
    bins          how many bins it may have; by default the model's
    delimiter     what separates its tags, if they come as one text
    event_model, binary, ngrams, unit, min_count, stop_words
                  the options of a text. A new kind's `configure` may add others.

    Worked out:

    index         its place in the model, from 1
    alias         a plain word for it, to build names from
    literal       its name as an SQL literal
    type          its `_cell_type`
    truth         how it spells true and false, as in `_text_of`
    input         the name of the column that holds its cleaned cell
    code          the name of the column by which its points are found

    Set by `_with_pairs`:

    sides         the two features of a pair
    parts         how each of those is coarsened
#}
{% macro _feature(stored, index, alias, type, bins=none, truth=none) %}
    {% set feature = {
        'column': stored.name, 'part': none, 'is_number': false, 'missing': false, 'bins': bins, 'delimiter': none,
        'event_model': none, 'binary': false, 'ngrams': none, 'unit': none, 'min_count': 0, 'stop_words': [],
        'sides': none, 'parts': none,
    } %}
    {% do feature.update(stored) %}
    {% do return(dict(
        feature,
        index=index, alias=alias, literal=sqlbayes._literal(stored.name), type=type, truth=truth,
        input='cell_' ~ alias, code=('bin_' if type.is_binned else 'pair_' if type.is_pair else 'cell_') ~ alias,
    )) %}
{% endmacro %}


{#
    The features, gathered into a `_group` for each kind. A list has a group to itself. `plain_lists` have points for
    their codes and nothing else, whatever their event model.
#}
{% macro _groups(features, settings, plain_lists=false) %}
    {% set kinds, members, groups = sqlbayes._kinds(), {}, [] %}
    {% for feature in features %}
        {% set name = feature.kind ~ ('__' ~ feature.alias ~ '_' if feature.type.is_list else '') %}
        {% do members.update({name: []} if name not in members else {}) %}
        {% do members[name].append(feature) %}
    {% endfor %}
    {% for name, own in members.items() %}
        {% set coefficients = [] if plain_lists else sqlbayes._list_coefficients(own[0], settings) %}
        {% do groups.append(sqlbayes._group(name, own, kinds[own[0].kind], coefficients)) %}
    {% endfor %}
    {% do return(groups) %}
{% endmacro %}


{#
    Features that share their CTEs:

    name           a plain word for it
    cte            how the names of its CTEs start
    features       its features, in the model's order
    kind           the name of their kind
    type           their `_cell_type`
    filter         a condition that picks its rows from a model table
    coefficients   its scorecard's columns beside `points`: the type's, and those of a list's event model

    It also has every key of its kind's `entry`: see `_kind`.
#}
{% macro _group(name, features, entry, list_coefficients=[]) %}
    {% set first = features[0] %}
    {% do return(dict(
        entry,
        name=name, cte='sqlbayes_' ~ name, features=features, kind=first.kind, type=first.type,
        filter="kind = '" ~ first.kind ~ "'" ~ (' and feature = ' ~ first.literal if first.type.is_list else ''),
        coefficients=first.type.coefficients + list_coefficients,
    )) %}
{% endmacro %}


{# The one of the `features` that the user means by a `name`: an exact match, or the only one that ignores case. #}
{% macro _named_feature(features, argument, name) %}
    {% set known = features | map(attribute='name') | list %}
    {% set found = sqlbayes._find_column({'columns': dict(zip(known, known))}, sqlbayes._name(argument, name)) %}
    {% if found is none %}
        {% do sqlbayes._error(
            argument ~ " names '" ~ name ~ "', which the model does not use."
            ~ (sqlbayes._suggestion(name, known) or ' Its features are: ' ~ known[:20] | join(', ') ~ '.')
        ) %}
    {% endif %}
    {% do return(features[known.index(found)]) %}
{% endmacro %}


{# A condition on the column `feature`: it names one of these features. #}
{% macro _is_one_of(features) %}
    {% do return('(feature in (' ~ features | map(attribute='literal') | join(', ') ~ '))' if features else 'false') %}
{% endmacro %}
