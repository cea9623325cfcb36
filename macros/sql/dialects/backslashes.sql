{# `text` between two `quote` characters, for engines that escape with backslashes. #}
{% macro _backslash_quoted(text, quote) %}
    {% set escaped = text.replace('\\', '\\\\').replace(quote, '\\' ~ quote) %}
    {% do return(quote ~ escaped.replace('\n', '\\n').replace('\r', '\\r') ~ quote) %}
{% endmacro %}
