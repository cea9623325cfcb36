{#
    What a scorecard must keep to, or none if `boost` was given nothing of the kind. A snapshot stores it.

    max_features     how many features it may read, or none
    max_bands        how many levels of points a binned or categorical feature may have, or none
    positive_class   the text of the class that the next two are about, or none
    increasing       the features with which that class's probability never falls
    decreasing       and those with which it never rises
#}
{% macro _constraints(model, max_features, max_bands, positive_class, increasing, decreasing) %}
    {% set constraints = {
        'max_features': none if max_features is none else sqlbayes._whole('max_features', max_features, 1),
        'max_bands': none if max_bands is none else sqlbayes._whole('max_bands', max_bands, 2, 100),
        'positive_class': none,
        'increasing': sqlbayes._ordered_features(model, 'increasing', increasing),
        'decreasing': sqlbayes._ordered_features(model, 'decreasing', decreasing),
    } %}
    {% for name in constraints.increasing if name in constraints.decreasing %}
        {% do sqlbayes._error("'" ~ name ~ "' is under both increasing and decreasing. Take it out of one.") %}
    {% endfor %}
    {% set positive = sqlbayes._positive_index(model, positive_class) %}
    {% if constraints.increasing or constraints.decreasing %}
        {% do sqlbayes._require_two_classes('increasing and decreasing need', model, 'Leave them out') %}
        {% do sqlbayes._required_class('increasing or decreasing', model, positive_class) %}
        {% do constraints.update({'positive_class': model.classes[positive - 1] if model.classes else none}) %}
    {% endif %}
    {% do return(constraints if constraints.values() | select | list else none) %}
{% endmacro %}


{# The model's own names for the features that an `argument` lists, which must have an order. #}
{% macro _ordered_features(model, argument, given) %}
    {% set names = [] %}
    {% for name in sqlbayes._names(argument, given) %}
        {% set feature = sqlbayes._named_feature(model.features, argument, name) %}
        {% if not feature.type.is_binned %}
            {% do sqlbayes._error(
                argument ~ " names '" ~ name ~ "', which is a " ~ feature.kind ~ ' feature, and only bins have an '
                ~ 'order. If it is a number, list it under binned in fit.'
            ) %}
        {% endif %}
        {% do names.append(feature.name) if feature.name not in names %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{# {feature name: 1 if its points must never fall, -1 if never rise}. The points are those of the second class. #}
{% macro _monotone_signs(model, constraints) %}
    {% set signs = {} %}
    {% if constraints and constraints.positive_class is not none %}
        {% set sign = 1 if constraints.positive_class == model.classes[1] else -1 %}
        {% for name in constraints.increasing + constraints.decreasing %}
            {% do signs.update({name: sign if name in constraints.increasing else -sign}) %}
        {% endfor %}
    {% endif %}
    {% do return(signs) %}
{% endmacro %}


{# The `constraints`, with an order only for the features that have one of these `names`. #}
{% macro _constraints_on(constraints, names) %}
    {% do return(dict(
        constraints,
        increasing=constraints.increasing | select('in', names) | list,
        decreasing=constraints.decreasing | select('in', names) | list,
    )) %}
{% endmacro %}
