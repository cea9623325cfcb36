{# The scorecard as literals, in the form of `_joined_card`, with the CTEs of the rows and the `labels`. #}
{% macro _frozen_card(plan, dialect) %}
    {% set model = plan.model %}
    {% set numbers = sqlbayes._read_scorecard(model) %}
    {% set segments = numbers.segments | map(attribute='key') | list %}
    {% set labels = sqlbayes._literals(model.classes) if model.label_family in ['text', 'other'] else model.classes %}
    {% set card = {
        'rows': 'sqlbayes_paired' if model.pairs else 'sqlbayes_coded', 'joins': [], 'small': [], 'priors': [], 'features': {}, 'verbatim': {}, 'is_literal': true,
        'labels': {'join': '', 'label': sqlbayes._case('results.choice', range(1, labels | length + 1), labels)},
    } %}
    {% for class in plan.classes %}
        {% do card.priors.append(sqlbayes._cast(
            sqlbayes._frozen_number(segments, numbers.priors, class, 'log_prior', sqlbayes._bounds().absent), 'double',
        )) %}
    {% endfor %}

    {% set cleaned = dict(plan.carried, **({'segment': sqlbayes._frozen_segment(model, numbers.segments)} if model.segments else {})) %}
    {% set coded, lookups, all_keys = cleaned | list, [], {} %}
    {% for group in model.groups %}
        {% set names = sqlbayes._formula_names(model, group) %}
        {% set looked_up = ['points'] + (['required'] if 'required' in names else []) %}
        {% for feature in group.features %}
            {% set codes = numbers.codes.get(feature.name, {}) %}
            {% set keys = sqlbayes._frozen_keys(feature, codes) %}
            {% set per_class = [] %}
            {% if group.cell != 'pair' %}
                {% do cleaned.update({feature.input: sqlbayes._frozen_cell(feature, keys, card.verbatim, dialect)}) %}
                {% do coded.append(sqlbayes._frozen_code(feature, keys, numbers.edges.get(feature.name, []))) %}
                {% do all_keys.update({feature.name: keys}) %}
            {% endif %}
            {% for class in plan.classes %}
                {% set own = {'formula': {}, 'found': {}} %}
                {% for name in names %}
                    {% do own.formula.update({name: sqlbayes._frozen_number(segments, numbers.formulas.get(feature.name, {}), class, name)}) %}
                {% endfor %}
                {% for name in looked_up if group.is_coded %}
                    {% do own.found.update({
                        name: 'by_' ~ feature.alias ~ '.' ~ name ~ class.suffix if group.cell == 'tokens'
                        else sqlbayes._frozen_lookup(segments, codes, feature.code, keys, class)
                    }) %}
                {% endfor %}
                {% do per_class.append(own) %}
            {% endfor %}
            {% do card.features.update({feature.index: per_class}) %}
            {% if group.cell == 'tokens' %}
                {% do lookups.append(sqlbayes._frozen_tokens(plan, card, group, segments, codes, looked_up, dialect)) %}
            {% endif %}
        {% endfor %}
    {% endfor %}

    {% set ctes %}
sqlbayes_rows as (
    select {{ sqlbayes._aliased(cleaned) | join(', ') }} from sqlbayes_input as source
),
sqlbayes_coded as (
    select {{ (coded + (['row_number() over () as row_key'] if lookups else [])) | join(', ') }} from sqlbayes_rows
),
{{ sqlbayes._paired_rows(model.pairs, 'sqlbayes_coded', all_keys) if model.pairs }}
{{ lookups | join('\n') }}
    {% endset %}
    {% do return(dict(card, ctes=ctes)) %}
{% endmacro %}


{% macro _frozen_double(value, otherwise=none) %}
    {% do return(otherwise or sqlbayes._cast('null', 'double') if value is none or value is undefined else sqlbayes._number(value)) %}
{% endmacro %}


{# The one of `expressions` that belongs to the row's segment. #}
{% macro _by_segment(segments, expressions) %}
    {% do return(expressions[0] if expressions | length == 1 else sqlbayes._case('scored.segment', sqlbayes._literals(segments), expressions)) %}
{% endmacro %}


{# A class's number `name`, from {segment: {class index: {name: number}}}. #}
{% macro _frozen_number(segments, table, class, name, otherwise=none) %}
    {% set numbers = [] %}
    {% for segment in segments %}
        {% do numbers.append(sqlbayes._frozen_double(table.get(segment, {}).get(class.index, {}).get(name), otherwise)) %}
    {% endfor %}
    {% do return(sqlbayes._by_segment(segments, numbers)) %}
{% endmacro %}


{# A class's points for the category whose key is x. #}
{% macro _frozen_lookup(segments, codes, x, keys, class) %}
    {% set lookups = [] %}
    {% for segment in segments %}
        {% set known, numbers = [], [] %}
        {% for category, key in keys.items() if segment in codes[category] %}
            {% do known.append(key) %}
            {% do numbers.append(sqlbayes._frozen_double(codes[category][segment].get(class.index, {}).get('points'), '0')) %}
        {% endfor %}
        {% do lookups.append(sqlbayes._case(x, known, numbers) if known else sqlbayes._frozen_double(none)) %}
    {% endfor %}
    {% do return(sqlbayes._by_segment(segments, lookups)) %}
{% endmacro %}


{# CTEs ending in <group>_sums, from a vocabulary that is written out as VALUES. #}
{% macro _frozen_tokens(plan, card, group, segments, codes, names, dialect) %}
{% set columns, entries, scope = [], [], plan.model.scope %}
{% for name in names %}
    {% do columns.extend(sqlbayes._each_class(plan, name ~ '@')) %}
{% endfor %}
{% for category in codes | sort(case_sensitive=true) %}
    {% for segment in segments if segment in codes[category] %}
        {% set cells = sqlbayes._literals([segment, category]) %}
        {% for name in names %}
            {% for class in plan.classes %}
                {% do cells.append(sqlbayes._frozen_double(codes[category][segment].get(class.index, {}).get(name), '0')) %}
            {% endfor %}
        {% endfor %}
        {% do entries.append('(' ~ cells | join(', ') ~ ')') %}
    {% endfor %}
{% endfor %}
{% set steps = sqlbayes._token_steps(group.features[0], false, dialect) %}
{% do card.verbatim.update({group.cte ~ '_cut': sqlbayes._show_newlines(steps.units), group.cte ~ '_each': 'unnest(' ~ steps.tokens ~ ')'}) %}
{% set carried, texts = (['row_key'] + scope) | join(', '), [] %}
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
{{ group.cte }}_lookup as (
    select segment, category, {{ sqlbayes._each(sqlbayes._cast('#', 'double') ~ ' as #', columns) | join(', ') }}
    from (values {{ entries | join(', ') or "('', ''" ~ ', 0' * columns | length ~ ')' }}) as entries (segment, category, {{ columns | join(', ') }})
),
{{ sqlbayes._token_sums(plan, card, group, names) }}
{% endmacro %}
