{#
    What is kept of an entry's events, and the columns that are made of it. _running.sql writes the SQL.

    inputs      {name: SQL on an event}
    tallies     {name: an aggregate of the inputs}. These add up, so each is known for every window,
                as <name>_<window>, and for all time, as <name>_all.
    extremes    {name: {of_events, keep}}: an aggregate of the inputs, whose 'min' or 'max' so far is kept
    latest      {name: {of_moment, type}}: an aggregate of one moment's inputs, whose last 'double' or 'text' is kept
    counted     the inputs whose distinct values are counted, as <input>_distinct
    features    the columns that the user gets, as {name, sql, is_total}. A total over no events is 0.
#}
{% macro _summaries(entry) %}
    {% set summaries = {'inputs': {}, 'tallies': {}, 'extremes': {}, 'latest': {}, 'counted': [], 'features': []} %}
    {% set spans = entry.windows | list + ['all'] %}
    {% do sqlbayes._summarize_events(summaries, spans) %}
    {% set aliases = sqlbayes._aliases(entry.columns | map(attribute='name') | list) %}
    {% for column in entry.columns %}
        {% set word, alias = sqlbayes._slug(column.name) or 'column', 'of_' ~ aliases[loop.index0] ~ '__' %}
        {% if column.sort == 'number' %}
            {% do sqlbayes._summarize_number(summaries, spans, column, word, alias) %}
        {% else %}
            {% do sqlbayes._summarize_text(summaries, column, word, alias) %}
        {% endif %}
    {% endfor %}
    {% for listed in entry.listed %}
        {% do sqlbayes._summarize_values(summaries, spans, listed.column, listed['values'], 'listed_' ~ loop.index) %}
    {% endfor %}
    {% do return(summaries) %}
{% endmacro %}


{% macro _add_feature(summaries, name, sql, is_total=false) %}
    {% do summaries.features.append({'name': name, 'sql': sql, 'is_total': is_total}) %}
{% endmacro %}


{% macro _summarize_events(summaries, spans) %}
    {% set day = sqlbayes._day_micros() %}
    {% do summaries.tallies.update({'events': 'count(*)'}) %}
    {% do summaries.extremes.update({
        'first_time': {'of_events': 'min(event_time)', 'keep': 'min'},
        'last_time': {'of_events': 'max(event_time)', 'keep': 'max'},
    }) %}
    {% for span in spans %}
        {% do sqlbayes._add_feature(summaries, 'count_' ~ span, sqlbayes._cast('events_' ~ span, 'integer'), true) %}
    {% endfor %}
    {% for span in spans %}
        {# A short window can be empty in the middle of a day that has events. #}
        {% set days = 'case when events_' ~ span ~ ' > 0 then days_' ~ span ~ ' end' %}
        {% do sqlbayes._add_feature(summaries, 'days_' ~ span, sqlbayes._cast(days, 'integer'), true) %}
    {% endfor %}
    {% for end in ['last', 'first'] %}
        {% set elapsed = sqlbayes._cast('row_time - ' ~ end ~ '_time', 'double') %}
        {% do sqlbayes._add_feature(summaries, 'days_since_' ~ end, elapsed ~ ' / ' ~ day) %}
    {% endfor %}
    {% set spread = sqlbayes._cast(sqlbayes._day_of('last_time') ~ ' - ' ~ sqlbayes._day_of('first_time'), 'double') %}
    {% do sqlbayes._add_feature(summaries, 'days_between', spread ~ ' / nullif(days_all - 1, 0)') %}
{% endmacro %}


{#
    A window's sum is a difference of two running sums. Doubles would lose small amounts after a large one, and round
    by the order of the additions, so the sums are decimals. Only amounts too large for those are added as doubles.
#}
{% macro _summarize_number(summaries, spans, column, word, alias) %}
    {% set is_whole, x = column.family in ['integer', 'boolean'], alias ~ 'value' %}
    {% set flag %}case when {{ column.sql }} then 1 when not {{ column.sql }} then 0 end{% endset %}
    {% do summaries.inputs.update({
        x: flag if column.family == 'boolean' else column.sql if is_whole
        else sqlbayes._number_of(column.sql, column.family)
    }) %}
    {% set is_huge = 'abs(' ~ x ~ ') >= 1e15' %}
    {% set exact = sqlbayes._cast(x, 'whole_decimal') if is_whole
        else sqlbayes._cast('case when abs(' ~ x ~ ') < 1e15 then ' ~ x ~ ' end', 'decimal') %}
    {% do summaries.tallies.update({alias ~ 'count': 'count(' ~ x ~ ')', alias ~ 'sum': 'sum(' ~ exact ~ ')'}) %}
    {% if not is_whole %}
        {% do summaries.tallies.update({
            alias ~ 'huge_count': 'count(case when ' ~ is_huge ~ ' then 1 end)',
            alias ~ 'huge_sum': 'sum(case when ' ~ is_huge ~ ' then ' ~ x ~ ' end)',
        }) %}
    {% endif %}

    {% set sums = {} %}
    {% for span in spans %}
        {% set sum = sqlbayes._cast('coalesce(' ~ alias ~ 'sum_' ~ span ~ ', 0)', 'double') %}
        {% set huge -%}
            case when {{ alias }}huge_count_{{ span }} > 0 then {{ alias }}huge_sum_{{ span }} else 0 end
        {%- endset %}
        {% do sums.update({span: sum if is_whole else '(' ~ sum ~ ' + ' ~ huge ~ ')'}) %}
        {% do sqlbayes._add_feature(summaries, word ~ '_sum_' ~ span, sums[span], true) %}
    {% endfor %}
    {% for span in spans %}
        {% set count = 'nullif(' ~ alias ~ 'count_' ~ span ~ ', 0)' %}
        {% do sqlbayes._add_feature(summaries, word ~ '_mean_' ~ span, sums[span] ~ ' / ' ~ count) %}
    {% endfor %}
    {% set least, greatest = sqlbayes._cast('min(' ~ x ~ ')', 'double'), sqlbayes._cast('max(' ~ x ~ ')', 'double') %}
    {% do summaries.latest.update({alias ~ 'last': {'of_moment': greatest, 'type': 'double'}}) %}
    {% do summaries.extremes.update({
        alias ~ 'min': {'of_events': least, 'keep': 'min'},
        alias ~ 'max': {'of_events': greatest, 'keep': 'max'},
    }) %}
    {% for name in ['last', 'min', 'max'] %}
        {% do sqlbayes._add_feature(summaries, word ~ '_' ~ name, alias ~ name) %}
    {% endfor %}
{% endmacro %}


{% macro _summarize_text(summaries, column, word, alias) %}
    {% set text = sqlbayes._exact_text(column) %}
    {% if sqlbayes._may_be_fractional(column.family) %}
        {% set text = 'case when ' ~ sqlbayes._is_present(column) ~ ' then ' ~ text ~ ' end' %}
    {% endif %}
    {% do summaries.inputs.update({alias ~ 'value': text}) %}
    {% do summaries.counted.append(alias ~ 'value') %}
    {% if column.sort == 'text' %}
        {% set greatest = 'max(' ~ sqlbayes._byte_order(alias ~ 'value') ~ ')' %}
        {% do summaries.latest.update({alias ~ 'last': {'of_moment': greatest, 'type': 'text'}}) %}
        {% do sqlbayes._add_feature(summaries, word ~ '_last', sqlbayes._uncollated(sqlbayes._exact(alias ~ 'last'))) %}
    {% endif %}
    {% set count = sqlbayes._cast(alias ~ 'value_distinct', 'integer') %}
    {% do sqlbayes._add_feature(summaries, word ~ '_distinct', count, true) %}
{% endmacro %}


{# Values that differ only in case or in signs, as A+ and A- do, are told apart by their places in the list. #}
{% macro _summarize_values(summaries, spans, column, values, alias) %}
    {% set is_text = column.family != 'boolean' and not sqlbayes._is_numeric(column.family) %}
    {% do summaries.inputs.update({alias: sqlbayes._exact_text(column) if is_text else column.sql}) %}
    {% set literals, words = [], [] %}
    {% for value in values %}
        {% set literal, slug = sqlbayes._listed_literal(column, value), sqlbayes._slug(value) or 'value' %}
        {% if literal not in literals %}
            {% set word, tally = slug ~ '_' ~ loop.index if slug in words else slug, alias ~ '_' ~ loop.index %}
            {% do literals.append(literal) %}
            {% do words.append(word) %}
            {% do summaries.tallies.update({tally: 'count(case when ' ~ alias ~ ' = ' ~ literal ~ ' then 1 end)'}) %}
            {% for span in spans %}
                {% do sqlbayes._add_feature(
                    summaries, (sqlbayes._slug(column.name) or 'column') ~ '_' ~ word ~ '_share_' ~ span,
                    sqlbayes._cast(tally ~ '_' ~ span, 'double') ~ ' / nullif(events_' ~ span ~ ', 0)',
                ) %}
            {% endfor %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro _listed_literal(column, value) %}
    {% set text = value | string %}
    {% if column.family == 'boolean' %}
        {% set literal = {'true': 'true', '1': 'true', 'false': 'false', '0': 'false'}.get(text | lower) %}
    {% elif sqlbayes._is_numeric(column.family) %}
        {% set literal = text if modules.re.fullmatch('-?[0-9]+([.][0-9]+)?(e[+-]?[0-9]+)?', text) else none %}
        {% set literal = 'cast(' ~ literal ~ ' as ' ~ column.type ~ ')' if literal and column.family == 'single'
            else literal %}
    {% else %}
        {% set is_plain = value is string or (value is number and value is not boolean) %}
        {% set literal = sqlbayes._literal(text) if is_plain and sqlbayes._event_column_sort(column) else none %}
    {% endif %}
    {% if literal is none %}
        {% do sqlbayes._error(
            "values lists '" ~ value ~ "' for the column '" ~ column.name ~ "', whose type is " ~ column.type
            ~ '. List text for a column of text, numbers for one of numbers, and true or false for a boolean.'
        ) %}
    {% endif %}
    {% do return(literal) %}
{% endmacro %}


{# Whether a column is named as those that `history` gets by dividing or adding, and whose digits run on. #}
{% macro _is_named_as_computed(name) %}
    {% set ending = 'days_(since_(last|first)|between)|(sum|mean|share)_(all|[0-9]+[dhms])' %}
    {% do return(modules.re.fullmatch('.+_(' ~ ending ~ ')', name | lower) is not none) %}
{% endmacro %}
