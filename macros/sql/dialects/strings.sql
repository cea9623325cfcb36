{# Helpers that cut text into tokens. Each returns one expression, and standard SQL has almost none of them. #}

{# Lower case, one character for one and regardless of context: İ becomes i, and Σ always becomes σ. #}
{% macro _lower(text) %}
    {% do return(adapter.dispatch('sqlbayes_lower', 'sqlbayes')(text)) %}
{% endmacro %}

{% macro default__sqlbayes_lower(text) %}
    {% do return("lower(replace(replace(" ~ text ~ ", 'İ', 'i'), 'Σ', 'σ'))") %}
{% endmacro %}


{#
    The regular expression for a word, from bracket expressions for letters, for word characters (letters,
    numbers and _) and for the marks that may follow a letter: all but enclosing marks and U+FE00 to U+FE0F.
    The defaults suit RE2 and Java. No group repeats per character, which would overflow Java's stack.
#}
{% macro _word_pattern(letter='\\p{L}', word='[\\p{L}\\p{N}_]', mark='[^\\P{M}\\p{Me}\\x{FE00}-\\x{FE0F}]') %}
    {% do return('(?:' ~ word ~ '*' ~ letter ~ mark ~ '+)+' ~ word ~ '*|' ~ word ~ '{2,}') %}
{% endmacro %}


{#
    The array of matches of `_word_pattern` in lower-cased text, in order. With `loose`, the array may also
    hold empty strings and single characters, if that is faster.
#}
{% macro _words(text, loose=false) %}
    {% do return(adapter.dispatch('sqlbayes_words', 'sqlbayes')(text, loose)) %}
{% endmacro %}

{% macro default__sqlbayes_words(text, loose) %}
    {% do sqlbayes._unsupported('split text into words', 'words') %}
{% endmacro %}


{#
    The array of pieces of a text between the places where it has `separator`, an expression for a space or a control
    character.
#}
{% macro _split(text, separator="' '") %}
    {% do return(adapter.dispatch('sqlbayes_split', 'sqlbayes')(text, separator)) %}
{% endmacro %}

{% macro default__sqlbayes_split(text, separator) %}
    {% do return('split(' ~ text ~ ', ' ~ separator ~ ')') %}
{% endmacro %}


{# The text with every match of `pattern` replaced. All three are expressions. #}
{% macro _replace_all(text, pattern, replacement) %}
    {% do return(adapter.dispatch('sqlbayes_replace_all', 'sqlbayes')(text, pattern, replacement)) %}
{% endmacro %}

{% macro default__sqlbayes_replace_all(text, pattern, replacement) %}
    {% do return('regexp_replace(' ~ text ~ ', ' ~ pattern ~ ', ' ~ replacement ~ ')') %}
{% endmacro %}


{# The array of the matches of `pattern`, an expression, which has no groups. #}
{% macro _matches(text, pattern) %}
    {% do return(adapter.dispatch('sqlbayes_matches', 'sqlbayes')(text, pattern)) %}
{% endmacro %}

{% macro default__sqlbayes_matches(text, pattern) %}
    {% do return('regexp_extract_all(' ~ text ~ ', ' ~ pattern ~ ')') %}
{% endmacro %}


{#
    The regular expression for two or more of the characters that Python calls white space. `escape` spells a code
    point.
#}
{% macro _spaces_pattern(escape='\\x{####}') %}
    {% set ranges = [] %}
    {% for span in [
        '0009-000D', '001C-0020', '0085', '00A0', '1680', '2000-200A', '2028-2029', '202F', '205F', '3000',
    ] %}
        {% set ends = [] %}
        {% for point in span.split('-') %}
            {% do ends.append(escape.replace('####', point)) %}
        {% endfor %}
        {% do ranges.append(ends | join('-')) %}
    {% endfor %}
    {% do return('[' ~ ranges | join ~ ']{2,}') %}
{% endmacro %}


{# The text with every match of `_spaces_pattern` replaced by one space. #}
{% macro _squeeze_spaces(text) %}
    {% do return(adapter.dispatch('sqlbayes_squeeze_spaces', 'sqlbayes')(text)) %}
{% endmacro %}

{% macro default__sqlbayes_squeeze_spaces(text) %}
    {% do return('regexp_replace(' ~ text ~ ', ' ~ sqlbayes._literal(sqlbayes._spaces_pattern()) ~ ", ' ')") %}
{% endmacro %}


{# The array of all runs of 1 to `longest` neighbours in the array column `words`, each joined by spaces. #}
{% macro _word_ngrams(words, longest) %}
    {% do return(adapter.dispatch('sqlbayes_word_ngrams', 'sqlbayes')(words, longest)) %}
{% endmacro %}

{% macro default__sqlbayes_word_ngrams(words, longest) %}
    {% do sqlbayes._unsupported('build word n-grams', 'word_ngrams') %}
{% endmacro %}


{# The array of all substrings of 1 to `longest` code points in the text column `text`. #}
{% macro _character_ngrams(text, longest) %}
    {% do return(adapter.dispatch('sqlbayes_character_ngrams', 'sqlbayes')(text, longest)) %}
{% endmacro %}

{% macro default__sqlbayes_character_ngrams(text, longest) %}
    {% do sqlbayes._unsupported('build character n-grams', 'character_ngrams') %}
{% endmacro %}
