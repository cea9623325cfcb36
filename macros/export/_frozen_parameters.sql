{#
    Reads the numbers that scoring would join, from the likelihoods' own parameter CTEs:

    segments   [{key, texts}], the pooled one first; a row's `segment` is a position in this list
    priors     {(segment key, class index): row}
    groups     the model's groups, with `numbers`: {feature: {by_feature, by_category}}. by_feature is shaped
               like `priors`, and by_category is {category: the same}
    edges      {feature: ascending edges}
    weights    {feature: weight}
#}
{% macro _frozen_parameters(model) %}
    {% set frozen = {'segments': [{'key': 'all'}], 'priors': {}, 'groups': [], 'edges': {}, 'weights': {}} %}
    {% for row in sqlbayes._read_parameters(model, '', 'segment, class_index, log_prior, prior_gap from sqlbayes_classes') %}
        {% do frozen.priors.update({(row[0], row[1] | int): {'log_prior': row[2], 'prior_gap': row[3]}}) %}
    {% endfor %}
    {% if model.segments %}
        {% set texts = [] %}
        {% for column in model.segments %}
            {% do texts.append(sqlbayes._text_of(column.sql, column.family)) %}
        {% endfor %}
        {% for row in sqlbayes._read_parameters(model, '', 'segment, ' ~ texts | join(', ') ~ ' from sqlbayes_segments', ' order by 1') %}
            {% do frozen.segments.append({'key': row[0], 'texts': row.values()[1:]}) %}
        {% endfor %}
    {% endif %}
    {% for kind, feature, value in run_query(
        'select distinct kind, feature, value from ' ~ model.table ~ " where kind in ('edge', 'weight') order by value"
    ).rows %}
        {% do frozen.weights.update({feature: value}) if kind == 'weight' else frozen.edges.setdefault(feature, []).append(value) %}
    {% endfor %}

    {% set size = namespace(rows=0) %}
    {% for group in model.groups %}
        {% set columns, numbers = group.likelihood.columns(model, group), {} %}
        {% for part, names in columns.items() if names %}
            {% set category = 'category' if part == 'by_category' else '0 as category' %}
            {% set rows = sqlbayes._read_parameters(
                model, group.likelihood.parameters(model, group),
                'feature, ' ~ category ~ ', segment, class_index, ' ~ names | join(', ') ~ ' from ' ~ group.cte ~ '_' ~ part, ' limit 200001',
            ) %}
            {% set size.rows = size.rows + rows | length %}
            {% if size.rows > 200000 %}
                {% do sqlbayes._error(model.name ~ ' has more than 200,000 parameters, too many for one statement. Score it with predict.') %}
            {% endif %}
            {% for row in rows %}
                {% set own = numbers.setdefault(row[0], {'by_feature': {}, 'by_category': {}})[part] %}
                {% set table = own.setdefault(row[1], {}) if part == 'by_category' else own %}
                {% do table.update({(row[2], row[3] | int): dict(zip(names, row.values()[4:]))}) %}
            {% endfor %}
        {% endfor %}
        {% do frozen.groups.append(dict(group, numbers=numbers, **columns)) %}
    {% endfor %}
    {% do return(frozen) %}
{% endmacro %}


{% macro _read_parameters(model, ctes, selection, ending='') %}
    {% set query %}{% call sqlbayes._query('parameters') %}
{{ sqlbayes._open_model(model) }}
{{ ctes }}
select {{ selection }}
    {% endcall %}{% endset %}
    {% do return(run_query(query ~ ending).rows) %}
{% endmacro %}


{% macro _frozen_double(value) %}
    {% do return(sqlbayes._cast('null', 'double') if value is none or value is undefined else sqlbayes._number(value)) %}
{% endmacro %}


{# The one of `expressions` that belongs to the row's segment. #}
{% macro _by_segment(expressions) %}
    {% do return(expressions[0] if expressions | length == 1 else sqlbayes._case('segment', range(expressions | length), expressions)) %}
{% endmacro %}


{# Class k's parameter `name`, from a table shaped like `priors`. #}
{% macro _frozen_number(frozen, table, name, k) %}
    {% set numbers = [] %}
    {% for segment in frozen.segments %}
        {% do numbers.append(sqlbayes._frozen_double(table.get((segment.key, k), {}).get(name))) %}
    {% endfor %}
    {% do return(sqlbayes._by_segment(numbers)) %}
{% endmacro %}


{# Class k's parameter `name` for the category whose key is x. #}
{% macro _frozen_lookup(frozen, categories, x, keys, name, k) %}
    {% set lookups = [] %}
    {% for segment in frozen.segments %}
        {% set known, numbers = [], [] %}
        {% for category, key in keys.items() if (segment.key, k) in categories[category] %}
            {% do known.append(key) %}
            {% do numbers.append(sqlbayes._number(categories[category][(segment.key, k)][name])) %}
        {% endfor %}
        {% do lookups.append(sqlbayes._case(x, known, numbers) if known else sqlbayes._frozen_double(none)) %}
    {% endfor %}
    {% do return(sqlbayes._by_segment(lookups)) %}
{% endmacro %}


{% macro _frozen_is_known(frozen, categories, x, keys) %}
    {% set conditions = [] %}
    {% for segment in frozen.segments %}
        {% set known = [] %}
        {% for category, key in keys.items() if segment.key in categories[category] | map('first') %}
            {% do known.append(key) %}
        {% endfor %}
        {% do conditions.append('case when ' ~ x ~ ' in (' ~ known | join(', ') ~ ') then 1 else 0 end' if known else '0') %}
    {% endfor %}
    {% do return(sqlbayes._by_segment(conditions) ~ ' = 1') %}
{% endmacro %}
