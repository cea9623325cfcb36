{#
    Redshift's arrays are SUPER values. Nothing filters one, so an array of text may hold empty strings, which `explode`
    drops.
#}

{% macro redshift__sqlbayes_explode(relation, carried, array, name) %}
    {% set element = sqlbayes._cast('element', 'text') %}
    select {{ (carried + [element ~ ' as ' ~ name]) | join(', ') }}
    from (select {{ (carried + [array ~ ' as elements']) | join(', ') }} from {{ relation }}) as lists,
        lists.elements as element
    where length({{ element }}) > 0
{% endmacro %}

{% macro redshift__sqlbayes_split(text, separator) %}
    {% do return('split_to_array(' ~ text ~ ', ' ~ separator ~ ')') %}
{% endmacro %}

{% macro redshift__sqlbayes_matches(text, pattern) %}
    {# A space follows each match, and replaces any other character. The pattern must be one literal. #}
    {% set spaced = 'regexp_replace(' ~ text ~ ", '(" ~ pattern[1:-1] ~ ")|[^ ]', '\\\\1 ')" %}
    {% do return(sqlbayes.redshift__sqlbayes_split(spaced, "' '")) %}
{% endmacro %}

{% macro redshift__sqlbayes_words(text, loose) %}
    {# POSIX expressions have only capturing groups. #}
    {% set pattern = sqlbayes._spelled_out_word_pattern().replace('(?:', '(') %}
    {% do return(sqlbayes.redshift__sqlbayes_matches(text, sqlbayes._literal(pattern))) %}
{% endmacro %}

{% macro redshift__sqlbayes_array_concat(arrays) %}
    {% do return(arrays[0] if arrays | length == 1
        else 'array_concat(' ~ arrays[0] ~ ', ' ~ sqlbayes.redshift__sqlbayes_array_concat(arrays[1:]) ~ ')') %}
{% endmacro %}

{% macro redshift__sqlbayes_array_distinct(elements) %}
    {% do return(sqlbayes.default__sqlbayes_array_distinct(elements)) %}
{% endmacro %}

{% macro redshift__sqlbayes_array_without(elements, literals) %}
    {% do return(elements if literals == ["''"] else sqlbayes._unsupported('remove stop words', 'array_without')) %}
{% endmacro %}

{% macro redshift__sqlbayes_squeeze_spaces(text) %}
    {% do sqlbayes._unsupported('build character n-grams', 'squeeze_spaces') %}
{% endmacro %}

{% macro redshift__sqlbayes_word_ngrams(words, longest) %}
    {% do return(sqlbayes.default__sqlbayes_word_ngrams(words, longest)) %}
{% endmacro %}

{% macro redshift__sqlbayes_character_ngrams(text, longest) %}
    {% do return(sqlbayes.default__sqlbayes_character_ngrams(text, longest)) %}
{% endmacro %}
