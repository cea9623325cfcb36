{# Calling `examples` and `history` with the arguments that Python sends. #}

{# The arguments, with the table in place of the parts of its name. One that is not built stays a bare name. #}
{% macro with_table(arguments) %}
    {% do return(dict(arguments, source=find_table(arguments.source) or 'unbuilt_events')) %}
{% endmacro %}


{% macro asked_examples() %}
    {% set arguments = with_table(request().examples) %}
    {% do arguments.update(outcome=with_table(arguments.outcome)) if 'outcome' in arguments %}
    {% do return(sqlbayes.examples(**arguments)) %}
{% endmacro %}


{% macro asked_history(rows, time) %}
    {% set asked, events = request().history, {} %}
    {% for name, entry in asked.events.items() %}
        {% do events.update({name: with_table(entry)}) %}
    {% endfor %}
    {% do return(sqlbayes.history(rows, asked.key, time, events, asked.windows)) %}
{% endmacro %}


{# A text column's commonest `values`, with the counts that tell categories from ids and free text. None if empty. #}
{% macro commonest_values(table, column, limit) %}
    {% set query %}
        select
            cell, n, count(*) over () as different, sum(n) over () as filled,
            avg(1 + length(cell) - length(replace(cell, ' ', ''))) over () as words
        from (
            select {{ sqlbayes.quote(column) }} as cell, count(*) as n from {{ table }} group by 1
        ) as counted
        where cell is not null
        order by n desc, cell
        limit {{ limit }}
    {% endset %}
    {% set rows = sqlbayes.fetch(query) %}
    {% do return({
        'values': rows | map(attribute='cell') | list, 'commonest_count': rows[0].n,
        'different': rows[0].different, 'filled': rows[0].filled, 'words': rows[0].words,
    } if rows else none) %}
{% endmacro %}
