{#
    The numbers that scoring would join. A "table" is {segment: {class index: {name: number}}}.

    priors     a table of log_prior
    segments   [{key, texts}], the pooled one first
    edges      {feature: ascending edges}
    formulas   {feature: a table of its `_formula_names`}
    codes      {feature: {category: a table of points and required}}
    cutoffs    {name: probability}
#}
{% macro _read_scorecard(model) %}
    {% do return({
        'priors': sqlbayes._read_log_priors(model),
        'segments': [{'key': 'all'}] + (sqlbayes._read_segment_texts(model) if model.segments else []),
        'edges': sqlbayes._read_bin_edges(model),
        'formulas': sqlbayes._read_formulas(model),
        'codes': sqlbayes._read_code_points(model),
        'cutoffs': sqlbayes._read_cutoffs(model),
    }) %}
{% endmacro %}


{% macro _read_log_priors(model) %}
    {% set query -%}
select {{ sqlbayes._segment_item(model) }}, class_index, log_prior from sqlbayes_classes as usual
    {%- endset %}
    {% set priors = {} %}
    {% for segment, class_index, log_prior in sqlbayes._read_points(model, [], query) %}
        {% do priors.setdefault(segment, {}).update({class_index | int: {'log_prior': log_prior}}) %}
    {% endfor %}
    {% do return(priors) %}
{% endmacro %}


{% macro _read_segment_texts(model) %}
    {% set query -%}
select
    segment
    {%- for column in model.segments %},
    {{ sqlbayes._text_of(column.sql, column.family) }} as text_{{ loop.index }}
    {%- endfor %}
from sqlbayes_segments
    {%- endset %}
    {% set segments = [] %}
    {% for row in sqlbayes._read_points(model, [], query, ' order by 1') %}
        {% do segments.append({'key': row[0], 'texts': (row | list)[1:]}) %}
    {% endfor %}
    {% do return(segments) %}
{% endmacro %}


{% macro _read_bin_edges(model) %}
    {% set query %}select * from {{ sqlbayes._stored_edges(model.table) }} order by value{% endset %}
    {% set edges = {} %}
    {% for feature, value in run_query(query).rows %}
        {% do edges.setdefault(feature, []).append(value) %}
    {% endfor %}
    {% do return(edges) %}
{% endmacro %}


{% macro _read_formulas(model) %}
    {% set formulas = {} %}
    {% for group in model.groups %}
        {% set names = sqlbayes._formula_names(model, group) %}
        {% set query -%}
select usual.feature, {{ sqlbayes._segment_item(model) }}, usual.class_index, {{ names | join(', ') }}
from {{ sqlbayes._points_of(model, group) }} as usual
{{ 'where category is null' if group.type.is_coded }}
        {%- endset %}
        {% for row in (sqlbayes._read_points(model, [group], query) if names else []) %}
            {% set feature, segment, class_index = row[0], row[1], row[2] | int %}
            {% set table = formulas.setdefault(feature, {}) %}
            {% do table.setdefault(segment, {}).update({class_index: dict(zip(names, (row | list)[3:]))}) %}
        {% endfor %}
    {% endfor %}
    {% do return(formulas) %}
{% endmacro %}


{% macro _read_code_points(model) %}
    {% set codes, size = {}, namespace(rows=0) %}
    {% for group in model.groups if group.type.is_coded %}
        {# A category is its own name, so the names of bins and pairs are not joined. #}
        {% set as_categories = dict(group, type=sqlbayes._category_type()) %}
        {% set every = sqlbayes._every_code(model, as_categories, sqlbayes._points_of(model, group)) %}
        {% set query -%}
select
    usual.feature, {{ sqlbayes._segment_item(model) }}, usual.class_index, codes.category, {{ every.points }} as points,
    {{ 'own.required' if 'required' in sqlbayes._formula_names(model, group) else '0 as required' }}
from {{ every.rows }}
        {%- endset %}
        {% set rows = sqlbayes._read_points(model, [group], query, ' limit 200001') %}
        {% set size.rows = size.rows + rows | length %}
        {% if size.rows > 200000 %}
            {% do sqlbayes._error(
                model.name ~ ' has more than 200,000 parameters, too many for one statement. Score it with predict.'
            ) %}
        {% endif %}
        {% for feature, segment, class_index, category, points, required in rows %}
            {% set table = codes.setdefault(feature, {}).setdefault(category, {}) %}
            {% do table.setdefault(segment, {}).update({class_index | int: {'points': points, 'required': required}}) %}
        {% endfor %}
    {% endfor %}
    {% do return(codes) %}
{% endmacro %}


{% macro _read_cutoffs(model) %}
    {% set query %}select category, value from {{ model.table }} as stored where kind = 'cutoff'{% endset %}
    {% set cutoffs = {} %}
    {% for name, value in run_query(query).rows %}
        {% do cutoffs.update({name: value}) %}
    {% endfor %}
    {% do return(cutoffs) %}
{% endmacro %}


{# The select item of the segment of the rows `usual`. #}
{% macro _segment_item(model) %}
    {% do return('usual.segment' if model.scope else "'all' as segment") %}
{% endmacro %}


{# The rows of a SELECT on the scorecard of these `groups`. An `ending` applies to the whole result. #}
{% macro _read_points(model, groups, selection, ending='') %}
    {% set query %}{% call sqlbayes._query('points') %}
{{ sqlbayes._open_model(model) }}
{{ sqlbayes._scorecard(dict(model, groups=groups)) }}
{{ selection }}
    {% endcall %}{% endset %}
    {% do return(run_query(query ~ ending).rows) %}
{% endmacro %}
