{# How each column is modelled: as the request says, or else as `suggest_columns` does. #}

{% macro plan_columns() %}
    {% set asked, table = request(), data_table() %}
    {% set present = sqlbayes.describe_table(table) %}
    {% set numbering = ['sqlbayes_row'] if present.pop('sqlbayes_row', none) else [] %}
    {% if present | length > asked.max_columns %}
        {% do fail(
            '{} has {} columns, and the limit is {}.'.format(asked.where, present | length, asked.max_columns)
        ) %}
    {% endif %}
    {% set label = find_column(asked.label, present) %}
    {% set roles = given_roles(label, present) %}
    {% set counts = count_labels(table, label, present[label].text) %}
    {% set boosting = boost_arguments(present) %}
    {% do bin_ordered_columns(boosting, roles, present, counts.class_count) %}

    {# Columns that are named under a kind are looked at too, since they may give the label away. #}
    {% set excluded = numbering + respelled(asked.roles.get('exclude', {}), present) | list %}
    {% set suggested, columns = {}, [] %}
    {% set key = respelled(asked.roles.get('key', {}), present) | list %}
    {% for row in sqlbayes.suggest_columns(table, label, exclude=excluded, key=key) %}
        {% do suggested.update({row.column_name: row}) %}
    {% endfor %}
    {% for name, column in present.items() if name != label %}
        {% set kind, reason = (none, 'the ' ~ roles[name]) if roles.get(name) in ['key', 'time']
            else (roles[name], 'as you asked') if name in roles
            else (none, asked.unread[name]) if name in asked.unread
            else (suggested[name].kind, suggested[name].reason) %}
        {# Only a column that is left to be chosen is told to change its type. #}
        {% set warnings = {} %}
        {% for topic, words in suggested[name].warnings.items() if (
            name not in roles and name not in asked.unread if topic == 'cast'
            else kind in asked.kinds and kind not in ['text', 'categorical' if topic == 'order' else none]
        ) %}
            {% do warnings.update({topic: words}) %}
        {% endfor %}
        {% do columns.append({
            'name': name, 'kind': none if kind == 'exclude' else kind, 'reason': reason, 'numeric': column.is_numeric,
            'warning': suggested[name].warning if warnings else none, 'warnings': warnings,
        }) %}
    {% endfor %}
    {% set keys = {} if asked.roles.get('key') else find_key(table, label, columns, roles, numbering) %}
    {% if not columns | selectattr('kind', 'in', asked.kinds) | list %}
        {% set reasons = [] %}
        {% for column in columns %}
            {% do reasons.append("'" ~ column.name ~ "': " ~ (column.kind or column.reason)) %}
        {% endfor %}
        {% do refuse(
            asked.where ~ ' has no column to learn from' ~ (' (' ~ reasons | join('; ') ~ ')' if reasons else '')
            ~ '. Name one with ' ~ asked.flags.categorical ~ ', ' ~ asked.flags.binned ~ ' or ' ~ asked.flags.text ~ '.'
        ) %}
    {% endif %}
    {% set arguments = fit_arguments(columns, suggested, present) %}
    {% do arguments.update({'key': [keys.found_key.column]} if keys.found_key else {}) %}
    {% do check_time(table, arguments.time) if arguments.time %}
    {% do return(dict(
        dict(counts, **keys), label=label, columns=columns, arguments=arguments, boosting=boosting,
        horizon=asked.horizon,
        table={'database': table.database, 'schema': table.schema, 'identifier': table.identifier},
    )) %}
{% endmacro %}


{% macro count_labels(table, label, label_text) %}
    {% set counts = sqlbayes.fetch(
        'select count(*) as total, count(label) as labelled, count(distinct label) as classes'
        ~ ' from (select ' ~ label_text ~ ' as label from ' ~ table ~ ') as labels'
    )[0] %}
    {% set subject = "the label '" ~ label ~ "' of " ~ request().where %}
    {% if counts.classes < 2 %}
        {% set values = 'one value' if counts.classes else 'no value' %}
        {% do fail(subject ~ ' has ' ~ values ~ '. Training needs rows of two classes or more.') %}
    {% elif counts.classes > 1000 or (counts.labelled >= 50 and counts.classes > counts.labelled / 2) %}
        {% do refuse(
            subject ~ ' has ' ~ counts.classes ~ ' different values in ' ~ counts.labelled ~ ' rows, '
            ~ 'as an id or an amount would. Choose a column of up to 1,000 classes.'
        ) %}
    {% endif %}
    {% do return({
        'labelled': counts.labelled | int,
        'unlabelled': (counts.total - counts.labelled) | int,
        'class_count': counts.classes | int,
    }) %}
{% endmacro %}


{# {column: role} for the columns that the request names. Another role stands before a shared one. #}
{% macro given_roles(label, columns) %}
    {% set asked, roles = request(), {label: 'label'} %}
    {% for role, names in asked.roles.items() if role not in asked.shared_roles %}
        {% for column in respelled(names, columns) if roles.setdefault(column, role) != role %}
            {% set both = asked.flags[roles[column]] ~ ' and ' ~ asked.flags[role] %}
            {% do refuse("the column '" ~ column ~ "' is given to both " ~ both ~ '. Keep one.') %}
        {% endfor %}
    {% endfor %}
    {% for role in asked.shared_roles %}
        {% for column in respelled(asked.roles.get(role, {}), columns) %}
            {% if column == label and role != 'batch' %}
                {% set flag = asked.flags[role] %}
                {% do refuse("the label '" ~ label ~ "' cannot be " ~ flag ~ ' too. Name another column.') %}
            {% endif %}
            {% do roles.update({column: role}) if column not in roles or (role, roles[column]) == ('time', 'exclude') %}
        {% endfor %}
    {% endfor %}
    {% do return(roles) %}
{% endmacro %}


{# A mapping by column, with the data's spelling of each. #}
{% macro respelled(mapping, columns) %}
    {% set found = {} %}
    {% for name, value in mapping.items() %}
        {% do found.update({find_column(name, columns): value}) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{# The arguments of `fit` in full: the `planned` columns under their kinds, the other roles, and the options. #}
{% macro fit_arguments(planned, suggested, present) %}
    {% set asked, arguments = request(), {} %}
    {% for kind in asked.kinds %}
        {% set given, own = respelled(asked.roles.get(kind, {}), present), {} %}
        {% for name in planned | selectattr('kind', 'eq', kind) | map(attribute='name') %}
            {% set is_delimited = kind == 'tags' and present[name].family == 'text' %}
            {% set delimiter = (suggested[name].delimiter or ',') if is_delimited else none %}
            {% do own.update({name: delimiter if given.get(name) is none else given[name]}) %}
        {% endfor %}
        {% do arguments.update({kind: own if own.values() | reject('none') | list else own | list} if own else {}) %}
    {% endfor %}
    {% for role in ['sample_weight', 'group_by', 'batch', 'key', 'time'] if asked.roles.get(role) %}
        {% set names = respelled(asked.roles[role], present) | list %}
        {% set is_single = role not in ['group_by', 'key'] and names | length == 1 %}
        {% do arguments.update({role: names[0] if is_single else names}) %}
    {% endfor %}

    {% set options = asked.options %}
    {% do arguments.update(options) %}
    {% if options.missing not in ['skip', 'category'] %}
        {% set names = [options.missing] if options.missing is string else options.missing %}
        {% do arguments.update(missing=respelled({}.fromkeys(names), present) | list) %}
    {% endif %}
    {% if options.bin_edges is mapping %}
        {% do arguments.update(bin_edges=respelled(options.bin_edges, present)) %}
    {% endif %}
    {# Where the kind was chosen, so are the edges, as under `auto`. #}
    {% set named, edges = respelled(asked.roles.get('binned', {}), present), arguments.get('bin_edges') or {} %}
    {% set chosen = arguments.get('binned', []) | reject('in', named) | list %}
    {% if chosen and edges is mapping %}
        {% do arguments.update(bin_edges=dict({}.fromkeys(chosen, 'auto'), **edges) if named or edges else 'auto') %}
    {% endif %}
    {% if asked.own_bins %}
        {% set bins = {}.fromkeys(arguments.get('binned', []), options.bins) %}
        {% do bins.update(respelled(asked.own_bins, present)) %}
        {% do arguments.update(bins=bins) %}
    {% endif %}
    {% if 'text' in arguments and options.get('text_options', {}) is mapping %}
        {% do arguments.update(text_options=dict({'unit': 'auto'}, **options.get('text_options', {}))) %}
    {% endif %}
    {% do return(arguments) %}
{% endmacro %}


{% macro check_time(table, name) %}
    {% if name is not string %}
        {% do refuse(request().flags.time ~ ' takes one column, not ' ~ name | length ~ '.') %}
    {% elif sqlbayes.fetch('select count(distinct ' ~ sqlbayes.quote(name) ~ ') as n from ' ~ table)[0].n < 2 %}
        {% do refuse(
            "the column '" ~ name ~ "' has fewer than two times, so no row is later than another. Check "
            ~ request().flags.time ~ '.'
        ) %}
    {% endif %}
{% endmacro %}


{% macro fit_plan(plan, rows) %}
    {% if execute %}
        {% set plan = read_document(plan) %}
        {% do return(sqlbayes.fit(rows, plan.label, **plan.arguments)) %}
    {% endif %}
{% endmacro %}
