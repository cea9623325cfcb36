{#
    Returns a model table: a snapshot of `model` with cut-offs learned on the held-out rows of `source`. They are a threshold
    for `positive_class`, the probability from which a prediction is confident, and the one from which a class is in its set.
#}
{% macro with_cutoffs(model, source, positive_class=none, min_precision=none, min_recall=none, max_error=none, coverage=none) %}
    {% set model = sqlbayes._begin('with_cutoffs', model, kwargs, ['positive_class', 'min_precision', 'min_recall', 'max_error', 'coverage']) %}
    {% if model is none or not sqlbayes._is_running() %}
        {% do return(sqlbayes._unbuilt('with_cutoffs needs dbt run or dbt build')) %}
    {% endif %}
    {% set bounds = {} %}
    {% for name, value in {'min_precision': min_precision, 'min_recall': min_recall, 'max_error': max_error, 'coverage': coverage}.items() %}
        {% do bounds.update({} if value is none else {name: sqlbayes._real(name, value, 0, 1)}) %}
    {% endfor %}
    {% set has_threshold = 'min_precision' in bounds or 'min_recall' in bounds %}
    {% if not bounds %}
        {% do sqlbayes._error('with_cutoffs needs min_precision, min_recall, max_error or coverage.') %}
    {% endif %}
    {% set deciding = sqlbayes._required_class('a threshold', model, positive_class) if has_threshold else {} %}
    {% set names = (['threshold'] if has_threshold else []) + (['confidence'] if 'max_error' in bounds else []) + (['coverage'] if 'coverage' in bounds else []) %}
    {% set values = [0] * names | length if flags.EMPTY
        else sqlbayes._learned_cutoffs(dict(model, cutoffs=none), sqlbayes._visible(source, 'with_cutoffs'), deciding, bounds) %}
    {% set cutoffs = {'names': names, 'positive_class': sqlbayes._class_text(positive_class) if has_threshold else none} %}

    {% set query %}{% call sqlbayes._query('with_cutoffs') %}
{{ sqlbayes._open_model(model) }}
sqlbayes_learned_cutoffs as (
    {{ sqlbayes._unpivot('sqlbayes_check', [], {'category': sqlbayes._literals(names), 'value': sqlbayes._doubles(values)}) }}
),
{{ sqlbayes._snapshot_rows(model, sqlbayes._snapshot_settings(model, {'cutoffs': cutoffs, 'placeholder': true if flags.EMPTY else false}), [
    sqlbayes._learned_part(model, ['cutoff']), {'kind': 'cutoff', 'from': 'sqlbayes_learned_cutoffs', 'columns': ['category', 'value']},
]) }}
{{ sqlbayes._model_rows('sqlbayes_snapshot', model.segments | map(attribute='sql') | list) }}
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# The cut-offs that the `bounds` ask for: any threshold, then any for confidence, which is learned under it, then any for coverage. #}
{% macro _learned_cutoffs(model, source, deciding, bounds) %}
    {% set values, plan = [], sqlbayes._judging(model, source, deciding=deciding) %}
    {% if deciding %}
        {% do values.append(sqlbayes._threshold_cutoff(plan, bounds)) %}
    {% endif %}
    {% if 'max_error' in bounds %}
        {% set decided = dict(plan, decision=sqlbayes._decision(model, plan.positive, values[0], none)) if deciding else plan %}
        {% set ladder = sqlbayes._ladder(decided, 'is_chosen', 'true') %}
        {% set rung = sqlbayes._lowest_safe_rung(ladder, bounds.max_error) %}
        {% do sqlbayes._refuse_bound(plan, 'max_error', bounds, sqlbayes._best_error(ladder), ladder) if rung is none %}
        {% do values.append(rung.cutoff) %}
    {% endif %}
    {% do values.extend([sqlbayes._conformal_cutoff(plan, bounds)] if 'coverage' in bounds else []) %}
    {% do log('sqlbayes: the cut-offs of ' ~ model.name ~ ' for ' ~ bounds | join(', ') ~ ' are ' ~ values | join(', '), info=true) %}
    {% do sqlbayes._warn_of_uneven_weights(plan) if plan.weighted %}
    {% do return(values) %}
{% endmacro %}


{# A holdout may lack the rare, heavy rows that decide a weighted rate, and nothing in it then shows what they would do. #}
{% macro _warn_of_uneven_weights(plan) %}
    {% set model, source = plan.model, plan.source %}
    {% set query %}
        select min(weight) as lightest, max(weight) as heaviest
        from (
            select {{ sqlbayes._weight_of(source, model.sample_weight) }} as weight
            from (select * from {{ source.sql }}) as source
            where {{ sqlbayes._labelled(source, model.label, model.sample_weight) | join(' and ') }}
        ) as weights
    {% endset %}
    {% set found = sqlbayes._numbers_of(source.opening ~ query)[0] %}
    {% if found.heaviest > found.lightest %}
        {% do log(
            "sqlbayes: the weights in '" ~ model.sample_weight ~ "' run from " ~ found.lightest ~ ' to ' ~ found.heaviest
            ~ ', so the bounds are estimates and are not guaranteed. They are too hopeful where rare, heavy rows are '
            ~ 'harder than the rest. Check them on later rows with evaluate.', info=true,
        ) %}
    {% endif %}
{% endmacro %}


{# The lowest threshold with the precision, if that is asked for, and otherwise the highest with the recall. #}
{% macro _threshold_cutoff(plan, bounds) %}
    {% set is_positive = 'actual_text = ' ~ sqlbayes._literal(plan.model.classes[plan.positive - 1]) %}
    {% set ladder = sqlbayes._ladder(plan, 'class_index = ' ~ plan.positive, is_positive) %}
    {% set lowest = sqlbayes._lowest_safe_rung(ladder, 1 - bounds.min_precision) if 'min_precision' in bounds else ladder[-1] %}
    {% do sqlbayes._refuse_bound(plan, 'min_precision', bounds, 1 - sqlbayes._best_error(ladder), ladder) if lowest is none %}
    {% if 'min_recall' in bounds %}
        {% for rung in ladder if rung.cutoff >= lowest.cutoff %}
            {% if sqlbayes._is_surely_below(rung.missed, rung.sought, 1 - bounds.min_recall, 1.6449) %}
                {% do return(lowest.cutoff if 'min_precision' in bounds else rung.cutoff) %}
            {% endif %}
        {% endfor %}
        {% do sqlbayes._refuse_bound(plan, 'min_recall', bounds, 1 - sqlbayes._upper_bound(lowest.missed, lowest.sought, 1.6449), ladder) %}
    {% endif %}
    {% do return(lowest.cutoff) %}
{% endmacro %}


{# `best` is rounded to the safe side, so that asking for it succeeds. #}
{% macro _refuse_bound(plan, name, bounds, best, ladder) %}
    {% set best = (best * 1000) | round(0, 'ceil' if name == 'max_error' else 'floor') / 1000 %}
    {% do sqlbayes._error(
        name ~ '=' ~ bounds[name] ~ (' with min_precision=' ~ bounds.min_precision if name == 'min_recall' and 'min_precision' in bounds else '')
        ~ ' cannot be promised from the ' ~ ladder[-1].size | round | int ~ ' rows of ' ~ plan.source.name ~ '. The best that can is ' ~ best
        ~ '. Ask for that, hold out more rows, or improve the model.'
    ) %}
{% endmacro %}
