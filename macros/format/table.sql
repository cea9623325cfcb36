{# The shape of a model table. docs/model-table.md describes its rows. #}

{# `columns` lie between format_version and the segments. One without a type keeps that of the user's column. #}
{% macro _format() %}
    {% do return({
        'version': 2,
        'max_features': 1000,
        'max_classes': 1000,
        'columns': {
            'kind': 'text', 'feature': 'text', 'category': 'text', 'class_label': none,
            'n': 'double', 'mean': 'double', 'm2': 'double', 'minimum': 'double', 'maximum': 'double',
            'value': 'double', 'settings': 'text',
        },
    }) %}
{% endmacro %}


{# segment_1, segment_2, ...: the columns that hold the values of `group_by`. #}
{% macro _segment_column_names(count) %}
    {% do return(sqlbayes._each('segment_#', range(1, count + 1))) %}
{% endmacro %}


{% macro _model_columns(segment_count) %}
    {% set segments = sqlbayes._segment_column_names(segment_count) %}
    {% do return(['format_version'] + sqlbayes._format().columns | list + segments + ['batch']) %}
{% endmacro %}


{# The format of a table of statistics: 1, unless code that knows only that format would misread these settings. #}
{% macro _format_of(settings) %}
    {% for feature in settings.features %}
        {% if feature.missing or feature.part or feature.bins or feature.get('unit') == 'auto' %}
            {% do return(2) %}
        {% endif %}
    {% endfor %}
    {% do return(2 if settings.half_life else 1) %}
{% endmacro %}
