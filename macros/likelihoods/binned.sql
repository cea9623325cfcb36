{# A number becomes the count of stored edges at or below it, and that bin is treated as a category. #}
{% macro _binned() %}
    {% do return(dict(
        sqlbayes._categorical(),
        reads='number',
        ordered=true,
        statistics=sqlbayes._binned_statistics,
        fixes='edge',
        parameters=sqlbayes._binned_parameters,
        locate=sqlbayes._binned_locate,
        shows={'category_probabilities': sqlbayes._binned_shown},
    )) %}
{% endmacro %}


{# The `bin_edges` argument as {feature: ascending edges}. #}
{% macro _binned_given_edges(bin_edges, names) %}
    {% set checked = {} %}
    {% for name, edges in sqlbayes._mapping('bin_edges', bin_edges, "{'age': [18, 65]}").items() %}
        {% set argument = "bin_edges['" ~ name ~ "']" %}
        {% if name not in names %}
            {% do sqlbayes._error(argument ~ ' is for a column that is not listed under binned.' ~ sqlbayes._suggestion(name, names)) %}
        {% elif edges is not iterable or edges is string or edges is mapping %}
            {% do sqlbayes._error(argument ~ ' must be a list of numbers, such as [18, 65].') %}
        {% endif %}
        {% set numbers = [] %}
        {% for edge in edges %}
            {% do numbers.append(sqlbayes._real('each of ' ~ argument, edge)) %}
        {% endfor %}
        {% if numbers != numbers | unique | sort %}
            {% do sqlbayes._error(argument ~ ' must be in increasing order, with no edge twice.') %}
        {% endif %}
        {% do checked.update({name: numbers}) %}
    {% endfor %}
    {% do return(checked) %}
{% endmacro %}


{# Features are known by their index, `slot`, while there is a row for every cell: integers group faster. #}
{% macro _binned_statistics(training, group) %}
{% set cte = group.cte %}
{% set keys = training.key_columns | join(', ') %}
{% set scope = (['fold'] if training.folds else []) + ['slot'] %}
{% set slots = group.features | map(attribute='index') | list %}
{% set literals = group.features | map(attribute='literal') | list %}
{% set automatic = [] if training.frozen else group.features | rejectattr('name', 'in', training.bin_edges) | map(attribute='index') | list %}
{% set settled = slots | reject('in', automatic) | list %}
{% set given = {'slot': [], 'edge': []} %}
{% for feature in group.features %}
    {% for edge in training.bin_edges.get(feature.name, []) %}
        {% do given.slot.append(feature.index) %}
        {% do given.edge.append(sqlbayes._cast(sqlbayes._number(edge), 'double')) %}
    {% endfor %}
{% endfor %}

{% if settled %}
{{ sqlbayes._number_cells(training, cte ~ '_settled_cells', settled) }}
{% endif %}

{% if automatic %}
{{ sqlbayes._quantile_edges(training, cte, scope, automatic) }}
{% endif %}

{{ cte }}_edges as (
    {% if training.frozen %}
    select distinct {{ sqlbayes._case('feature', literals, slots) }} as slot, value as edge
    from {{ training.frozen }}
    where kind = 'edge'
    {% else %}
    {% if automatic %}
    select {{ scope | join(', ') }}, edge from {{ cte }}_quantiles
    {% elif not given.slot %}
    select {{ scope | join(', ') }}, x as edge from {{ cte }}_settled_cells where false
    {% endif %}
    {% if given.slot %}
    {{ 'union all' if automatic }}
    select {{ scope | join(', ') }}, edge from (
    {{ sqlbayes._unpivot('sqlbayes_folds' if training.folds else '(select 1 as one) as once', scope[:-1], given) }}
    ) as given
    {% endif %}
    {% endif %}
),

{{ cte }}_fixed as (
    select {{ 'fold, ' if training.folds }}{{ sqlbayes._case('slot', slots, literals) }} as feature, edge as value
    from {{ cte }}_edges
),

{{ cte }}_edge_lists as (
    select {{ scope | join(', ') }}, {{ sqlbayes._sorted_array('edge') }} as edges
    from {{ cte }}_edges
    group by {{ scope | join(', ') }}
),

{{ cte }}_distribution as (
    {% if automatic %}
    select {{ keys }}, slot, x, n from {{ cte }}_digest
    {% endif %}
    {{ 'union all' if automatic and settled }}
    {% if settled %}
    select {{ keys }}, slot, x, {{ 'weight' if training.sample_weight else 1 }} as n from {{ cte }}_settled_cells where x is not null
    {% endif %}
),

{{ cte }}_placed as (
    select {{ sqlbayes._broadcast(['lists']) }}
        cells.*,
        coalesce({{ sqlbayes._count_at_most('edges', 'x', true) }}, 0) as bin
    from {{ cte }}_distribution as cells
    left join {{ cte }}_edge_lists as lists {{ sqlbayes._on('lists', 'cells', scope) }}
),

{{ cte }}_statistics as (
    select
        {{ keys }},
        {{ sqlbayes._case('slot', slots, literals) }} as feature,
        {{ sqlbayes._cast('bin', 'text') }} as category,
        {{ sqlbayes._cast('sum(n)', 'double') }} as n
    from {{ cte }}_placed
    group by {{ keys }}, slot, bin
),
{% endmacro %}


{# The CTE `name`: a row (slot, x) for each cell of the features with these `indexes`. #}
{% macro _number_cells(training, name, indexes) %}
{{ name }} as {{ sqlbayes._engine().inlined }}(
    {{ sqlbayes._unpivot(
        'sqlbayes_examples', training.cell_columns, {'slot': indexes, 'x': sqlbayes._each('value_#', indexes)}, rescan=true,
    ) }}
),
{% endmacro %}


{% macro _binned_parameters(model, group) %}
    {# The CASE keeps a planner from casting other kinds' categories before it filters them out. #}
    {% set bin = 'case when ' ~ group.filter ~ ' then ' ~ sqlbayes._cast('category', 'integer') ~ ' end' %}
    {% do return(sqlbayes._categorical_parameters(model, group, bin)) %}
{% endmacro %}


{% macro _binned_locate(model, group, unrolled) %}
    {% set fold = ['fold'] if model.folded else [] %}
    {% set lists, cells = [], {} %}
    {% for feature in group.features %}
        {% set x, edges = 'value_' ~ feature.index, 'edges_' ~ feature.index %}
        {% do lists.append(sqlbayes._sorted_array('case when feature = ' ~ feature.literal ~ ' then value end') ~ ' as ' ~ edges) %}
        {% set bin = sqlbayes._count_at_most(edges, x, unrolled) %}
        {% do cells.update({feature.index: 'case when ' ~ x ~ ' is not null then coalesce(' ~ bin ~ ', 0) end'}) %}
    {% endfor %}
    {% set ctes %}
sqlbayes_edges as (
    select
        {{ sqlbayes._list(fold + lists) }}
    from (select distinct {{ (fold + ['feature', 'value']) | join(', ') }} from sqlbayes_model where kind = 'edge') as stored
    {{ sqlbayes._group_by(fold) }}
),
    {% endset %}
    {% do return({
        'ctes': ctes,
        'alias': 'edges',
        'join': 'left join sqlbayes_edges as edges on edges.fold = cleaned.fold' if fold else 'cross join sqlbayes_edges as edges',
        'cells': cells,
    }) %}
{% endmacro %}


{% macro _binned_shown(model, group) %}
{% set lower, upper = sqlbayes._text_of('below.value', 'double'), sqlbayes._text_of('above.value', 'double') %}
{{ group.cte }}_numbered_edges as (
    select feature, value, row_number() over (partition by feature order by value) as bin
    from (select distinct feature, value from sqlbayes_model where kind = 'edge') as stored
),

{{ group.cte }}_shown as (
    select
        bins.segment, bins.class_index, bins.feature,
        coalesce('[' || {{ lower }}, '(-inf') || ', '
            || coalesce({{ upper }}, 'inf') || ')' as category,
        bins.n as row_count, bins.probability, below.value as bin_lower, above.value as bin_upper
    from {{ group.cte }}_by_category as bins
    left join {{ group.cte }}_numbered_edges as below on below.feature = bins.feature and below.bin = bins.category
    left join {{ group.cte }}_numbered_edges as above on above.feature = bins.feature and above.bin = bins.category + 1
),
{% endmacro %}
