{#
    The numbers that scoring would join. A "table" is {segment: {class index: {name: number}}}.

    segments   [{key, texts}], the pooled one first
    priors     a table of log_prior
    formulas   {feature: a table}
    codes      {feature: {category: a table}}
    edges      {feature: ascending edges}
#}
{% macro _read_scorecard(model) %}
    {% set numbers = {'segments': [{'key': 'all'}], 'priors': {}, 'formulas': {}, 'codes': {}, 'edges': {}} %}
    {% set segment = 'usual.segment' if model.scope else "'all' as segment" %}
    {% for key, index, log_prior in sqlbayes._read_points(model, [], segment ~ ', class_index, log_prior from sqlbayes_classes as usual') %}
        {% do numbers.priors.setdefault(key, {}).update({index | int: {'log_prior': log_prior}}) %}
    {% endfor %}
    {% if model.segments %}
        {% set texts = [] %}
        {% for column in model.segments %}
            {% do texts.append(sqlbayes._text_of(column.sql, column.family) ~ ' as text_' ~ loop.index) %}
        {% endfor %}
        {% for row in sqlbayes._read_points(model, [], 'segment, ' ~ texts | join(', ') ~ ' from sqlbayes_segments', ' order by 1') %}
            {% do numbers.segments.append({'key': row[0], 'texts': (row | list)[1:]}) %}
        {% endfor %}
    {% endif %}
    {% for feature, value in run_query('select * from ' ~ sqlbayes._stored_edges(model.table) ~ ' order by value').rows %}
        {% do numbers.edges.setdefault(feature, []).append(value) %}
    {% endfor %}

    {% set size = namespace(rows=0) %}
    {% for group in model.groups %}
        {% set relation, names = sqlbayes._points_of(model, group), sqlbayes._formula_names(model, group) %}
        {% set start = 'usual.feature, ' ~ segment ~ ', usual.class_index, ' %}
        {% set selection = start ~ names | join(', ') ~ ' from ' ~ relation ~ ' as usual' ~ (' where category is null' if group.is_coded else '') %}
        {% for row in (sqlbayes._read_points(model, [group], selection) if names else []) %}
            {% do numbers.formulas.setdefault(row[0], {}).setdefault(row[1], {}).update({row[2] | int: dict(zip(names, (row | list)[3:]))}) %}
        {% endfor %}

        {% if group.is_coded %}
            {% set codes = sqlbayes._every_code(model, dict(group, cell='category'), relation) %}
            {% set selection = start ~ 'codes.category, ' ~ codes.points ~ ' as points, ' ~ ('own.required' if 'required' in names else '0 as required') %}
            {% set rows = sqlbayes._read_points(model, [group], selection ~ ' from ' ~ codes.rows, ' limit 200001') %}
            {% set size.rows = size.rows + rows | length %}
            {% if size.rows > 200000 %}
                {% do sqlbayes._error(model.name ~ ' has more than 200,000 parameters, too many for one statement. Score it with predict.') %}
            {% endif %}
            {% for feature, key, index, category, points, required in rows %}
                {% set table = numbers.codes.setdefault(feature, {}).setdefault(category, {}) %}
                {% do table.setdefault(key, {}).update({index | int: {'points': points, 'required': required}}) %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {% do return(numbers) %}
{% endmacro %}


{% macro _read_points(model, groups, selection, ending='') %}
    {% set query %}{% call sqlbayes._query('points') %}
{{ sqlbayes._open_model(model) }}
{{ sqlbayes._scorecard(dict(model, groups=groups)) }}
select {{ selection }}
    {% endcall %}{% endset %}
    {% do return(run_query(query ~ ending).rows) %}
{% endmacro %}
