{# Counting combinations of codes is quicker than grouping sets, while their counts fit in the processor's cache. #}
{% macro duckdb__sqlbayes_scans(training, group) %}
    {% set features, scans = group.features, [] %}
    {% if group.cell == 'bin' and features | length <= 32 and features | map(attribute='bins') | max <= 100 %}
        {% for pair in features | batch(2) %}
            {% do scans.append({'features': pair, 'is_combined': true}) %}
        {% endfor %}
        {% do return(scans) %}
    {% endif %}

    {% set columns = [] %}
    {% if group.cell == 'category' and 1 < features | length <= 32 and training.source.relation %}
        {% for feature in features %}
            {% do columns.append(training.columns[feature.index].sql) %}
        {% endfor %}
        {% for name in ([training.label, training.batch] + training.group_by) | select %}
            {% do columns.append(sqlbayes._column(training.source, name, 'fit').sql) %}
        {% endfor %}
    {% endif %}
    {% set sizes = sqlbayes._duckdb_distinct_estimates(training.source.relation, columns) if columns else none %}
    {% if not sizes %}
        {% do return(sqlbayes.default__sqlbayes_scans(training, group)) %}
    {% endif %}

    {# The counts of 16,384 groups stay in the cache. #}
    {% set room = namespace(each=16384 / (training.folds.count if training.folds else 1), left=0) %}
    {% for size in sizes[features | length:] %}
        {% set room.each = room.each / size %}
    {% endfor %}
    {# The feature with the most values opens a scan, and up to 16 of those with the fewest fill it: constant ones always fit. #}
    {% set sized, waiting = [], [] %}
    {% for feature in features %}
        {% do sized.append({'size': sizes[loop.index0], 'feature': feature}) %}
    {% endfor %}
    {% do waiting.extend(sized | sort(attribute='size')) %}
    {% for turn in features %}
        {% if not waiting %}{% break %}{% endif %}
        {% set largest = waiting.pop() %}
        {% set room.left = room.each / largest.size %}
        {% do scans.append({'features': [largest.feature], 'is_combined': true}) %}
        {% for place in range(16) %}
            {% if not waiting or waiting[0].size > room.left %}{% break %}{% endif %}
            {% set room.left = room.left / waiting[0].size %}
            {% do scans[-1].features.append(waiting.pop(0).feature) %}
        {% endfor %}
    {% endfor %}
    {% do return(scans) %}
{% endmacro %}


{# About how many values, 1 or more, each of `columns` (of `relation`, aliased source) has; or none if that needs a scan. #}
{% macro _duckdb_distinct_estimates(relation, columns) %}
    {# Only DuckDB's own tables keep estimates, and not for every type. Version 1 words them differently. #}
    {% if not sqlbayes._duckdb_stored_columns(relation) %}
        {% do return(none) %}
    {% endif %}
    {% set estimates = [] %}
    {% for column in columns %}
        {% set found = 'regexp_extract(cast(stats(' ~ column ~ ") as varchar), '(?i)approx.unique.?: ([1-9][0-9]*)', 1)" %}
        {% do estimates.append(
            'case when typeof(' ~ column ~ ") = 'BOOLEAN' then 2 else coalesce(try_cast(" ~ found ~ ' as double), 1e9) end as size_' ~ loop.index
        ) %}
    {% endfor %}
    {% set query = 'select ' ~ estimates | join(', ') ~ ' from ' ~ relation.render() ~ ' as source limit 1' %}
    {% set rows = run_query(sqlbayes._show_newlines(query)).rows %}
    {% do return(rows[0] | map('int') | list if rows else none) %}
{% endmacro %}
