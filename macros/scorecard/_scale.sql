{#
    A credit-style scale, on which `score` stands for `odds` to 1 against the positive class and `double` more points
    double them. Returns the {offset, factor} that turn that class's log odds into a score, or none without a scale.
#}
{% macro _scale(scale) %}
    {% if scale is none %}
        {% do return(none) %}
    {% endif %}
    {% set example = "{'score': 600, 'odds': 50, 'double': 20}" %}
    {% do sqlbayes._refuse_unknown('scale', sqlbayes._mapping('scale', scale, example), ['score', 'odds', 'double']) %}
    {% set given = {} %}
    {% for name in ['score', 'odds', 'double'] %}
        {% if name not in scale %}
            {% do sqlbayes._error("scale lacks '" ~ name ~ "'. Give all three, as in " ~ example ~ '.') %}
        {% endif %}
        {% do given.update({name: sqlbayes._real("scale['" ~ name ~ "']", scale[name])}) %}
    {% endfor %}
    {% if given.odds <= 0 or given.double == 0 %}
        {% do sqlbayes._error("in scale, 'odds' must be above 0 and 'double' other than 0, as in " ~ example ~ '.') %}
    {% endif %}
    {% do return({
        'offset': given.score - given.double * sqlbayes._log2(given.odds),
        'factor': -given.double / 0.6931471805599453,
    }) %}
{% endmacro %}


{# Jinja has no logarithm. This finds one by bisection, to the last bit. #}
{% macro _log2(number) %}
    {% set span = namespace(low=-1000.0, high=1000.0) %}
    {% for halving in range(70) %}
        {% set middle = (span.low + span.high) / 2 %}
        {% if 2.0 ** middle <= number %}
            {% set span.low = middle %}
        {% else %}
            {% set span.high = middle %}
        {% endif %}
    {% endfor %}
    {% do return(span.low) %}
{% endmacro %}
