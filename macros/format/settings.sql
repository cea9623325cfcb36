{# The settings that decide what is counted, on which all batches must agree. The others only decide how counts are read. #}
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
