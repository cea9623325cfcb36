{# Laying out the generated SQL. #}

{#
    Wraps a run of CTEs and a closing SELECT into one query. Every CTE ends with "),"; the last comma and the
    blank lines that Jinja leaves are removed here. The outer SELECT lets the result follow the user's own WITH.
#}
{% macro _query(name) %}
    {% set lines = [] %}
    {% for line in caller().split('\n') %}
        {% if line.strip() %}
            {% do lines.append(line.rstrip()) %}
        {% endif %}
    {% endfor %}
    {% set body = (lines | join('\n')).replace('\n),\nselect', '\n)\n\nselect').replace('\n),\n', '\n),\n\n') %}
    {% do return(sqlbayes._show_newlines('select * from (\nwith ' ~ body ~ '\n) as sqlbayes_' ~ name)) %}
{% endmacro %}


{# Newlines inside names and values travel as NUL, which SQL text cannot hold, so that layout leaves them alone. #}
{% macro _hide_newlines(text) %}
    {% do return(text.replace('\n', '\x00')) %}
{% endmacro %}

{% macro _show_newlines(text) %}
    {% do return(text.replace('\x00', '\n')) %}
{% endmacro %}


{# A select list, one item to a line. #}
{% macro _list(items, indent=8) %}
    {% do return(items | join(',\n' ~ ' ' * indent)) %}
{% endmacro %}


{# Items joined by spaces, in lines of about 100 characters. Lines after the first get `indent`. #}
{% macro _fill(items, indent=12) %}
    {% set lines = [] %}
    {% for item in items %}
        {% do lines.append(lines.pop() ~ ' ' ~ item if lines and (lines[-1] ~ item) | length < 100 else item) %}
    {% endfor %}
    {% do return(lines | join('\n' ~ ' ' * indent)) %}
{% endmacro %}


{# A select list of short items, many to a line. #}
{% macro _row(items, indent=8) %}
    {% do return(sqlbayes._fill(sqlbayes._each('#,', items[:-1]) + items[-1:], indent)) %}
{% endmacro %}


{# Operands with `operator` between them. Brackets keep a thousand within every engine's limit on depth. #}
{% macro _chain(operands, operator, indent=12) %}
    {% set links = [] %}
    {% for link in operands | batch(30) %}
        {% do links.append(sqlbayes._fill(link[:1] + sqlbayes._each(operator ~ ' #', link[1:]), indent)) %}
    {% endfor %}
    {% set joint = ')\n' ~ ' ' * indent ~ operator ~ ' (' %}
    {% do return(links[0] if links | length == 1 else '(' ~ links | join(joint) ~ ')') %}
{% endmacro %}


{# `template` once for each of `values`, which takes the place of #. For generated names and numbers only. #}
{% macro _each(template, values) %}
    {% set filled = [] %}
    {% for value in values %}
        {% do filled.append(template.replace('#', value | string)) %}
    {% endfor %}
    {% do return(filled) %}
{% endmacro %}


{# A call of greatest or least, which some engines refuse for one argument. #}
{% macro _extreme(function, expressions) %}
    {% if expressions | length <= 1 %}
        {% do return(expressions[0]) %}
    {% endif %}
    {% do return(function ~ '(' ~ sqlbayes._row(expressions, 12) ~ ')') %}
{% endmacro %}


{% macro _group_by(columns) %}
    {% do return('group by ' ~ columns | join(', ') if columns else '') %}
{% endmacro %}


{# A join condition on columns that have the same names in both tables. #}
{% macro _on(left, right, columns) %}
    {% do return('on ' ~ (sqlbayes._each(left ~ '.# = ' ~ right ~ '.#', columns) | join(' and ') or 'true')) %}
{% endmacro %}


{% macro _partition_by(columns) %}
    {% do return('partition by ' ~ columns | join(', ') if columns else '') %}
{% endmacro %}


{# A CTE that adds `columns` to those of the one before it. #}
{% macro _step(name, previous, columns) %}
sqlbayes_{{ name }} as (
    select {{ sqlbayes._row(['*'] + columns) }} from sqlbayes_{{ previous }} {{ sqlbayes._fence() }}
),
{% endmacro %}


{# Select items from {name: expression}. #}
{% macro _aliased(columns) %}
    {% set items = [] %}
    {% for name, expression in columns.items() %}
        {% set is_named = expression == name
            or ((expression | string).endswith('.' ~ name) and ' ' not in expression) %}
        {% do items.append(expression if is_named else expression ~ ' as ' ~ name) %}
    {% endfor %}
    {% do return(items) %}
{% endmacro %}


{#
    A short lower-case word for each name, to build identifiers from. They are distinct, and hold no double underscore.
#}
{% macro _aliases(names) %}
    {% set aliases, taken = [], {} %}
    {% for name in names %}
        {% set word = modules.re.sub('[^a-z0-9]+', '_', name | lower)[:18].strip('_') %}
        {% set alias = namespace(text=word or 'n' ~ loop.index) %}
        {% set place = loop.index %}
        {% for attempt in range(3) %}
            {% set alias.text = alias.text ~ '_' ~ place if alias.text in taken else alias.text %}
        {% endfor %}
        {% do taken.update({alias.text: true}) %}
        {% do aliases.append(alias.text) %}
    {% endfor %}
    {% do return(aliases) %}
{% endmacro %}
