{# Cutting a text, or a row's tags, into its tokens. #}

{% macro _tokens_type() %}
    {% do return(sqlbayes._cell_type(
        reads='text', is_coded=true, is_list=true, value=sqlbayes._tokens_value, term=sqlbayes._tokens_term,
        code_literal=sqlbayes._literal, shown=sqlbayes._shown_column,
    )) %}
{% endmacro %}


{% macro _tokens_value(column, feature, dialect) %}
    {% do return(sqlbayes._text_of(column.sql, column.family, feature.truth, dialect)) %}
{% endmacro %}


{# The sum over its known tokens. A Bernoulli text adds a `base`, and is ruled out if it lacks a `required` token. #}
{% macro _tokens_term(x, formula, found) -%}
    {%- if not formula -%}
        {{ found.points }}
    {%- else -%}
        case when {{ x }} is not null then {{ formula.base }} + coalesce({{ found.points }}, 0)
        {%- if 'required' in formula %}
            + case when {{ formula.required }} > coalesce({{ found.required }}, 0)
                then {{ sqlbayes._bounds().log_zero }} else 0 end
        {%- endif %} end
    {%- endif -%}
{%- endmacro %}


{# CTEs ending in `name`: the `carried` columns of `relation` and a `category` for each token, by `_token_steps`. #}
{% macro _tokens(name, relation, carried, steps) %}
{{ name }}_units as (
    select
        {{ (carried + (['runs'] if 'runs' in steps.texts else [])) | join(', ') }},
        {{ steps.units }} as units
    from (select {{ (carried + sqlbayes._aliased(steps.texts)) | join(', ') }} from {{ relation }}) as texts
    {{ sqlbayes._fence() }}
),

{{ name }} as (
    {{ sqlbayes._explode(name ~ '_units', carried, steps.tokens, 'category') }}
    {{ sqlbayes._fence() }}
),
{% endmacro %}


{#
    Three steps, each on the columns of the one before: the `texts` ({name: expression}), their `units` (words,
    characters or tags) and the array of `tokens`. They are in this warehouse's SQL unless a `dialect` is named. Stray
    tokens that no vocabulary holds may be left in when `loose`, since the join with it drops them anyway.
#}
{% macro _token_steps(feature, loose, dialect=none) %}
    {% set helpers = sqlbayes._helpers([
        'lower', 'words', 'split', 'replace_all', 'matches', 'squeeze_spaces', 'array_without', 'array_distinct',
        'array_concat', 'word_ngrams', 'character_ngrams',
    ], dialect) %}
    {% if feature.kind == 'tags' %}
        {% do return(sqlbayes._tag_steps(feature, helpers)) %}
    {% endif %}
    {% do return(sqlbayes._text_steps(feature, helpers, loose)) %}
{% endmacro %}


{% macro _tag_steps(feature, helpers) %}
    {% set separator = sqlbayes._tag_separator() %}
    {% set padded_separator %}' *' || {{ separator }} || ' *'{% endset %}
    {% do return({
        'texts': {'trimmed': helpers.replace_all('trim(' ~ feature.input ~ ')', padded_separator, separator)},
        'units': helpers.array_without(helpers.split('trimmed', separator), ["''"]),
        'tokens': helpers.array_distinct('units'),
    }) %}
{% endmacro %}


{% macro _text_steps(feature, helpers, loose) %}
    {% set by_character, stop_words = feature.unit == 'char', sqlbayes._literals(feature.stop_words) %}
    {% set units_are_tokens = not by_character and feature.ngrams == 1 %}
    {% set keeps_strays = loose and units_are_tokens %}
    {% set texts = {'lowered': helpers.lower(feature.input)} %}
    {% set units = helpers.squeeze_spaces('lowered') if by_character else helpers.words('lowered', keeps_strays) %}
    {% set units = helpers.array_without(units, stop_words) if stop_words and not keeps_strays else units %}
    {% set ngrams = helpers.character_ngrams if by_character else helpers.word_ngrams %}
    {% set tokens = 'units' if units_are_tokens else ngrams('units', feature.ngrams) %}
    {% if feature.unit == 'auto' %}
        {% do texts.update({
            'lowered': helpers.replace_all(texts.lowered, sqlbayes._unspaced('[#]+'), "' '"),
            'runs': helpers.replace_all("' ' || " ~ feature.input, sqlbayes._unspaced('[^#]+'), "' '"),
        }) %}
        {% set pairs = sqlbayes._character_pairs(helpers) %}
        {% set pairs = helpers.array_without(pairs, stop_words) if stop_words else pairs %}
        {% set tokens = helpers.array_concat([tokens, pairs]) %}
    {% endif %}
    {% set tokens = helpers.array_distinct(tokens) if feature.binary else tokens %}
    {% do return({'texts': texts, 'units': units, 'tokens': tokens}) %}
{% endmacro %}


{#
    The overlapping pairs of characters in the column `runs`, where a space starts each run, and the characters that
    stand alone. Matches cannot overlap, so the runs are read again without their first characters.
#}
{% macro _character_pairs(helpers) %}
    {% do return(helpers.array_concat([
        helpers.matches('runs || ' ~ helpers.replace_all('runs', "' [^ ]'", "' '"), "'[^ ][^ ]'"),
        helpers.matches(helpers.replace_all('runs', "'[^ ][^ ]+'", "''"), "'[^ ]'"),
    ])) %}
{% endmacro %}


{#
    A pattern as a literal, in which # stands for the letters of the scripts that have no spaces: Thai, Lao, Burmese,
    Khmer, kana and Han.
#}
{% macro _unspaced(pattern) %}
    {% do return("'" ~ pattern.replace('#', 'ก-ฺเ-๎ກ-ໍက-ဿក-៓々-〇ぁ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿豈-﫿ｦ-ﾟ𠀀-𲎯') ~ "'") %}
{% endmacro %}
