{#
    Which categorical features share a scan of the training rows: {features: a list per scan, combined}. If they are
    `combined`, a scan counts their combinations first, which is quicker while those fit in the processor's cache.
    The choice affects speed alone.
#}
{% macro _category_scans(training, features) %}
    {# Spark groups by at most 64 columns. #}
    {% set per_scan = 1 + (features | length - 1) // 32 if sqlbayes._engine().cheap_scans else 48 %}
    {% set columns = [] %}
    {% if per_scan == 1 and features | length > 1 and training.source.relation %}
        {% for feature in features %}
            {% do columns.append(training.columns[feature.index].sql) %}
        {% endfor %}
        {% for name in ([training.label, training.batch] + training.group_by) | select %}
            {% do columns.append(sqlbayes._column(training.source, name, 'fit').sql) %}
        {% endfor %}
    {% endif %}
    {% set sizes = sqlbayes._distinct_estimates(training.source.relation, columns) if columns else none %}
    {% if not sizes %}
        {% do return({'features': features | batch(per_scan) | list, 'combined': false}) %}
    {% endif %}

    {# The counts of 16,384 groups stay in the cache. #}
    {% set room = namespace(each=16384 / (training.folds.count if training.folds else 1), left=0) %}
    {% for size in sizes[features | length:] %}
        {% set room.each = room.each / size %}
    {% endfor %}
    {# The feature with the most values opens a scan, and up to 16 of those with the fewest fill it: constant ones always fit. #}
    {% set sized, waiting, scans = [], [], [] %}
    {% for feature in features %}
        {% do sized.append({'size': sizes[loop.index0], 'feature': feature}) %}
    {% endfor %}
    {% do waiting.extend(sized | sort(attribute='size')) %}
    {% for turn in features %}
        {% if not waiting %}{% break %}{% endif %}
        {% set largest = waiting.pop() %}
        {% set room.left = room.each / largest.size %}
        {% do scans.append([largest.feature]) %}
        {% for place in range(16) %}
            {% if not waiting or waiting[0].size > room.left %}{% break %}{% endif %}
            {% set room.left = room.left / waiting[0].size %}
            {% do scans[-1].append(waiting.pop(0).feature) %}
        {% endfor %}
    {% endfor %}
    {% do return({'features': scans, 'combined': true}) %}
{% endmacro %}
