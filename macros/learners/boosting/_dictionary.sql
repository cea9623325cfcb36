{#
    Everything that can earn points is a cell: a code of a feature or of a pair, or one of the powers 0, 1 and 2 of a
    number in standard units. The rounds know a cell only by its `id`, which depends on the model table alone.

    CTEs ending in sqlbayes_dictionary, after `_open_model`: id, the scope, feature_index, the code as `category` if it
    is text and as `code` if not, its weight n, `is_rare` (1 if it may be left without points), and for a number its
    center and spread.
#}
{% macro _dictionary(model) %}
{% set segments = '(select distinct ' ~ (model.scope or ['1 as one']) | join ~ ' from sqlbayes_classes) as scopes' %}
{% set keys = (model.scope + ['feature_index', 'category', 'code']) | join(', ') %}
{% for group in model.groups %}
    {% if group.type.is_pair %}
{{ sqlbayes._pair_cells('sqlbayes_pair_cells', group.features) }}
    {% elif group.type.is_binned %}
{{ sqlbayes._bin_bounds(model, group.cte ~ '_bins', group) }}
    {% elif not group.type.is_coded %}
{{ sqlbayes._merged(group.cte ~ '_pooled', 'sqlbayes_model', model.scope + ['feature'], group.filter) }}
    {% endif %}
{% endfor %}
sqlbayes_entries as (
{% for group in model.groups %}
    {{ 'union all' if not loop.first }}
    {{ sqlbayes._entries_of_group(model, group, segments) }}
{% endfor %}
),

sqlbayes_dictionary as (
    select
        row_number() over (
            order by feature_index, {{ sqlbayes._byte_order('segment') ~ ',' if model.scope }} code,
                {{ sqlbayes._byte_order('category') }}
        ) as id,
        {{ keys }}, sum(n) as n, min(is_rare) as is_rare, max(center) as center, max(spread) as spread
    from sqlbayes_entries
    group by {{ keys }}
),
{% endmacro %}


{# A bin is entered whether or not a row fell in it, and again with its weight if one did. #}
{% macro _entries_of_group(model, group, segments) %}
    {% set index = sqlbayes._index_by_name(group.features) %}
    {% set missing = group.features | selectattr('missing') | map(attribute='index') | list %}
    {% if group.type.is_pair %}
    select {{ sqlbayes._entry(model, index, code='category') }}
    from sqlbayes_pair_cells cross join {{ segments }}
    {% elif group.type.is_binned %}
    select {{ sqlbayes._entry(model, index, code='category') }}
    from {{ group.cte }}_bins cross join {{ segments }}
    union all
    select {{ sqlbayes._entry(model, index, code=sqlbayes._category_of(group, group.filter), n='n') }}
    from sqlbayes_model
    where {{ group.filter }} and category is not null
    {% elif group.type.is_coded %}
    select {{ sqlbayes._entry(model, index, category=sqlbayes._exact('category'), n='n', is_rare=1) }}
    from sqlbayes_model
    where {{ group.filter }} and category is not null
    {% else %}
    select {{ sqlbayes._entry(model, index, code='degree', center='mean', spread='sqrt(m2 / n)') }}
    from {{ group.cte }}_pooled
    cross join (
        select slot as degree from ({{ sqlbayes._integers(0, group.coefficients | length) }}) as slots
    ) as degrees
    where m2 > 0
    {% endif %}
    {% if missing %}
    union all
        {% if group.type.has_integer_code %}
    select {{ sqlbayes._entry(model, 'feature_index', code=group.type.missing_code) }}
        {% else %}
    select {{ sqlbayes._entry(model, 'feature_index', category=sqlbayes._literal(sqlbayes._missing_code())) }}
        {% endif %}
    from ({{ sqlbayes._unpivot(segments, model.scope, {'feature_index': missing}) }}) as missing
    {% endif %}
{% endmacro %}


{# The select list of sqlbayes_entries. #}
{% macro _entry(model, index, category='null', code='null', n=0, is_rare=0, center='null', spread='null') %}
    {% do return(sqlbayes._row(model.scope + sqlbayes._aliased({
        'feature_index': index,
        'category': sqlbayes._cast(category, 'text'),
        'code': sqlbayes._cast(code, 'integer'),
        'n': n,
        'is_rare': is_rare,
        'center': sqlbayes._cast(center, 'double'),
        'spread': sqlbayes._cast(spread, 'double'),
    }))) %}
{% endmacro %}


{# The dictionary's column that holds a coded group's codes. #}
{% macro _code_column(group) %}
    {% do return('code' if group.type.has_integer_code else 'category') %}
{% endmacro %}


{# SQL for the index of the one of the `features` that the column `feature` names. #}
{% macro _index_by_name(features) %}
    {% set names, indexes = features | map(attribute='literal') | list, features | map(attribute='index') | list %}
    {% do return(sqlbayes._case('feature', names, indexes)) %}
{% endmacro %}


{#
    The cells that get points, once for each path: those of the model's pairs if it has any, and otherwise those of its
    features. To the dictionary's columns it adds path, `cell` (which tells all its rows apart) and `term` (the first
    cell of its feature, segment and path). `condition` picks paths and features.
#}
{% macro _cells_to_fit_query(job, model, condition='true') %}
    {% set term_keys = (model.scope + ['feature_index']) | join(', ') %}
    {% set commonest_first = 'row_number() over (order by is_rare, floor(ln(1 + n) * 1e6) desc, id)' %}
    {% set query %}{% call sqlbayes._query('dictionary') %}
{{ sqlbayes._open_model(model) }}
{{ sqlbayes._dictionary(model) }}
{{ sqlbayes._step('ranked', 'dictionary', [commonest_first ~ ' as place']) }}
select
    cast(id * {{ job.paths }} + path as integer) as cell, id, path, {{ term_keys }}, category, code, n, center, spread,
    min(id) over (partition by {{ term_keys }}) * {{ job.paths }} + path as term
from sqlbayes_ranked
cross join (select slot as path from ({{ sqlbayes._integers(0, job.paths - 1) }}) as slots) as paths
{% if model.pairs %}
where feature_index > {{ model.features | length }} and {{ condition }}
{% else %}
where place <= {{ job.size.max_cells }} and {{ condition }}
{% endif %}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}
