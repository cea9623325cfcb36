{# The rules of `auto`, which docs/features.md lists. They read a column's `profile`: see `_profiles`. #}

{# {kind, reason}, and the `delimiter` of tags. The kind is none for a column that is left out. Without rows, the type decides. #}
{% macro _chosen_kind(name, sort, profile) %}
    {% set usual = {'list': 'tags', 'date': 'dates', 'timestamp': 'dates', 'number': 'binned'}.get(sort, 'categorical') %}
    {% if profile is none %}
        {% do return({'kind': usual, 'reason': 'by its type, since there are no rows'}) %}
    {% endif %}
    {% set filled, different = profile.filled, profile.different %}
    {% set values = different ~ ' value' ~ ('s' if different != 1 else '') ~ (' in a sample' if profile.rows < profile.table_rows / 2 else '') %}
    {% set is_code = modules.re.search('(?i:(^|[\\W_])(id|uuid|guid|key|zip|postcode|code))$|[a-z](Id|ID)$', name) %}
    {% set few_repeats = different > filled / 2 and (filled >= 20 or (is_code and different == filled)) %}

    {% if not filled %}
        {% set kind, reason = none, 'it is empty' %}
    {% elif filled < [profile.rows / 50, 2] | max and filled < profile.rows %}
        {% set kind, reason = none, 'it is nearly empty: ' ~ filled ~ ' of ' ~ profile.rows ~ ' rows' %}
    {% elif different == 1 and filled == profile.rows %}
        {% set kind, reason = none, 'it is constant' %}
    {% elif usual in ['tags', 'dates'] %}
        {% set kind, reason = usual, sort ~ 's, ' ~ values %}
    {% elif sort == 'number' %}
        {% if profile.fractions %}
            {% set kind, reason = 'binned', 'numbers, ' ~ values %}
        {% elif (is_code and few_repeats) or sqlbayes._numbers_the_rows(name, profile) %}
            {% set kind, reason = none, 'an id or a row number: ' ~ values ~ ', few repeated' %}
        {% elif is_code or different <= 2 %}
            {% set kind, reason = 'categorical', values ~ (', named like a code' if is_code else '') %}
        {% else %}
            {% set kind, reason = 'binned', 'numbers, ' ~ values %}
        {% endif %}
    {% elif sqlbayes._delimiter_of(profile) %}
        {% set delimiter = sqlbayes._delimiter_of(profile) %}
        {% do return({'kind': 'tags', 'reason': "tags separated by '" ~ delimiter ~ "'", 'delimiter': delimiter}) %}
    {% elif profile.words >= 3 and (different > [filled / 2, 300] | min or profile.singles > filled / 20) %}
        {% set kind, reason = 'text', 'free text, about ' ~ profile.words | round | int ~ ' words a row' %}
    {% elif few_repeats %}
        {% set kind, reason = none, 'an id or a name: ' ~ values ~ ', few repeated' %}
    {% else %}
        {% set kind, reason = 'categorical', values %}
    {% endif %}
    {% do return({'kind': kind, 'reason': reason}) %}
{% endmacro %}


{# Whole numbers that never repeat, though a measurement in so narrow a range would, or that are named as a serial number is. #}
{% macro _numbers_the_rows(name, profile) %}
    {% do return(profile.different == profile.filled and profile.filled >= 20 and (
        profile.span < [2 * profile.table_rows, profile.filled * profile.filled / 16] | max
        or modules.re.search('(?i)(^|[\\W_])(number|num|no|nr|ref|phone)$', name)
    )) %}
{% endmacro %}


{# What separates a text's tags, if it has them: short pieces, which recur far more than whole cells do. #}
{% macro _delimiter_of(profile) %}
    {% for delimiter, count in profile.delimiters.items() %}
        {% set pieces = 1 + count / profile.filled %}
        {% if pieces >= 1.2 and profile.words < 3 * pieces and profile.different >= 8 and 1 < profile.openings <= profile.different / 2 %}
            {% do return(delimiter) %}
        {% endif %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{# True if rows that are alike in the column share their label, nine tenths of the way from chance to always. #}
{% macro _gives_label_away(profile) %}
    {% do return(profile.rows >= 20 and profile.chance < 1 - 1e-9 and profile.agreement - profile.chance >= 0.9 * (1 - profile.chance)) %}
{% endmacro %}
