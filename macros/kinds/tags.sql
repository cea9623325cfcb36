{# A set of tags is a Bernoulli text: each known tag is evidence, whether the row has it or lacks it. #}
{% macro _tags() %}
    {% do return(sqlbayes._kind(
        cell='tokens', points=sqlbayes._text_points, configure=sqlbayes._tags_configure, shows='category_probabilities',
    )) %}
{% endmacro %}


{% macro _tags_configure(name, arguments) %}
    {% set delimiter = arguments.tags[name] if arguments.tags is mapping else none %}
    {% if delimiter is not none and (delimiter is not string or not delimiter) %}
        {% do sqlbayes._error(
            "tags['" ~ name ~ "'] must be a delimiter such as ',', or none for a list, not '" ~ delimiter ~ "'."
        ) %}
    {% endif %}
    {% do return({'delimiter': delimiter, 'event_model': 'bernoulli', 'binary': true, 'min_count': 0}) %}
{% endmacro %}


{# How results name the points that a row earns for the tokens that it lacks, as a literal. #}
{% macro _absent_name(group) %}
    {% do return("'(absent " ~ ('tags' if group.kind == 'tags' else 'words') ~ ")'") %}
{% endmacro %}
