{#
    Returns a model table: a snapshot of `model` with cut-offs learned on the held-out rows of `source`. They are a
    threshold for `positive_class`, the probability from which a prediction is confident, and the one from which a class
    is in its set.
#}
{% macro with_cutoffs(
    model, source, positive_class=none, min_precision=none, min_recall=none, max_error=none, coverage=none
) %}
    {% set options = ['positive_class', 'min_precision', 'min_recall', 'max_error', 'coverage'] %}
    {% set model = sqlbayes._begin('with_cutoffs', model, kwargs, options) %}
    {% if model is none or not sqlbayes._is_running() %}
        {% do return(sqlbayes._unbuilt('with_cutoffs needs dbt run or dbt build')) %}
    {% endif %}
    {% set bounds = {} %}
    {% for name, value in [
        ('min_precision', min_precision), ('min_recall', min_recall), ('max_error', max_error), ('coverage', coverage),
    ] %}
        {% do bounds.update({} if value is none else {name: sqlbayes._real(name, value, 0, 1)}) %}
    {% endfor %}
    {% set has_threshold = 'min_precision' in bounds or 'min_recall' in bounds %}
    {% if not bounds %}
        {% do sqlbayes._error('with_cutoffs needs min_precision, min_recall, max_error or coverage.') %}
    {% endif %}
    {% set deciding = sqlbayes._required_class('a threshold', model, positive_class) if has_threshold else {} %}
    {% set names = [
        'threshold' if has_threshold, 'confidence' if 'max_error' in bounds, 'coverage' if 'coverage' in bounds,
    ] | select | list %}
    {% set values, unmet = ([0] * names | length, none) if flags.EMPTY else sqlbayes._learned_cutoffs(
        dict(model, cutoffs=none), sqlbayes._visible(source, 'with_cutoffs'), deciding, bounds,
    ) %}
    {% if unmet and not sqlbayes._feeds_registry() %}
        {% do sqlbayes._error(unmet ~ '.') %}
    {% endif %}
    {% set positive = sqlbayes._class_text(positive_class) if has_threshold else none %}
    {% set cutoffs = {'names': names, 'positive_class': positive} %}
    {% set changes = {'cutoffs': none, 'unmet': unmet} if unmet else {'cutoffs': cutoffs} %}
    {% set settings = sqlbayes._snapshot_settings(model, dict(changes, placeholder=true if flags.EMPTY else false)) %}
    {% set learned = [] if unmet else [
        {'kind': 'cutoff', 'from': 'sqlbayes_learned_cutoffs', 'columns': ['category', 'value']},
    ] %}

    {% set query %}{% call sqlbayes._query('with_cutoffs') %}
{{ sqlbayes._open_model(model) }}
{% if learned %}
    {% set columns = {'category': sqlbayes._literals(names), 'value': sqlbayes._doubles(values)} %}
sqlbayes_learned_cutoffs as (
    {{ sqlbayes._unpivot('sqlbayes_check', [], columns) }}
),
{% endif %}
{{ sqlbayes._snapshot_rows(model, settings, [sqlbayes._learned_part(model, ['cutoff'])] + learned) }}
{{ sqlbayes._model_rows('sqlbayes_snapshot', model.segments | map(attribute='sql') | list) }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{#
    Whether a model that calls `promote` reads the one being built. A bound that is not met is then no error, which
    would make dbt skip the registry and the scores: `promote` rejects the candidate.
#}
{% macro _feeds_registry() %}
    {% for node in graph.nodes.values() if node.resource_type == 'model' %}
        {% if model.unique_id in node.depends_on.nodes and modules.re.search('\\bpromote\\s*[(]', node.raw_code) %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}
