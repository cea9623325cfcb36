{#
    A bag of tokens, under one of three event models (Manning, Raghavan and Schütze, Introduction to Information
    Retrieval, chapter 13; Rennie et al., 2003, for the complement):

    multinomial   each token adds ln p, with p = (n + alpha) / (the class's tokens + alpha * vocabulary)
    bernoulli     each vocabulary word adds ln p if present and ln(1 - p) if not; p = (n + alpha) / (texts + 2 alpha)
    complement    each token adds -ln p, with p the multinomial estimate from all other classes

    The model also keeps each class's count of texts, in a row with no category.
#}
{% macro _text() %}
    {% do return({
        'reads': 'text',
        'alone': true,
        'tunes_alpha': true,
        'configure': sqlbayes._text_configure,
        'statistics': sqlbayes._text_statistics,
        'stores': ['category', 'n'],
        'parameters': sqlbayes._text_parameters,
        'columns': sqlbayes._text_columns,
        'tokens': sqlbayes._text_tokens,
        'term': sqlbayes._text_term,
        'looks_up': true,
        'remainder': '(absent words)',
        'shows': {'category_probabilities': sqlbayes._show_categories},
        'information': sqlbayes._count_information,
    }) %}
{% endmacro %}


{% macro _text_configure(name, arguments) %}
    {% set options = {'event_model': 'multinomial', 'binary': false, 'ngrams': 1, 'unit': 'word', 'min_count': 0, 'stop_words': []} %}
    {% set own = arguments.text[name] if arguments.text is mapping else none %}
    {% for argument, given in [('text_options', arguments.text_options), ("text['" ~ name ~ "']", own)] %}
        {% set given = sqlbayes._mapping(argument, given, "{'ngrams': 2}") %}
        {% do sqlbayes._refuse_unknown(argument, given, options | list) %}
        {% do options.update(given) %}
    {% endfor %}

    {% set listed = options.stop_words or [] %}
    {% if listed is string or listed is not iterable or listed | reject('string') | list %}
        {% do sqlbayes._error("stop_words must be a list of words, such as ['the', 'and'], not '" ~ listed ~ "'.") %}
    {% elif listed and options.unit == 'char' %}
        {% do sqlbayes._error("stop_words cannot be used with unit='char'. Remove one of the two for '" ~ name ~ "'.") %}
    {% endif %}
    {% set stop_words = [] %}
    {% for word in listed %}
        {% do stop_words.append(word.replace('İ', 'i').replace('Σ', 'σ').lower()) %}
    {% endfor %}
    {% do return({
        'event_model': sqlbayes._choice('event_model', options.event_model, ['multinomial', 'bernoulli', 'complement']),
        'binary': sqlbayes._flag('binary', options.binary) or options.event_model == 'bernoulli',
        'ngrams': sqlbayes._whole('ngrams', options.ngrams, 1, 10),
        'unit': sqlbayes._choice('unit', options.unit, ['word', 'char']),
        'min_count': sqlbayes._real('min_count', options.min_count, 0),
        'stop_words': stop_words | unique(case_sensitive=true) | sort(case_sensitive=true),
    }) %}
{% endmacro %}


{% macro _text_statistics(training, group) %}
{% set feature = group.features[0] %}
{% set cell = 'value_' ~ feature.index %}
{% set keys = training.key_columns %}
{% set carried = keys + (['weight'] if training.sample_weight else []) %}
{# cross_validate trains and scores in one query, so these tokens need names of their own. #}
{% set counted = dict(group, cte=group.cte ~ '_counted') %}
{% set by_pieces = feature.unit == 'word' and feature.ngrams == 1 and not feature.binary %}
{% if by_pieces %}
-- No word spans a space, so the slow regular expression need only see each distinct piece once.
{{ group.cte }}_pieces as (
    select {{ keys | join(', ') }}, piece as {{ cell }}, {{ training.total }} as weight
    from (
        {{ sqlbayes._explode('sqlbayes_examples', carried, sqlbayes._split_on_spaces(cell), 'piece') | indent(4) }}
    ) as pieces
    group by {{ keys | join(', ') }}, piece
),
{{ sqlbayes._text_tokens(counted, group.cte ~ '_pieces', keys + ['weight'], loose=false) }}
{% else %}
{{ sqlbayes._text_tokens(counted, 'sqlbayes_examples', carried, loose=false) }}
{% endif %}

{{ group.cte }}_statistics as (
    select {{ keys | join(', ') }}, {{ feature.literal }} as feature, category, {{ 'sum(weight)' if by_pieces else training.total }} as n
    from {{ counted.cte }}_tokens
    group by {{ keys | join(', ') }}, category
    union all
    select {{ keys | join(', ') }}, {{ feature.literal }} as feature, {{ sqlbayes._cast('null', 'text') }} as category, {{ training.total }} as n
    from sqlbayes_examples
    where {{ cell }} is not null
    group by {{ keys | join(', ') }}
),
{% endmacro %}


{% macro _text_parameters(model, group) %}
{% set feature = group.features[0] %}
{% set alpha = "(select max(value) from sqlbayes_model where kind = 'alpha')" if model.tuned
    else sqlbayes._number(model.get('trial_alpha', model.alpha)) %}
{{ sqlbayes._category_grid(group, min_count=feature.min_count) }}
{% if feature.event_model == 'bernoulli' %}
{{ sqlbayes._text_bernoulli(model, group, alpha) }}
{% else %}
{% set complement = feature.event_model == 'complement' %}
{{ group.cte }}_smoothed as (
    select
        segment, feature, category, class_index, n,
        {% if complement %}
        {{ sqlbayes._smoothed('total - n', alpha) }} as elsewhere,
        {% endif %}
        {{ sqlbayes._smoothed('n', alpha) }} as probability
    from {{ group.cte }}_grid
),

{{ group.cte }}_by_category as (
    select
        smoothed.*,
        {% if not complement %}
        {{ sqlbayes._log('probability') }}{{ sqlbayes._text_offset(model, group) }} as log_p
        {% elif model.alpha %}
        -ln(elsewhere){{ sqlbayes._text_offset(model, group) }} as log_p
        {% else %}
        {# A token seen in one class alone is infinite evidence for it, which rules the others out. #}
        case
            when elsewhere <= 0 then 0
            when min(elsewhere) over (partition by segment, category) <= 0 then {{ sqlbayes._bounds().log_zero }}
            else -ln(elsewhere)
        end as log_p
        {% endif %}
    from {{ group.cte }}_smoothed as smoothed
    {{ sqlbayes._text_offset_join(model, group) }}
),
{% endif %}
{% endmacro %}


{#
    A text starts from the score of having no word, and each word that it has swaps ln(1 - p) for ln p. With
    alpha = 0 a word may have p = 1; such words are `required`, and are counted rather than summed.
#}
{% macro _text_bernoulli(model, group, alpha) %}
{% set denominator = 'nullif(coalesce(texts.n, 0) + 2 * ' ~ alpha ~ ', 0)' %}
{% set log_absent = 'case when absence > 0 then ln(absence) else 0 end' %}
{{ group.cte }}_texts as (
    select stored.segment, classes.class_index, sum(stored.n) as n
    from sqlbayes_statistics as stored
    inner join sqlbayes_classes as classes {{ sqlbayes._on('classes', 'stored', ['segment', 'class_text']) }}
    where {{ group.filter }} and category is null
    group by stored.segment, classes.class_index
),

{{ group.cte }}_smoothed as (
    select
        grid.segment, grid.feature, grid.category, grid.class_index, grid.n,
        coalesce((grid.n + {{ alpha }}) / {{ denominator }}, 0.5) as probability,
        coalesce((case when texts.n > grid.n * (1 + 1e-12) then texts.n - grid.n else 0 end + {{ alpha }})
            / {{ denominator }}, 0.5) as absence
    from {{ group.cte }}_grid as grid
    left join {{ group.cte }}_texts as texts {{ sqlbayes._on('texts', 'grid', ['segment', 'class_index']) }}
),

{{ group.cte }}_by_category as (
    select
        smoothed.*,
        {{ sqlbayes._log('probability') }} - {{ log_absent }}{{ sqlbayes._text_offset(model, group) }} as log_p,
        case when absence > 0 then 0 else 1 end as required
    from {{ group.cte }}_smoothed as smoothed
    {{ sqlbayes._text_offset_join(model, group) }}
),

{{ group.cte }}_by_feature as (
    select segment, feature, class_index, sum({{ log_absent }}) as log_absent, sum(required) as required
    from {{ group.cte }}_by_category
    group by segment, feature, class_index
),
{% endmacro %}


{# A tuned model's offset, in units of the feature's weight, which multiplies it later. #}
{% macro _text_offset(model, group) %}
    {% do return(' + coalesce(offsets.value, 0)' if model.tuned else '') %}
{% endmacro %}

{% macro _text_offset_join(model, group) %}
{% if model.tuned %}
    left join (
        select {{ sqlbayes._index_of_class(model, sqlbayes._text_of('class_label', model.label_family)) }} as offset_class,
            offsets.value / nullif(weights.weight, 0) as value
        from sqlbayes_model as offsets
        inner join sqlbayes_weights as weights on weights.feature = offsets.feature
        where offsets.kind = 'offset' and offsets.feature = {{ group.features[0].literal }}
    ) as offsets on offsets.offset_class = smoothed.class_index
{% endif %}
{% endmacro %}


{% macro _text_columns(model, group) %}
    {% set bernoulli = group.features[0].event_model == 'bernoulli' %}
    {% set required = ['required'] if bernoulli and not model.alpha else [] %}
    {% do return({'by_category': ['log_p'] + required, 'by_feature': ['log_absent'] + required if bernoulli else []}) %}
{% endmacro %}


{# Here `by_category` holds sums over the text's tokens. #}
{% macro _text_term(group, x, by_feature, by_category) %}
    {% if not by_feature %}
        {% do return(by_category.log_p) %}
    {% endif %}
    {% set term = by_feature.log_absent ~ ' + coalesce(' ~ by_category.log_p ~ ', 0)' %}
    {% if 'required' in by_feature %}
        {% set term = term ~ ' + case when ' ~ by_feature.required ~ ' > coalesce(' ~ by_category.required ~ ', 0)'
            ~ ' then ' ~ sqlbayes._bounds().log_zero ~ ' else 0 end' %}
    {% endif %}
    {% do return('case when ' ~ x ~ ' is not null then ' ~ term ~ ' end') %}
{% endmacro %}
