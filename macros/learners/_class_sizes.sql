{#
    The source's rows and weight by class, as {class: {rows, weight}}. It refuses a source whose classes are not the
    size of the model's, since weights that are fitted to other rows' statistics do not suit the model's.
#}
{% macro _class_sizes(model, source) %}
    {% set query %}{% call sqlbayes._query('sizes') %}
sqlbayes_sides as (
    select
        {{ sqlbayes._label_text(model, source) }} as class_text, {{ sqlbayes._cast(1, 'double') }} as given_rows,
        {{ sqlbayes._weight_of(source, model.sample_weight) }} as given, 0 as trained
    from (select * from {{ source.sql }}) as source
    where {{ sqlbayes._known_examples(model, source) }}
    union all
    select {{ sqlbayes._text_of('class_label', model.label_family) }}, 0, 0, n
    from {{ model.table }} as stored
    where kind = 'class'
),
select ':' || class_text as class_text, sum(given_rows) as given_rows, sum(given) as given, sum(trained) as trained
from sqlbayes_sides
group by class_text
    {% endcall %}{% endset %}
    {% set sizes = {} %}
    {% for text, rows, given, trained in run_query(query ~ ' order by 1').rows %}
        {% set given, trained = given | float, trained | float %}
        {% if (given - trained) | abs > 1e-9 * trained %}
            {% do sqlbayes._refuse_other_rows(
                model, source,
                "the class '" ~ text[1:] ~ "' counts " ~ given | round(6) ~ ' there and '
                ~ trained | round(6) ~ ' in the model'
            ) %}
        {% endif %}
        {% do sizes.update({text[1:]: {'rows': rows | int, 'weight': given}}) %}
    {% endfor %}
    {% do return(sizes) %}
{% endmacro %}


{% macro _refuse_other_rows(model, source, difference) %}
    {% set batches = sqlbayes._differing_batches(model, source) %}
    {% set named = batches[:5] | join(', ') ~ (' and ' ~ (batches | length - 5) ~ ' more' if batches[5:] else '') %}
    {% set advice = 'Pass the training rows, or fit the model on these.' if not model.batch
        else 'If old rows were corrected, count their batch again, or rebuild the model with --full-refresh.' %}
    {% do sqlbayes._error(
        source.name ~ ' does not hold the rows that trained ' ~ model.name ~ ': ' ~ difference ~ '. '
        ~ ("The classes differ where '" ~ model.batch ~ "' is " ~ named ~ '. ' if batches else '') ~ advice
    ) %}
{% endmacro %}


{# The batches, as text, in which a class is of another size in the source than in the model. #}
{% macro _differing_batches(model, source) %}
    {% if not model.batch or not sqlbayes._find_column(source, model.batch) %}
        {% do return([]) %}
    {% endif %}
    {% set batch = sqlbayes._column(source, model.batch, 'batch') %}
    {% set query %}{% call sqlbayes._query('batches') %}
sqlbayes_sides as (
    select
        {{ batch.sql }} as batch, {{ sqlbayes._label_text(model, source) }} as class_text,
        {{ sqlbayes._weight_of(source, model.sample_weight) }} as given, 0 as trained
    from (select * from {{ source.sql }}) as source
    where {{ sqlbayes._known_examples(model, source) }}
    union all
    select batch, {{ sqlbayes._text_of('class_label', model.label_family) }}, 0, n
    from {{ model.table }} as stored
    where kind = 'class'
),
select distinct ':' || coalesce({{ sqlbayes._cast('batch', 'text') }}, 'NULL') as batch_text
from sqlbayes_sides
group by batch, class_text
having abs(sum(given) - sum(trained)) > 1e-9 * sum(trained)
    {% endcall %}{% endset %}
    {% set batches = [] %}
    {% for row in run_query(query ~ ' order by 1').rows %}
        {% do batches.append(row[0][1:]) %}
    {% endfor %}
    {% do return(batches) %}
{% endmacro %}


{% macro _known_examples(model, source) %}
    {% set conditions = sqlbayes._labelled(source, model.label, model.sample_weight)[1:] %}
    {% do return(([sqlbayes._has_known_label(model, source)] + conditions) | join('\n        and ')) %}
{% endmacro %}
