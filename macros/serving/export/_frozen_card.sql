{#
    The scorecard as literals: a `_card` whose CTEs start from sqlbayes_input, with

    labels     how a class's index becomes its label
    cutoffs    {name: literal}
    verbatim   {placeholder: expression}, as `export` returns it
#}
{% macro _frozen_card(plan, dialect) %}
    {% set model = plan.model %}
    {% set numbers = sqlbayes._read_scorecard(model) %}
    {% set segments = numbers.segments | map(attribute='key') | list %}
    {% set labels = sqlbayes._literals(model.classes) if model.label_family in ['text', 'other'] else model.classes %}
    {% set card = dict(
        sqlbayes._card('sqlbayes_paired' if model.pairs else 'sqlbayes_coded', is_literal=true),
        labels={'join': '', 'label': sqlbayes._case('results.choice', range(1, labels | length + 1), labels)},
        cutoffs=dict(zip(numbers.cutoffs | list, sqlbayes._doubles(numbers.cutoffs.values() | list))),
        verbatim={},
    ) %}
    {% set absent = sqlbayes._bounds().absent %}
    {% for class in plan.classes %}
        {% set log_prior = sqlbayes._frozen_number(segments, numbers.priors, class, 'log_prior', absent) %}
        {% do card.priors.append(sqlbayes._cast(log_prior, 'double')) %}
    {% endfor %}

    {% set ctes = [sqlbayes._frozen_rows(plan, numbers, card.verbatim, dialect)] %}
    {% do ctes.extend([sqlbayes._paired_rows(model.pairs, 'sqlbayes_coded')] if model.pairs else []) %}
    {% set joined = sqlbayes._joined_features(model, numbers.codes) %}
    {% for group in model.groups %}
        {% set names = sqlbayes._formula_names(model, group) %}
        {% set looked_up = sqlbayes._found_names(group, names) %}
        {% for feature in group.features %}
            {% set codes = numbers.codes.get(feature.name, {}) %}
            {% set formulas = numbers.formulas.get(feature.name, {}) %}
            {% set alias = 'by_' ~ feature.alias %}
            {% set is_joined = group.type.is_list or feature.name in joined %}
            {% set per_class = [] %}
            {% for class in plan.classes %}
                {% set formula, found = {}, {} %}
                {% for name in names %}
                    {% do formula.update({name: sqlbayes._frozen_number(segments, formulas, class, name)}) %}
                {% endfor %}
                {% if is_joined %}
                    {% for name in looked_up %}
                        {% do found.update({name: alias ~ '.' ~ name ~ class.suffix}) %}
                    {% endfor %}
                {% elif group.type.is_coded %}
                    {% do found.update({'points': sqlbayes._frozen_lookup(segments, codes, feature, class)}) %}
                {% endif %}
                {% do per_class.append({'formula': formula, 'found': found}) %}
            {% endfor %}
            {% do card.features.update({feature.index: per_class}) %}

            {% if group.type.is_list %}
                {% do ctes.append(sqlbayes._frozen_tokens(plan, card, group, codes, looked_up, dialect)) %}
            {% elif is_joined %}
                {% set table = 'sqlbayes_points_of_' ~ feature.alias %}
                {% set join -%}
                    left join {{ table }} as {{ alias }} on {{ alias }}.category = scored.{{ feature.code }}
                    {%- for key in model.scope %} and {{ alias }}.{{ key }} = scored.{{ key }}{% endfor %}
                {%- endset %}
                {% do ctes.append(sqlbayes._frozen_table(table, plan, codes, looked_up)) %}
                {% do card.joins.append(join) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(dict(card, ctes=ctes | join('\n'))) %}
{% endmacro %}


{#
    The names of the features whose points are joined. A CASE tries its categories one by one, so it serves for up to
    100. It also serves beyond the 50 largest features, since MySQL joins at most 61 tables and SQLite 64.
#}
{% macro _joined_features(model, codes) %}
    {% set large = [] %}
    {% for feature in model.features if not (feature.type.is_list or feature.type.has_integer_code) %}
        {% set size = codes.get(feature.name, {}) | length %}
        {% do large.append({'name': feature.name, 'size': size}) if size > 100 %}
    {% endfor %}
    {% do return((large | sort(attribute='size', reverse=true))[:50] | map(attribute='name') | list) %}
{% endmacro %}


{% macro _frozen_double(value, otherwise=none) %}
    {% if value is none or value is undefined %}
        {% do return(otherwise or sqlbayes._cast('null', 'double')) %}
    {% endif %}
    {% do return(sqlbayes._number(value)) %}
{% endmacro %}


{# The one of `expressions` that belongs to the row's segment. #}
{% macro _by_segment(segments, expressions) %}
    {% if expressions | length == 1 %}
        {% do return(expressions[0]) %}
    {% endif %}
    {% do return(sqlbayes._case('scored.segment', sqlbayes._literals(segments), expressions)) %}
{% endmacro %}


{# A class's number `name`, from {segment: {class index: {name: number}}}. #}
{% macro _frozen_number(segments, table, class, name, otherwise=none) %}
    {% set numbers = [] %}
    {% for segment in segments %}
        {% set number = table.get(segment, {}).get(class.index, {}).get(name) %}
        {% do numbers.append(sqlbayes._frozen_double(number, otherwise)) %}
    {% endfor %}
    {% do return(sqlbayes._by_segment(segments, numbers)) %}
{% endmacro %}


{# A class's points for the row's category, bin or pair. #}
{% macro _frozen_lookup(segments, codes, feature, class) %}
    {% set lookups = [] %}
    {% for segment in segments %}
        {% set known, numbers = [], [] %}
        {% for category in codes | sort(case_sensitive=true) if segment in codes[category] %}
            {% set points = codes[category][segment].get(class.index, {}).get('points') %}
            {% do known.append(feature.type.code_literal(category)) %}
            {% do numbers.append(sqlbayes._frozen_double(points, '0')) %}
        {% endfor %}
        {% set lookup = sqlbayes._case(feature.code, known, numbers) if known else sqlbayes._frozen_double(none) %}
        {% do lookups.append(lookup) %}
    {% endfor %}
    {% do return(sqlbayes._by_segment(segments, lookups)) %}
{% endmacro %}


{# The CTE `name`, written out as VALUES: a row for each segment and category, with each class's numbers `names`. #}
{% macro _frozen_table(name, plan, codes, names) %}
{% set keys, columns, entries = plan.model.scope + ['category'], [], [] %}
{% for name in names %}
    {% do columns.extend(sqlbayes._each_class(plan, name ~ '@')) %}
{% endfor %}
{% for category in codes | sort(case_sensitive=true) %}
    {% for segment, by_class in codes[category] | dictsort(true) %}
        {% set cells = sqlbayes._literals([segment, category] if plan.model.scope else [category]) %}
        {% for name in names %}
            {% for class in plan.classes %}
                {% do cells.append(sqlbayes._number(by_class.get(class.index, {}).get(name) or 0)) %}
            {% endfor %}
        {% endfor %}
        {% do entries.append('(' ~ cells | join(', ') ~ ')') %}
    {% endfor %}
{% endfor %}
{% set blank = '(' ~ (["''"] * keys | length + ['0'] * columns | length) | join(', ') ~ ')' %}
{{ name }} as (
    select {{ sqlbayes._row(keys + sqlbayes._each(sqlbayes._cast('#', 'double') ~ ' as #', columns)) }}
    from (values
        {{ sqlbayes._list(entries or [blank]) }}
    ) as entries ({{ (keys + columns) | join(', ') }})
),
{% endmacro %}


{# CTEs ending in <group>_sums: each row's tokens, joined to the vocabulary. #}
{% macro _frozen_tokens(plan, card, group, codes, names, dialect) %}
{% set steps = sqlbayes._token_steps(group.features[0], false, dialect) %}
{% do card.verbatim.update({
    group.cte ~ '_cut': sqlbayes._show_newlines(steps.units),
    group.cte ~ '_each': 'unnest(' ~ steps.tokens ~ ')',
}) %}
{% set carried, texts = (['row_key'] + plan.model.scope) | join(', '), [] %}
{% for name, text in steps.texts.items() %}
    {% do card.verbatim.update({group.cte ~ '_' ~ name: text}) %}
    {% do texts.append(group.cte ~ '_' ~ name ~ ' as ' ~ name) %}
{% endfor %}
{{ group.cte }}_units as (
    select texts.*, {{ group.cte }}_cut as units
    from (select {{ carried }}, {{ texts | join(', ') }} from sqlbayes_coded) as texts
),
{{ group.cte }}_tokens as (
    select {{ carried }}, {{ group.cte }}_each as category from {{ group.cte }}_units
),
{{ sqlbayes._frozen_table(group.cte ~ '_lookup', plan, codes, names) }}
{{ sqlbayes._token_sums(plan, card, group, names) }}
{% endmacro %}
