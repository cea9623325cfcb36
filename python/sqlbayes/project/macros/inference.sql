{# Choosing how each column is modelled, from a profile of its first rows. #}

{% macro plan_columns() %}
    {% set asked, table = request(), data_table() %}
    {% set types = {} %}
    {% for column in adapter.get_columns_in_relation(table) if column.name != 'sqlbayes_row' %}
        {% do types.update({column.name: 'date' if column.name in asked.dates else column.dtype | lower}) %}
    {% endfor %}
    {% if types | length > asked.max_columns %}
        {% do sqlbayes._error(asked.where ~ ' has ' ~ types | length ~ ' columns, and the limit is ' ~ asked.max_columns ~ '.') %}
    {% endif %}
    {% set label = find_column(asked.label, types) %}
    {% set given = {label: 'label'} %}
    {% for kind, names in asked.kinds.items() %}
        {% for name in names %}
            {% set column = find_column(name, types) %}
            {% if given.setdefault(column, kind) != kind %}
                {% do refuse("the column '" ~ column ~ "' is given to both --" ~ given[column] ~ ' and --' ~ kind ~ '. Keep one.') %}
            {% endif %}
        {% endfor %}
    {% endfor %}

    {% set label_text = sqlbayes._text_of(sqlbayes._quote(label), sqlbayes._type_family(types[label])) %}
    {% set counts = count_labels(table, label, label_text) %}
    {% set labelled = table ~ ' where ' ~ label_text ~ ' is not null' %}
    {% set sample_size = 100000 %}
    {% set open = types | reject('in', given) | list %}
    {% set profiles = profile_columns('(select * from ' ~ labelled ~ ' limit ' ~ sample_size ~ ')', open, types) %}
    {% if counts.labelled > sample_size %}
        {% for profile in profiles.values() %}
            {% do profile.update(sampled=true) %}
        {% endfor %}
        {# In sorted data, a column may start to vary only after the sample. #}
        {% set flat = profiles.values() | selectattr('different', 'le', 2) | map(attribute='name') | list %}
        {% do profiles.update(profile_columns('(select * from ' ~ labelled ~ ')', flat, types)) %}
    {% endif %}

    {% set columns = [] %}
    {% for name in types if name != label %}
        {% set kind, reason = (given[name], 'as you asked') if name in given else infer_kind(profiles[name], types[name]) %}
        {% do columns.append({
            'name': name, 'kind': none if kind == 'ignore' else kind, 'reason': reason,
            'numeric': sqlbayes._is_numeric(sqlbayes._type_family(types[name])),
        }) %}
    {% endfor %}
    {% if not columns | selectattr('kind') | list %}
        {% do refuse(
            asked.where ~ ' has no column to learn from' ~ (" ('" ~ columns[0].name ~ "': " ~ columns[0].reason ~ ')' if columns else '')
            ~ '. Name one with --categorical, --binned or --text.'
        ) %}
    {% endif %}
    {% do return(dict(
        counts, label=label, columns=columns,
        table={'database': table.database, 'schema': table.schema, 'identifier': table.identifier},
    )) %}
{% endmacro %}


{% macro count_labels(table, label, label_text) %}
    {% set counts = fetch(
        'select count(*) as total, count(label) as labelled, count(distinct label) as classes'
        ~ ' from (select ' ~ label_text ~ ' as label from ' ~ table ~ ') as labels'
    )[0] %}
    {% set subject = "the label '" ~ label ~ "' of " ~ request().where %}
    {% if counts.classes < 2 %}
        {% do sqlbayes._error(subject ~ ' has ' ~ ('one value' if counts.classes else 'no value') ~ '. Training needs rows of two classes or more.') %}
    {% elif counts.classes > sqlbayes._format().max_classes or (counts.labelled >= 50 and counts.classes > counts.labelled / 2) %}
        {% do refuse(
            subject ~ ' has ' ~ counts.classes ~ ' different values in ' ~ counts.labelled ~ ' rows, as an id or an amount would. '
            ~ 'Choose a column of up to 1,000 classes.'
        ) %}
    {% endif %}
    {% do return({'labelled': counts.labelled | int, 'unlabelled': (counts.total - counts.labelled) | int, 'class_count': counts.classes | int}) %}
{% endmacro %}


{# {name: {name, filled, different, ...}}: for numbers also `fractions` and `span`, and for the rest `words`. #}
{% macro profile_columns(rows, names, types) %}
    {% set profiles = {} %}
    {% for chunk in names | batch(100) %}
        {% set selected = [] %}
        {% for name in chunk %}
            {% set family = sqlbayes._type_family(types[name]) %}
            {% set numeric = sqlbayes._is_numeric(family) %}
            {% set cell = (sqlbayes._number_of if numeric else sqlbayes._text_of)(sqlbayes._quote(name), family) %}
            {% set measures = {'filled': 'count(#)', 'different': 'count(distinct #)'} %}
            {% do measures.update(
                {'fractions': 'count(nullif(#, floor(#)))', 'span': 'max(#) / 2 - min(#) / 2'} if numeric
                else {'words': "avg(1e0 + length(#) - length(replace(#, ' ', '')))"}
            ) %}
            {% set position = loop.index0 %}
            {% for measure, template in measures.items() %}
                {% do selected.append(template.replace('#', cell) ~ ' as ' ~ measure ~ '_' ~ position) %}
            {% endfor %}
            {% do profiles.update({name: {'name': name}}) %}
        {% endfor %}
        {% for alias, value in fetch('select ' ~ selected | join(', ') ~ ' from ' ~ rows ~ ' as sampled')[0].items() %}
            {% set measure, position = alias.split('_') %}
            {% do profiles[chunk[position | int]].update({measure: value}) %}
        {% endfor %}
    {% endfor %}
    {% do return(profiles) %}
{% endmacro %}


{# (kind, reason). The kind is none for a column that is left out. #}
{% macro infer_kind(profile, type) %}
    {% set filled, different = profile.filled | int, profile.different | int %}
    {% set values = '{:,}{} values'.format(different, '+' if profile.sampled and different > 1000 else '') %}
    {% set named_id = modules.re.search('(?i:(^|[\\W_])(id|uuid|key|zip|postcode|code))$|[a-z](Id|ID)$', profile.name) %}
    {% set mostly_unique = different > filled / 2 and (filled >= 20 or (named_id and different == filled)) %}
    {% if not filled %}
        {% do return((none, 'it is empty')) %}
    {% elif different == 1 %}
        {% do return((none, 'it is constant')) %}
    {% elif modules.re.match('date|time', type) %}
        {% do return((none, 'dates do not recur in new rows')) %}
    {% elif modules.re.search('\\[|<|^(array|struct|map|json|variant|blob|bytea|binary)', type) %}
        {% do return((none, 'it holds lists, objects or bytes')) %}
    {% elif 'words' in profile %}
        {% if profile.words >= 3 and (different > filled / 2 or different > 300) %}
            {% do return(('text', 'free text, about ' ~ profile.words | round | int ~ ' words a row')) %}
        {% endif %}
        {% do return((none, 'an id or a name: ' ~ values ~ ', few repeated') if mostly_unique else ('categorical', values)) %}
    {% elif profile.fractions %}
        {% do return(('binned', 'numbers, ' ~ values)) %}
    {% elif (named_id and mostly_unique) or (different == filled and filled >= 20 and 2 * profile.span < 1.1 * filled) %}
        {% do return((none, 'an id or a row number: ' ~ values ~ ', few repeated')) %}
    {% elif named_id or different == 2 %}
        {% do return(('categorical', values ~ (', named like a code' if named_id else ''))) %}
    {% endif %}
    {% do return(('binned', 'numbers, ' ~ values)) %}
{% endmacro %}
