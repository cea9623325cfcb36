{#
    Which of a group's features are counted in one scan of the training rows, as a list of `_scan`. Counting
    combinations of codes first is quicker than grouping sets, while their counts fit in the processor's cache. The
    choice affects speed alone.
#}
{% macro _scans(training, group) %}
    {% set features, cached_groups = group.features, sqlbayes._cached_groups() %}
    {% set may_combine = cached_groups and group.type.reads == 'category' and 1 < features | length <= 32 %}
    {% if may_combine and training.source.relation %}
        {% set columns = [] %}
        {% for feature in features %}
            {% do columns.append(training.columns[feature.index].sql) %}
        {% endfor %}
        {% for name in ([training.label, training.batch] + training.group_by) | select %}
            {% do columns.append(sqlbayes._column(training.source, name, 'fit').sql) %}
        {% endfor %}
        {% set sizes = sqlbayes._distinct_estimates(training.source.relation, columns) %}
        {% if sizes %}
            {# Every fold, class, batch and segment has counts of its own. #}
            {% set room = namespace(groups=cached_groups / (training.folds.count if training.folds else 1)) %}
            {% for size in sizes[features | length:] %}
                {% set room.groups = room.groups / size %}
            {% endfor %}
            {% do return(sqlbayes._packed_scans(features, sizes, room.groups)) %}
        {% endif %}
    {% endif %}

    {# Spark groups by at most 64 columns. #}
    {% set scans = [] %}
    {% for together in features | batch(48) %}
        {% do scans.append(sqlbayes._scan(together, is_combined=false)) %}
    {% endfor %}
    {% do return(scans) %}
{% endmacro %}


{# The `features` that one scan counts, and whether it `is_combined`: counts their combinations first. #}
{% macro _scan(features, is_combined) %}
    {% do return({'features': features, 'is_combined': is_combined}) %}
{% endmacro %}


{#
    Scans of at most `combinations` each, for features with these `sizes`. The feature with the most values opens a
    scan, and up to 16 of those with the fewest fill it: constant ones always fit.
#}
{% macro _packed_scans(features, sizes, combinations) %}
    {% set sized, waiting, scans = [], [], [] %}
    {% for feature in features %}
        {% do sized.append({'size': sizes[loop.index0], 'feature': feature}) %}
    {% endfor %}
    {% do waiting.extend(sized | sort(attribute='size')) %}
    {% for turn in features %}
        {% if not waiting %}{% break %}{% endif %}
        {% set largest = waiting.pop() %}
        {% set together, room = [largest.feature], namespace(left=combinations / largest.size) %}
        {% for place in range(16) %}
            {% if not waiting or waiting[0].size > room.left %}{% break %}{% endif %}
            {% set room.left = room.left / waiting[0].size %}
            {% do together.append(waiting.pop(0).feature) %}
        {% endfor %}
        {% do scans.append(sqlbayes._scan(together, is_combined=true)) %}
    {% endfor %}
    {% do return(scans) %}
{% endmacro %}
