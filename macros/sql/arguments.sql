{# Checks of the arguments that users pass. Each returns the value in the form that the other macros expect. #}

{% macro _error(message) %}
    {% do exceptions.raise_compiler_error('sqlbayes: ' ~ message) %}
{% endmacro %}


{# " Did you mean ...?" for the choice that shares most letter pairs with `name`, or nothing if none is close. #}
{% macro _suggestion(name, choices) %}
    {% set wanted = '^' ~ name | string | lower ~ '$' %}
    {% set best = namespace(choice=none, score=0.45) %}
    {% for choice in choices %}
        {% set candidate = '^' ~ choice | lower ~ '$' %}
        {% set shared = [] %}
        {% for start in range(wanted | length - 1) if wanted[start:start + 2] in candidate %}
            {% do shared.append(start) %}
        {% endfor %}
        {% set score = 2 * (shared | length) / (wanted | length + candidate | length - 2) %}
        {% if score > best.score %}
            {% set best.choice = choice %}
            {% set best.score = score %}
        {% endif %}
    {% endfor %}
    {% do return(" Did you mean '" ~ best.choice ~ "'?" if best.choice is not none else '') %}
{% endmacro %}


{% macro _refuse_unknown(owner, given, known) %}
    {% for name in given if name not in known %}
        {% do sqlbayes._error(
            owner ~ " has no option '" ~ name ~ "'." ~ sqlbayes._suggestion(name, known)
            ~ (' Its options are: ' ~ known | join(', ') ~ '.' if known else ' Remove it.')
        ) %}
    {% endfor %}
{% endmacro %}


{% macro _name(argument, value) %}
    {% if value is not string or not value %}
        {% set given = tojson(value, 'that') if value is defined else 'nothing' %}
        {% do sqlbayes._error(argument ~ ' must be a column name in quotes, not ' ~ given ~ '.') %}
    {% endif %}
    {% do return(value) %}
{% endmacro %}


{# A list of column names. One name stands for a list of one. #}
{% macro _names(argument, value) %}
    {% if value is none %}
        {% do return([]) %}
    {% endif %}
    {% set names = value | list if value is iterable and value is not string and value is not mapping else [value] %}
    {% for name in names if name is not string or not name %}
        {% do sqlbayes._name(argument, name) %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{% macro _choice(argument, value, choices) %}
    {% if value is not string or value not in choices %}
        {% do sqlbayes._error(argument ~ " must be one of '" ~ choices | join("', '") ~ "', not '" ~ value ~ "'.") %}
    {% endif %}
    {% do return(value) %}
{% endmacro %}


{% macro _flag(argument, value) %}
    {% if value is not boolean %}
        {% do sqlbayes._error(argument ~ " must be true or false, without quotes, not '" ~ value ~ "'.") %}
    {% endif %}
    {% do return(value) %}
{% endmacro %}


{% macro _real(argument, value, low=none, high=none) %}
    {% if value is not number or value is boolean or not (value | abs) <= 1.7e308
        or (low is not none and value < low) or (high is not none and value > high) %}
        {% set bounds = ' from ' ~ low ~ ' to ' ~ high if high is not none else ' of ' ~ low ~ ' or more' %}
        {% set wanted = 'a number' ~ (bounds if low is not none else '') %}
        {% do sqlbayes._error(argument ~ ' must be ' ~ wanted ~ ", not '" ~ value ~ "'.") %}
    {% endif %}
    {% do return(value | float) %}
{% endmacro %}


{% macro _whole(argument, value, low=none, high=none) %}
    {% if sqlbayes._real(argument, value, low, high) % 1 != 0 %}
        {% do sqlbayes._error(argument ~ " must be a whole number, not '" ~ value ~ "'.") %}
    {% endif %}
    {% do return(value | int) %}
{% endmacro %}


{% macro _mapping(argument, value, example) %}
    {% if value is not none and value is not mapping %}
        {% do sqlbayes._error(argument ~ ' must be a mapping such as ' ~ example ~ ", not '" ~ value ~ "'.") %}
    {% endif %}
    {% do return(value or {}) %}
{% endmacro %}


{# A duration in seconds. It is given as a number of days, or as text such as '6 hours'. #}
{% macro _seconds(argument, value) %}
    {% set units = {'second': 1, 'minute': 60, 'hour': 3600, 'day': 86400, 'week': 604800} %}
    {% set text = value ~ ' days' if value is number and value is not boolean else value | string | trim | lower %}
    {% set found = modules.re.fullmatch('([0-9]+(?:[.][0-9]+)?) *(' ~ units | join('|') ~ ')s?', text) %}
    {% if not found %}
        {% do sqlbayes._error(
            argument ~ " must be a number of days, or text such as '6 hours', '30 days' or '2 weeks', "
            ~ "not '" ~ value ~ "'."
        ) %}
    {% endif %}
    {# In dbt 2 a match has no groups to read. #}
    {% set count, unit = modules.re.sub('[ a-z]', '', text), modules.re.sub('[ .0-9]|s$', '', text) %}
    {% do return(count | float * units[unit]) %}
{% endmacro %}
