{#
    Returns each row of `source` with what each entry of `events` held for its key strictly before its `time`: counts,
    sums and means in each window, and the latest, least and greatest values.
#}
{% macro history(source, key, time, events, windows=[7, 30, 90]) %}
    {% if not execute %}
        {% do return('') %}
    {% endif %}
    {% do sqlbayes._refuse_unknown('history', kwargs, ['source', 'key', 'time', 'events', 'windows']) %}
    {% set key, windows = sqlbayes._key_names('key', key), sqlbayes._windows('windows', windows) %}
    {% do sqlbayes._check_entries(events) %}

    {% set rows, entries = sqlbayes._best_seen(source, 'history'), [] %}
    {% set row_time = sqlbayes._time_column(rows, time, 'time') %}
    {% for name, options in events.items() %}
        {% set table = sqlbayes._visible(options.source, 'history') %}
        {% if table is none %}
            {% do return(sqlbayes._unbuilt('history needs dbt run or dbt build')) %}
        {% endif %}
        {% do entries.append(sqlbayes._event_entry(name, options, table, rows, key, windows)) %}
    {% endfor %}
    {% do sqlbayes._check_width(entries) %}
    {% do sqlbayes._advise_planner() %}

    {% set ctes, joins, columns, names = [], [], [], [] %}
    {% set aliases = sqlbayes._aliases(entries | map(attribute='name') | list) %}
    {% for entry in entries %}
        {% set cte, summaries = 'sqlbayes_' ~ aliases[loop.index0], sqlbayes._summaries(entry) %}
        {% set table, matches = cte ~ '_features', [] %}
        {% do ctes.append(sqlbayes._entry_ctes(cte, entry, summaries, rows, row_time)) %}
        {% for ours in entry['keys'].ours %}
            {% do matches.append(table ~ '.key_' ~ loop.index ~ ' = ' ~ ours) %}
        {% endfor %}
        {% do matches.append(table ~ '.row_time = ' ~ row_time) %}
        {% do joins.append('left join ' ~ table ~ '\n    on ' ~ matches | join('\n    and ')) %}
        {% for feature in summaries.features %}
            {% set name, found = entry.name ~ '_' ~ feature.name, table ~ '.feature_' ~ loop.index %}
            {% set value = 'coalesce(' ~ found ~ ', 0)' if feature.is_total else found %}
            {% do names.append(name) %}
            {% do columns.append(value ~ ' as ' ~ sqlbayes._output_name(name)) %}
        {% endfor %}
    {% endfor %}
    {% do sqlbayes._check_feature_names(rows, names) %}

    {% set query %}{% call sqlbayes._query('history') %}
{{ ctes | join }}
select
    source.*,
    {{ sqlbayes._list(columns, 4) }}
from {{ rows.sql }} as source
{{ joins | join('\n') }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# Counts the columns before any is written, so that too many are refused at once. #}
{% macro _check_width(entries) %}
    {% set most, widths = 800, {} %}
    {% for entry in entries %}
        {% set spans = entry.windows | length + 1 %}
        {% set by_sort, counts = {'number': 2 * spans + 3, 'text': 2, 'id': 1}, [2 * spans + 3] %}
        {% for column in entry.columns %}
            {% do counts.append(by_sort[column.sort]) %}
        {% endfor %}
        {% for listed in entry.listed %}
            {% do counts.append(spans * listed['values'] | length) %}
        {% endfor %}
        {% do widths.update({entry.name: counts | sum}) %}
    {% endfor %}
    {% set width = widths.values() | sum %}
    {% if width > most %}
        {% set widest = widths | dictsort(by='value') | last %}
        {% do sqlbayes._error(
            'history would add ' ~ width ~ ' columns, ' ~ widest[1] ~ " of them for '" ~ widest[0] ~ "', and the limit"
            ~ ' is ' ~ most ~ ". Give that entry fewer 'columns', 'values' or 'windows'."
        ) %}
    {% endif %}
{% endmacro %}


{% macro _check_feature_names(rows, names) %}
    {% set own, taken, longest = rows.columns | map('lower') | list, {}, sqlbayes._name_limit() %}
    {% for name in names %}
        {% if name in own %}
            {% do sqlbayes._error(
                rows.name ~ " already has a column '" ~ name ~ "'. Give the entry of events another name."
            ) %}
        {% elif name in taken %}
            {% do sqlbayes._error(
                "history would make two columns named '" ~ name ~ "'. Rename an entry of events, or 'exclude' a column."
            ) %}
        {% elif sqlbayes._bytes_of(name) > longest %}
            {% do sqlbayes._error(
                "the name '" ~ name ~ "' is past this warehouse's " ~ longest ~ ' bytes. Give the entry of events a'
                ~ ' shorter name, or shorten the column or the value upstream.'
            ) %}
        {% endif %}
        {% do taken.update({name: true}) %}
    {% endfor %}
{% endmacro %}
