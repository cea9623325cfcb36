{# sqlbayes_problems: one row whose `problem` is a message if the data must not become a model, else NULL. #}
{% macro _training_problems(training, history) %}
{% set class_text = sqlbayes._text_of('class_label', training.label_family) %}
{% set kept = sqlbayes._kept_batches(history) if history else none %}
{% set batch_type = sqlbayes._fading_batch_type(training, training.source, history) %}
{# Only a run that sees all the rows can say that one is lacking. #}
{% set is_whole = not history and not training.placeholder %}
{# Each check is a condition and the parts of its `_message`. The first that holds is reported. #}
{% set checks = (sqlbayes._type_checks(training, history) if history else [])
    + sqlbayes._row_checks(training, history, class_text, is_whole)
    + sqlbayes._batch_checks(training, history, batch_type, kept)
    + sqlbayes._prior_checks(training, class_text, is_whole) %}
{{ sqlbayes._scan_gaps(training) if training.source.may_change }}
{{ sqlbayes._arrivals(history, class_text) if history }}
{{ sqlbayes._faded_away(training, history, batch_type) if batch_type }}
-- A message here stops the query, so the previous model stays.
sqlbayes_problems as (
    select
        case
            {% for condition, message in checks %}
            when {{ condition }}
                then {{ sqlbayes._message(message) }}
            {% endfor %}
        end as problem
    from {{ 'sqlbayes_arrivals' if history else 'sqlbayes_class_totals' }} as totals
    {% if kept %}
    left join ({{ kept }}) as earlier on earlier.repeated = totals.stored_batch
    {% endif %}
),
{% endmacro %}


{% macro _row_checks(training, history, class_text, is_whole) %}
    {% set label = "the label '" ~ training.label ~ "'" %}
    {% set classes = '(select count(*) from sqlbayes_all_classes)' if history
        else 'count(distinct ' ~ class_text ~ ')' %}
    {% set checks = [(classes ~ ' > ' ~ sqlbayes._format().max_classes, [
        label ~ ' has ', sqlbayes._cast(classes, 'text'),
        ' distinct values, and the limit is 1,000 classes. Is it an id? Choose another label, or merge rare values.',
    ])] %}
    {% if training.source.may_change %}
        {% do checks.append(('(select count(*) from sqlbayes_scan_gaps) > 0', [
            training.source.name ~ ' gives other rows each time it is read, as a random sample does. '
            ~ 'Materialize it as a table, or sample with sqlbayes.fold.'
        ])) %}
    {% endif %}
    {% if is_whole %}
        {% do checks.append(('count(*) = 0', [
            training.source.name ~ ' has no labelled row to train on. '
            ~ 'Check that it is loaded and that ' ~ label ~ ' is not all NULL.'
        ])) %}
    {% endif %}
    {% do return(checks) %}
{% endmacro %}


{% macro _batch_checks(training, history, fades, keeps_batches) %}
    {% set checks = [] %}
    {% if training.batch %}
        {% do checks.append(('count(batch) < count(*)', [
            "the batch column '" ~ training.batch ~ "' is NULL in some rows. Fill it in, or filter those rows out."
        ])) %}
    {% endif %}
    {% if fades %}
        {% do checks.append(('(select count(*) from sqlbayes_faded_away) > 0', [
            "the batch '", '(select min(latest) from sqlbayes_faded_away)',
            "' is so much later than the rest that half_life leaves almost no rows. Correct '" ~ training.batch
            ~ "' in its rows, and delete that batch from the model if it is there. If it is right, raise half_life.",
        ])) %}
    {% endif %}
    {% if keeps_batches %}
        {% do checks.append(('count(earlier.repeated) > 0', [
            "the batch '", 'min(' ~ sqlbayes._cast('earlier.repeated', 'text') ~ ')',
            "' is already in the model, and this run would count it twice. To replace batches, use "
            ~ history.strategy.advice ~ '.',
        ])) %}
    {% endif %}
    {% do return(checks) %}
{% endmacro %}


{% macro _prior_checks(training, class_text, is_whole) %}
    {% if training.priors is not mapping %}
        {% do return([]) %}
    {% endif %}
    {% set listed = sqlbayes._literals(training.priors) | join(', ') %}
    {% set unlisted %}min(case when {{ class_text }} not in ({{ listed }}) then {{ class_text }} end){% endset %}
    {% set checks = [(unlisted ~ ' is not null', [
        "priors has no entry for the class '", unlisted, "'. Give every class a probability.",
    ])] %}
    {% for name in training.priors if is_whole %}
        {% set is_absent %}count(case when {{ class_text }} = {{ sqlbayes._literal(name) }} then 1 end) = 0{% endset %}
        {% do checks.append((is_absent, [
            "priors names the class '" ~ name ~ "', which the label '" ~ training.label ~ "' never takes. "
            ~ 'Remove it, or correct its spelling.'
        ])) %}
    {% endfor %}
    {% do return(checks) %}
{% endmacro %}
