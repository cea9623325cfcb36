{# Cutting a text feature into its tokens. #}

{# CTEs ending in `name`: the `carried` columns of `relation` and a `category` for each token. `steps` are `_token_steps`. #}
{% macro _tokens(name, relation, carried, steps) %}
{{ name }}_units as (
    select
        {{ carried | join(', ') }},
        {{ steps.units }} as units
    from (select {{ carried | join(', ') }}, {{ steps.lowered }} as lowered from {{ relation }}) as texts
    {{ sqlbayes._fence() }}
),

{{ name }} as (
    {{ sqlbayes._explode(name ~ '_units', carried, steps.tokens, 'category') }}
    {{ sqlbayes._fence() }}
),
{% endmacro %}


{#
    Three expressions, each on the column named for the one before: `lowered` text, its `units` (words or
    characters) and the array of `tokens`. They are in this warehouse's SQL unless a `dialect` is named. Stray tokens that no
    vocabulary holds may be left in when `loose`, since the join with it drops them anyway.
#}
{% macro _token_steps(feature, loose, dialect=none) %}
    {% set helpers = {} %}
    {% for name in ['lower', 'words', 'squeeze_spaces', 'array_without', 'array_distinct', 'word_ngrams', 'character_ngrams'] %}
        {% set foreign = dialect and (sqlbayes[dialect ~ '__sqlbayes_' ~ name] or sqlbayes['default__sqlbayes_' ~ name]) %}
        {% do helpers.update({name: foreign or sqlbayes['_' ~ name]}) %}
    {% endfor %}
    {% set direct = feature.unit == 'word' and feature.ngrams == 1 %}
    {% set units = helpers.squeeze_spaces('lowered') if feature.unit == 'char' else helpers.words('lowered', loose and direct) %}
    {% if feature.stop_words and not (loose and direct) %}
        {% set units = helpers.array_without(units, sqlbayes._literals(feature.stop_words)) %}
    {% endif %}
    {% set ngrams = helpers.character_ngrams if feature.unit == 'char' else helpers.word_ngrams %}
    {% set tokens = 'units' if direct else ngrams('units', feature.ngrams) %}
    {% do return({
        'lowered': helpers.lower(feature.input),
        'units': units,
        'tokens': helpers.array_distinct(tokens) if feature.binary else tokens,
    }) %}
{% endmacro %}
