{# From the columns that `fit` lists under each kind to the features that a model stores. #}

{% macro _listed_features(arguments, source, stored) %}
    {% set kinds, features = sqlbayes._kinds(), [] %}
    {% set own_bins = arguments.bins if arguments.bins is mapping else {} %}
    {% for kind, entry in kinds.items() %}
        {# Sorted, so that the order in which features are listed is not a setting. #}
        {% for name in sqlbayes._listed_names(kind, arguments) | sort(case_sensitive=true) %}
            {% set own = entry.configure(name, arguments) if entry.configure else {} %}
            {% if name in own_bins %}
                {% do own.update({'bins': sqlbayes._whole("bins['" ~ name ~ "']", own_bins[name], 2, 1000)}) %}
            {% endif %}
            {% do features.append(dict(own, name=name, kind=kind)) %}
            {% if kind == 'categorical' and source.columns.get(name) == 'other'
                and sqlbayes._other_sort(source.types[name]) == 'list' %}
                {% do log(
                    "sqlbayes: each whole list in '" ~ name ~ "' is one category. "
                    ~ 'To count its elements, list it under tags.', info=true,
                ) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% for name in sqlbayes._names('dates', arguments.dates) | sort(case_sensitive=true) %}
        {% for part in sqlbayes._parts_of(name, source, stored) %}
            {% do features.append(sqlbayes._part_feature(name, part)) %}
        {% endfor %}
    {% endfor %}
    {% set features = sqlbayes._with_missing(features, arguments) %}
    {% do sqlbayes._check_listing(features, arguments, own_bins) %}
    {% do return(features) %}
{% endmacro %}


{% macro _check_listing(features, arguments, own_bins) %}
    {% set binned = sqlbayes._names('binned', arguments.binned) %}
    {% for name in own_bins if name not in binned %}
        {% do sqlbayes._error(
            "bins['" ~ name ~ "'] is for a column that is not listed under binned." ~ sqlbayes._suggestion(name, binned)
        ) %}
    {% endfor %}
    {% set plain = features | rejectattr('part') | map(attribute='name') | list %}
    {% for feature in features if feature.part and feature.name in plain %}
        {% do sqlbayes._error(
            "the column '" ~ feature.name ~ "' has the name of a part of '" ~ feature.column
            ~ "'. Rename it, or leave it out."
        ) %}
    {% endfor %}
    {% if not features %}
        {% do sqlbayes._error(
            'fit has no features. Pass auto=true, or list columns under one of: '
            ~ sqlbayes._kinds() | join(', ') ~ ', dates.'
        ) %}
    {% elif features | length > sqlbayes._format().max_features %}
        {% do sqlbayes._error(
            'fit takes at most 1,000 features, and was given ' ~ features | length ~ '. Leave some out.'
        ) %}
    {% elif arguments.text_options and not arguments.text and not arguments.auto %}
        {% do sqlbayes._error('text_options is given, but no column is listed under text. List one, or remove it.') %}
    {% endif %}
{% endmacro %}


{# The columns under a kind. One that has settings of its own may be given as a mapping. #}
{% macro _listed_names(kind, arguments) %}
    {% set listed = arguments.get(kind) %}
    {% set has_settings = listed is mapping and sqlbayes._kinds().get(kind, {}).get('configure') %}
    {% do return(sqlbayes._names(kind, listed | list if has_settings else listed)) %}
{% endmacro %}


{% macro _part_feature(column, part) %}
    {% set name = column ~ ':' ~ ('hour' if part == 'time' else part) %}
    {% do return({'name': name, 'kind': 'categorical', 'column': column, 'part': part}) %}
{% endmacro %}


{# True for one feature of each listed column: the whole of it, or the first of its parts. #}
{% macro _stands_for_column(feature) %}
    {% do return(feature.get('part') in [none, 'weekday', 'time']) %}
{% endmacro %}


{# A column whose type cannot be seen gets the hour. If it is a date after all, that is constant and earns nothing. #}
{% macro _parts_of(name, source, stored) %}
    {% set before = [] %}
    {% for feature in (stored.settings.features if stored else []) if feature.get('column') == name %}
        {% do before.append(feature.part) if feature.part != 'missing' %}
    {% endfor %}
    {% if before %}
        {% do return(before) %}
    {% endif %}
    {% set sort = sqlbayes._other_sort(sqlbayes._column(source, name, 'a dates feature').type or '') %}
    {% do return({'time': ['time'], 'date': ['weekday', 'month']}.get(sort, ['weekday', 'month', 'hour'])) %}
{% endmacro %}


{# Applies `missing`. A category or a bin has a code for it. Any other column gets a feature that says whether it is. #}
{% macro _with_missing(features, arguments) %}
    {% set missing, columns = arguments.missing, sqlbayes._columns_read({'features': features}) %}
    {% set missing = ('category' if arguments.auto else 'skip') if missing is none else missing %}
    {% if missing is string and missing not in columns %}
        {% do sqlbayes._choice('missing', missing, ['skip', 'category']) %}
    {% endif %}
    {% set wanted = [] if missing == 'skip'
        else columns if missing == 'category'
        else sqlbayes._names('missing', missing) %}
    {% for name in wanted if name not in columns %}
        {% do sqlbayes._error(
            "missing names '" ~ name ~ "', which is not a feature." ~ sqlbayes._suggestion(name, columns)
        ) %}
    {% endfor %}
    {% set marked, flags, kinds, types = [], [], sqlbayes._kinds(), sqlbayes._cell_types() %}
    {% for feature in features %}
        {% set column = feature.get('column', feature.name) %}
        {% set has_code = feature.kind in ['categorical', 'binned'] and not feature.part %}
        {% do marked.append(dict(feature, missing=true) if has_code and column in wanted else feature) %}
        {% if not has_code and column in wanted and sqlbayes._stands_for_column(feature) %}
            {% set is_number = types[kinds[feature.kind].cell].reads == 'number' %}
            {% do flags.append(dict(sqlbayes._part_feature(column, 'missing'), is_number=is_number)) %}
        {% endif %}
    {% endfor %}
    {% do return(marked + flags) %}
{% endmacro %}
