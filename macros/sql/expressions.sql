{# Small pieces of standard SQL that several macros share. #}

{#
    Engines disagree on ln(0) and on infinities, so neither is ever formed. The log of zero is `log_zero`, any
    score below `impossible` stands for a probability of zero, and a gap between scores is at most `widest`. A class
    that a segment lacks has the log prior `absent`.
#}
{% macro _bounds() %}
    {% do return({'log_zero': '-1e295', 'impossible': '-1e290', 'widest': '1e290', 'absent': '-2e295'}) %}
{% endmacro %}

{% macro _log(probability) %}
    {% do return(
        'case when ' ~ probability ~ ' > 0 then ln(' ~ probability ~ ') else ' ~ sqlbayes._bounds().log_zero ~ ' end'
    ) %}
{% endmacro %}

{# exp(-gap). PostgreSQL raises an error where others underflow to zero. #}
{% macro _odds(gap, limit=700) %}
    {% set operand = '(' ~ gap ~ ')' if ' ' in gap else gap %}
    {% set odds %}case when {{ gap }} < {{ limit }} then exp(-{{ operand }}) else 0 end{% endset %}
    {% do return(odds) %}
{% endmacro %}

{# A log score, or a difference of two, with NULL in place of an infinite one. #}
{% macro _null_if_infinite(value) %}
    {% do return('case when abs(' ~ value ~ ') < 1e289 then ' ~ value ~ ' end') %}
{% endmacro %}

{# A sort key on which values within about 1e-10 tie, so that the order of a sum cannot decide between them. #}
{% macro _rounded(value) %}
    {% do return(sqlbayes._nearest_whole('(' ~ value ~ ') * 1e10')) %}
{% endmacro %}


{# A floating-point literal. A bare 0.1 would be a decimal, and a bare minus sign could start a comment. #}
{% macro _number(value) %}
    {% set text = value | float | string %}
    {% set text = text if 'e' in text else (text[:-2] if text.endswith('.0') else text) ~ 'e0' %}
    {% do return('(' ~ text ~ ')' if text.startswith('-') else text) %}
{% endmacro %}

{# A Jinja number of at least 0, rounded to so many significant digits. dbt 2 has no `%e` format to do it with. #}
{% macro _significant(value, digits) %}
    {% set parts = (value | float | string).split('e') + ['0'] %}
    {% set whole, figures = parts[0].split('.')[0], parts[0].replace('.', '') %}
    {% set leading = figures.lstrip('0') %}
    {% set exponent = parts[1] | int + whole | length - (figures | length - leading | length) %}
    {% set one_more = (leading ~ '0' * (digits + 1))[:digits + 1] | int %}
    {% do return((((one_more + 5) // 10) ~ 'e' ~ (exponent - digits)) | float) %}
{% endmacro %}

{% macro _doubles(values) %}
    {% set numbers = [] %}
    {% for value in values %}
        {% do numbers.append(sqlbayes._number(value)) %}
    {% endfor %}
    {% do return(sqlbayes._each(sqlbayes._cast('#', 'double'), numbers)) %}
{% endmacro %}

{% macro _literals(texts) %}
    {% set literals = [] %}
    {% for text in texts %}
        {% do literals.append(sqlbayes._literal(text)) %}
    {% endfor %}
    {% do return(literals) %}
{% endmacro %}


{# `case subject when key then result ... end` over two lists of expressions. #}
{% macro _case(subject, keys, results) %}
    {% set branches = [] %}
    {% for key in keys %}
        {% do branches.append('when ' ~ key ~ ' then ' ~ results[loop.index0]) %}
    {% endfor %}
    {% do return(sqlbayes._fill(['case ' ~ subject] + branches) ~ ' end') %}
{% endmacro %}


{# A condition that is true if `problem` is NULL, and otherwise stops the query with that message. #}
{% macro _assert(problem) %}
    {% do return('case when ' ~ problem ~ ' is null then true else ' ~ sqlbayes._fail(problem) ~ ' end') %}
{% endmacro %}

{# A message for `_fail`: texts at the even positions of `parts`, SQL expressions of type text between them. #}
{% macro _message(parts) %}
    {% set pieces = [] %}
    {% for part in parts %}
        {% set prefix = 'sqlbayes: ' if loop.first else '' %}
        {% do pieces.append(part if loop.index is even else sqlbayes._literal(prefix ~ part)) %}
    {% endfor %}
    {% do return(pieces | join(' || ')) %}
{% endmacro %}


{# One text, never NULL, that differs whenever any of the text expressions does. #}
{% macro _joined_key(texts) %}
    {% set parts, text_type = [], sqlbayes._type_name('text') %}
    {% for text in texts %}
        {% set part %}coalesce(cast(length({{ text }}) as {{ text_type }}) || ':' || {{ text }}, '-'){% endset %}
        {% do parts.append(part) %}
    {% endfor %}
    {% do return(sqlbayes._chain(parts, '||')) %}
{% endmacro %}


{# A SELECT of {column: its value in each row}. #}
{% macro _constant_rows(columns) %}
    {% do return(sqlbayes._unpivot('(select 1 as one) as once', [], columns)) %}
{% endmacro %}
