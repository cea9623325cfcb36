{#
    The settings, with the features gathered into `groups` that share a kind and its CTEs. A list has a group to
    itself. A feature gains the `column` that it reads, its `index`, an `alias` for generated names, the column `input` that holds its cleaned
    cell, and the column `code` by which its points are found. `truths` is as in `_text_of`, by feature.
    `plain_lists` have points for their codes and nothing else, whatever their event model.
#}
{% macro _with_features(settings, truths={}, plain_lists=false) %}
    {% set kinds, types = sqlbayes._kinds(), sqlbayes._cell_types() %}
    {% set names = settings.features | map(attribute='name') | list %}
    {% set aliases, literals = sqlbayes._aliases(names), sqlbayes._literals(names) %}
    {% set features, groups = [], {} %}
    {% for stored in settings.features %}
        {% if stored.kind not in kinds %}
            {% do sqlbayes._error("the model has '" ~ stored.kind ~ "' features, which this version lacks. Upgrade sqlbayes.") %}
        {% endif %}
        {% set kind, alias, literal = kinds[stored.kind], aliases[loop.index0], literals[loop.index0] %}
        {% set type, is_list = types[kind.cell], kind.cell == 'tokens' %}
        {% set feature = dict(
            stored, column=stored.get('column', stored.name), part=stored.get('part'), bins=stored.get('bins', settings.bins),
            index=loop.index, alias=alias, literal=literal, cell=kind.cell, type=type, reads=type.reads, truth=truths.get(stored.name),
            input='cell_' ~ alias, code=('bin_' if kind.cell == 'bin' else 'cell_') ~ alias,
        ) %}
        {% set name = stored.kind ~ ('__' ~ alias ~ '_' if is_list else '') %}
        {% if name not in groups %}
            {% do groups.update({name: dict(
                kind, name=name, cte='sqlbayes_' ~ name, kind=stored.kind, features=[], type=type, is_coded=type.is_coded,
                filter="kind = '" ~ stored.kind ~ "'" ~ (' and feature = ' ~ literal if is_list else ''),
                coefficients=type.coefficients + ([] if plain_lists else sqlbayes._list_coefficients(stored, settings)),
            )}) %}
        {% endif %}
        {% do features.append(feature) %}
        {% do groups[name].features.append(feature) %}
    {% endfor %}
    {% do return(dict(settings, features=features, groups=groups.values() | list)) %}
{% endmacro %}
