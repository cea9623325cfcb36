{# Who the rows are about, and what the macro `split` is asked. #}

{#
    Looks for a key among the `planned` columns, and stops the one that it finds from being a feature. Returns
    `found_key`, an entry of `suggest_key` or none, and the `recurring_ids` that stay categories.
#}
{% macro find_key(table, label, planned, roles, numbering) %}
    {% set features = planned | selectattr('kind', 'in', request().kinds) | map(attribute='name') | list %}
    {% set barred = numbering | list %}
    {% for name, role in roles.items() if role not in ['label', 'exclude', 'categorical'] %}
        {% do barred.append(name) %}
    {% endfor %}
    {% set candidates = sqlbayes.suggest_key(table, label, features=features, exclude=barred) %}
    {% set keys, recurring = [], [] %}
    {# A column that is categorical by its type alone may still be the key. #}
    {% for candidate in candidates if candidate.is_key and (
        roles.get(candidate.column) != 'categorical' or candidate.column in request().get('categories', [])
    ) %}
        {% do keys.append(candidate) %}
    {% endfor %}
    {% for candidate in candidates %}
        {% set column = planned | selectattr('name', 'eq', candidate.column) | first %}
        {% if keys and candidate.column == keys[0].column %}
            {% do column.update(kind=none, reason='the key', warning=none) if not candidate.is_measure %}
        {% elif not keys and column.kind == 'categorical' and (candidate.is_id or candidate.is_key) %}
            {% do recurring.append(column.name) %}
        {% endif %}
    {% endfor %}
    {% do return({'found_key': keys[0] if keys else none, 'recurring_ids': recurring}) %}
{% endmacro %}


{# The options of `split` for a `table` of the plan's rows, without those that are as by default. #}
{% macro split_arguments(plan, table) %}
    {% set arguments = {} %}
    {% for name in ['key', 'time', 'sample_weight'] if plan.arguments.get(name) %}
        {% do arguments.update({name: plan.arguments[name]}) %}
    {% endfor %}
    {% do arguments.update({'horizon': plan.horizon} if plan.horizon else {}) %}
    {% if 'key' not in arguments and 'time' not in arguments %}
        {# Copies are rows that the model cannot tell apart. #}
        {% set present, unused = sqlbayes.describe_table(table), [] %}
        {% for column in plan.columns if column.name in present and column.kind in [none, 'batch'] %}
            {% do unused.append(column.name) %}
        {% endfor %}
        {% do arguments.update({'exclude': unused} if unused else {}) %}
    {% endif %}
    {% do return(arguments) %}
{% endmacro %}


{# `train` holds out a fifth of the rows, or about 50,000 of a large table. #}
{% macro trial_split(plan, examples) %}
    {% do return(dict(split_arguments(plan, examples), share=[0.2, 50000 / plan.labelled] | min)) %}
{% endmacro %}
