{# Choosing the cut-offs. `bounds` has those of min_precision, min_recall, max_error and coverage that were given. #}

{#
    (the cut-offs, none), or (none, the words for a bound that cannot be met). They are in order: any threshold, then
    any cut-off for confidence, which is learned under it, then any for coverage.
#}
{% macro _learned_cutoffs(model, source, deciding, bounds) %}
    {% set values, plan = [], sqlbayes._judging(model, source, deciding=deciding) %}
    {% if deciding %}
        {% set threshold, unmet = sqlbayes._threshold_cutoff(plan, bounds) %}
        {% if unmet %}
            {% do return((none, unmet)) %}
        {% endif %}
        {% do values.append(threshold) %}
    {% endif %}
    {% if 'max_error' in bounds %}
        {% set decided = dict(plan, decision=sqlbayes._decision(model, plan.positive, values[0], none)) if deciding
            else plan %}
        {% set ladder = sqlbayes._ladder(decided, 'is_chosen', 'true') %}
        {% set rung = sqlbayes._lowest_safe_rung(ladder, bounds.max_error) %}
        {% if rung is none %}
            {% do return((none, sqlbayes._unmet(plan, 'max_error', bounds, sqlbayes._best_error(ladder), ladder))) %}
        {% endif %}
        {% do values.append(rung.cutoff) %}
    {% endif %}
    {% if 'coverage' in bounds %}
        {% set cutoff, unmet = sqlbayes._conformal_cutoff(plan, bounds) %}
        {% if unmet %}
            {% do return((none, unmet)) %}
        {% endif %}
        {% do values.append(cutoff) %}
    {% endif %}
    {% do log(
        'sqlbayes: the cut-offs of ' ~ model.name ~ ' for ' ~ bounds | join(', ') ~ ' are ' ~ values | join(', '),
        info=true,
    ) %}
    {% do sqlbayes._warn_of_uneven_weights(plan) if plan.weighted %}
    {% do return((values, none)) %}
{% endmacro %}


{# A holdout may lack the rare, heavy rows that decide a weighted rate, and then nothing shows what they would do. #}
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
            "sqlbayes: the weights in '" ~ model.sample_weight ~ "' run from " ~ found.lightest
            ~ ' to ' ~ found.heaviest
            ~ ', so the bounds are estimates and are not guaranteed. They are too hopeful where rare, heavy rows are '
            ~ 'harder than the rest. Check them on later rows with evaluate.', info=true,
        ) %}
    {% endif %}
{% endmacro %}


{#
    The lowest threshold with the precision, if that is asked for, and otherwise the highest with the recall. It comes
    as a pair, like the cut-offs.
#}
{% macro _threshold_cutoff(plan, bounds) %}
    {% set is_positive = 'actual_text = ' ~ sqlbayes._literal(plan.model.classes[plan.positive - 1]) %}
    {% set ladder = sqlbayes._ladder(plan, 'class_index = ' ~ plan.positive, is_positive) %}
    {% set lowest = sqlbayes._lowest_safe_rung(ladder, 1 - bounds.min_precision) if 'min_precision' in bounds
        else ladder[-1] %}
    {% if lowest is none %}
        {% set best = 1 - sqlbayes._best_error(ladder) %}
        {% do return((none, sqlbayes._unmet(plan, 'min_precision', bounds, best, ladder))) %}
    {% endif %}
    {% if 'min_recall' in bounds %}
        {# Recall only grows down the ladder, so one test at the whole risk of 5% will do. #}
        {% set z = 1.6449 %}
        {% for rung in ladder if rung.cutoff >= lowest.cutoff %}
            {% if sqlbayes._is_surely_below(rung.missed, rung.sought, 1 - bounds.min_recall, z) %}
                {% do return((lowest.cutoff if 'min_precision' in bounds else rung.cutoff, none)) %}
            {% endif %}
        {% endfor %}
        {% set best = 1 - sqlbayes._upper_bound(lowest.missed, lowest.sought, z) %}
        {% do return((none, sqlbayes._unmet(plan, 'min_recall', bounds, best, ladder))) %}
    {% endif %}
    {% do return((lowest.cutoff, none)) %}
{% endmacro %}


{# `best` is rounded to the safe side, so that asking for it succeeds. #}
{% macro _unmet(plan, name, bounds, best, ladder) %}
    {% set best = (best * 1000) | round(0, 'ceil' if name == 'max_error' else 'floor') / 1000 %}
    {% set has_both = name == 'min_recall' and 'min_precision' in bounds %}
    {% do return(
        name ~ '=' ~ bounds[name] ~ (' with min_precision=' ~ bounds.min_precision if has_both else '')
        ~ ' cannot be promised from the ' ~ ladder[-1].size | round | int ~ ' rows of ' ~ plan.source.name
        ~ '. The best that can is ' ~ best ~ '. Ask for that, hold out more rows, or improve the model'
    ) %}
{% endmacro %}
