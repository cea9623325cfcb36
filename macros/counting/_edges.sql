{# Choosing the edges of bins. #}

{# The `bin_edges` argument as `given`, {feature: ascending edges}, and the features whose edges are 'auto'. #}
{% macro _given_edges(bin_edges, names) %}
    {% set checked, auto = {}, [] %}
    {% set bin_edges = dict(zip(names, ['auto'] * names | length)) if bin_edges == 'auto' else bin_edges %}
    {% for name, edges in sqlbayes._mapping('bin_edges', bin_edges, "{'age': [18, 65]}").items() %}
        {% set argument = "bin_edges['" ~ name ~ "']" %}
        {% if name not in names %}
            {% do sqlbayes._error(
                argument ~ ' is for a column that is not listed under binned.' ~ sqlbayes._suggestion(name, names)
            ) %}
        {% elif edges == 'auto' %}
            {% do auto.append(name) %}
        {% elif edges is not iterable or edges is string or edges is mapping %}
            {% do sqlbayes._error(argument ~ " must be a list of numbers, such as [18, 65], or 'auto'.") %}
        {% endif %}
        {% set numbers = [] %}
        {% for edge in edges if name not in auto %}
            {% do numbers.append(sqlbayes._real('each of ' ~ argument, edge)) %}
        {% endfor %}
        {% if numbers != numbers | unique | sort %}
            {% do sqlbayes._error(argument ~ ' must be in increasing order, with no edge twice.') %}
        {% endif %}
        {% do checked.update({} if name in auto else {name: numbers}) %}
    {% endfor %}
    {% do return({'given': checked, 'auto': auto | sort(case_sensitive=true)}) %}
{% endmacro %}


{# CTEs ending in <group>_edges (feature, value and any fold): kept from a stored model, given, or found. #}
{% macro _edges(training, group) %}
{% set fold = ['fold'] if training.folds else [] %}
{% set free, given = [], {'feature': [], 'value': []} %}
{% for feature in ([] if training.frozen else group.features) %}
    {% do free.extend([] if feature.name in training.bin_edges else [feature]) %}
    {% set values = sqlbayes._doubles(training.bin_edges.get(feature.name, [])) %}
    {% do given.value.extend(values) %}
    {% do given.feature.extend([feature.literal] * values | length) %}
{% endfor %}
{# These may hold special codes, which get bins of their own: see `_special_edges`. #}
{% set coded = [] %}
{% for feature in free if feature.kind == 'binned' %}
    {% do coded.append(feature) if training.auto is not none or feature.name in training.auto_edges %}
{% endfor %}
{% if free %}
{{ sqlbayes._number_values(training, group, free) }}
{% endif %}
{{ group.cte }}_edges as (
{% if training.frozen %}
    select feature, value from {{ sqlbayes._stored_edges(training.frozen) }}
    where feature in ({{ group.features | map(attribute='literal') | join(', ') }})
{% elif not free and not given.value %}
    select
        {{ '0 as fold,' if fold }}
        {{ sqlbayes._cast('null', 'text') }} as feature, {{ sqlbayes._cast('null', 'double') }} as value
    from (select 1 as one) as once
    where false
{% endif %}
{% if free %}
    {% set slots, names = free | map(attribute='index') | list, free | map(attribute='literal') | list %}
    select {{ 'fold, ' if fold }}{{ sqlbayes._case('slot', slots, names) }} as feature, edge as value
    from (
    {{ group.edges(free, group.cte ~ '_values', fold + ['slot']) | trim | indent(4) }}
    {% if coded %}
    union distinct
    {{ sqlbayes._special_edges(coded, group.cte ~ '_values', fold + ['slot']) | trim | indent(4) }}
    {% endif %}
    ) as found
    {{ 'union all' if given.value }}
{% endif %}
{% if given.value %}
    {{ sqlbayes._unpivot('sqlbayes_folds' if fold else '(select 1 as one) as once', fold, given) }}
{% endif %}
),
{% endmacro %}


{#
    <group>_values: each distinct number x of the feature with the index `slot`, with its weight n and the feature's
    `whole` weight. Above a million rows they come from a sample of about 100,000, in which the number weighs `seen`.
#}
{% macro _number_values(training, group, features) %}
{% set fold = ['fold'] if training.folds else [] %}
{% set keys = (fold + ['slot']) | join(', ') %}
{% set copies = training.folds.count if training.folds else 1 %}
{% set weight = 'weight' if training.sample_weight else '1e0' %}
{% set inputs, numbers = features | map(attribute='input') | list, [] %}
{% for feature in features %}
    {% do numbers.append('lower_' ~ feature.alias if feature.name in training.inexact else feature.input) %}
{% endfor %}
{% set cells = {'slot': features | map(attribute='index') | list, 'x': numbers} %}
{% set draws = sqlbayes._number(100000 * copies * sqlbayes._buckets()) %}
{% set chance -%}
    case
        when sum(count(*)) over () <= {{ 1000000 * copies }} then 1
        else sum({{ weight }}) / sum(sum({{ weight }})) over () * greatest({{ draws }} / sum(count(*)) over (), 1000)
    end
{%- endset %}
{% set weighted -%}
    (select drawn.*, {{ sqlbayes._cast(weight, 'double') }} / chance as share
    from {{ group.cte }}_sample as drawn) as weighted
{%- endset %}
{{ sqlbayes._drawn(group.cte ~ '_sample', 'sqlbayes_examples', inputs, chance) }}
{{ group.cte }}_values as (
    select {{ keys }}, x, sum(share) as n, sum(sum(share)) over (partition by {{ keys }}) as whole,
        sum(share * chance) as seen
    from (
        {{ sqlbayes._unpivot(weighted, fold + ['share', 'chance'], cells) | indent(4) }}
    ) as cells
    where x is not null
    group by {{ keys }}, x
),
{% endmacro %}
