{#
    A model frozen into one query on a table `sqlbayes_input`, as the command `sqlbayes export` needs it. It is
    `predict(..., probabilities=true)` in the wide layout, with the scorecard written in as literals.

    Returns {sql, verbatim}. `sql` is in this warehouse's dialect and uses only what sqlglot can translate.
    `verbatim` maps placeholders in it to the expressions that read cells and tokens, which are already in `dialect`.
#}
{% macro export(model, dialect, keep=none, positive_class=none, scale=none) %}
    {% set model = sqlbayes._begin('export', model, kwargs, ['keep', 'positive_class', 'scale']) %}
    {% if model is none %}
        {% do return(none) %}
    {% endif %}
    {% do sqlbayes._refuse_export(model, dialect) %}
    {% do sqlbayes._required_class('scale', model, positive_class) if scale is not none %}

    {% set wanted = sqlbayes._columns_read(model) + model.group_by if keep is none else keep %}
    {% set names = wanted | unique(case_sensitive=true) | list %}
    {% set keeping = sqlbayes._keeping({'group_by': []}, {'columns': {}}, names) %}
    {% set plan = sqlbayes._new_plan(
        classes=sqlbayes._classes_of(model), wide=true, can_vanish=true, model=model, source={'name': 'the table'},
        carried=keeping.carried, kept=keeping.selected, kept_names=names,
    ) %}
    {% set card = sqlbayes._frozen_card(plan, dialect) %}
    {% set asked = {
        'positive': sqlbayes._positive_index(model, positive_class), 'scale': sqlbayes._scale(scale),
        'named': sqlbayes._named_probabilities(model, true, ''), 'reasons': 0, 'top': 1,
    } %}
    {% set decision = sqlbayes._decision(model, none, none, none) %}
    {% set query = sqlbayes._predictions(dict(plan, frozen=card), decision, asked) %}
    {# Its first and last lines are the outer SELECT of `_query`, which a statement of its own does not need. #}
    {% do return({'sql': query.split('\n')[1:-1] | join('\n'), 'verbatim': card.verbatim}) %}
{% endmacro %}


{% macro _refuse_export(model, dialect) %}
    {% set texts = model.features | selectattr('type.is_list') | list %}
    {% set dates = model.features | selectattr('part', 'in', ['weekday', 'time']) | list %}
    {% if texts and dialect not in ['duckdb', 'postgres'] %}
        {% do sqlbayes._error(
            'an export to ' ~ dialect ~ " cannot split the text column '" ~ texts[0].name ~ "' into tokens. "
            ~ 'Export to duckdb or postgres, or train a model without that column.'
        ) %}
    {% elif texts and not sqlbayes._spells_standard_literals() %}
        {# The helpers spell their patterns as this warehouse's string literals. #}
        {% do sqlbayes._error(
            "a model with the text column '" ~ texts[0].name ~ "' can be exported only from DuckDB or PostgreSQL."
        ) %}
    {% elif dates and not sqlbayes[dialect ~ '__sqlbayes_date_part'] %}
        {% do sqlbayes._error(
            'an export to ' ~ dialect ~ " cannot read the date column '" ~ dates[0].column
            ~ "'. Export to duckdb, postgres or sqlite, or train without it."
        ) %}
    {% elif model.classes | length > 100 %}
        {% do sqlbayes._error(
            'export takes up to 100 classes, and ' ~ model.name ~ ' has ' ~ model.classes | length
            ~ '. Score it with predict.'
        ) %}
    {% endif %}
{% endmacro %}
