{#
    A bag of tokens, under one of three event models (Manning, Raghavan and Schütze, Introduction to Information
    Retrieval, chapter 13; Rennie et al., 2003, for the complement):

    multinomial   each token adds ln p, with p = (n + alpha) / (the class's tokens + alpha * vocabulary)
    bernoulli     each vocabulary word adds ln p if present and ln(1 - p) if not; p = (n + alpha) / (texts + 2 alpha)
    complement    each token adds -ln p, with p the multinomial estimate from all other classes

    The model also keeps each class's count of texts, in a row with no category.
#}
{% macro _text() %}
    {% do return(sqlbayes._kind(
        cell='tokens', points=sqlbayes._text_points, configure=sqlbayes._text_configure, shows='category_probabilities',
    )) %}
{% endmacro %}


{% macro _text_configure(name, arguments) %}
    {% set options = {
        'event_model': 'multinomial', 'binary': false, 'ngrams': 1, 'unit': 'word', 'min_count': 0, 'stop_words': [],
    } %}
    {% do options.update({'unit': 'auto'} if name in arguments.chosen | map(attribute='column') | list else {}) %}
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
        {% do sqlbayes._error(
            "stop_words cannot be used with unit='char'. Remove one of the two for '" ~ name ~ "'."
        ) %}
    {% endif %}
    {% set stop_words = [] %}
    {% for word in listed %}
        {% do stop_words.append(word.replace('İ', 'i').replace('Σ', 'σ').lower()) %}
    {% endfor %}
    {% do return({
        'event_model': sqlbayes._choice('event_model', options.event_model, ['multinomial', 'bernoulli', 'complement']),
        'binary': sqlbayes._flag('binary', options.binary) or options.event_model == 'bernoulli',
        'ngrams': sqlbayes._whole('ngrams', options.ngrams, 1, 10),
        'unit': sqlbayes._choice('unit', options.unit, ['word', 'char', 'auto']),
        'min_count': sqlbayes._real('min_count', options.min_count, 0),
        'stop_words': stop_words | unique(case_sensitive=true) | sort(case_sensitive=true),
    }) %}
{% endmacro %}


{# The columns that a feature's event model adds to its scorecard. #}
{% macro _list_coefficients(feature, settings) %}
    {% set by_model = {'complement': ['shared'], 'bernoulli': ['base'] + ([] if settings.alpha else ['required'])} %}
    {% do return(by_model.get(feature.get('event_model'), [])) %}
{% endmacro %}


{% macro _text_points(model, group) %}
{% set feature = group.features[0] %}
{% set keys = (model.scope + ['feature', 'category', 'class_index']) | join(', ') %}
{% set alpha = model.text_alpha or sqlbayes._number(model.alpha) %}
{% set per_class = sqlbayes._per(model, 'class_index') %}
{% set bernoulli, complement = feature.event_model == 'bernoulli', feature.event_model == 'complement' %}
{% set probability = sqlbayes._smoothed(model, 'n', 'whole', 'size', alpha) %}
{{ sqlbayes._category_counts(model, group, with_totals=feature.min_count or complement, with_texts=bernoulli) }}
{{ group.cte }}_sized as (
    select
        {{ keys }}, case when category is null then 0 else n end as n,
        sum(is_first) {{ sqlbayes._per(model) }} as size,
        {{ 'total, sum(n) ' ~ sqlbayes._per(model) ~ ' as tokens,' if complement }}
        {{ 'sum(case when category is null then n end)' if bernoulli else 'sum(n)' }} {{ per_class }} as whole
    from {{ group.cte }}_counts
    {{ 'where category is null or total >= ' ~ sqlbayes._number(feature.min_count - 1e-9) if feature.min_count }}
),

{% if bernoulli %}
{% set log_absent = 'case when absence > 0 then ln(absence) else 0 end' %}
{% set required = 'case when absence > 0 then 0 else 1 end' %}
{#
    A text starts from the `base` of having no word, and each word that it has swaps ln(1 - p) for ln p. With
    alpha = 0 a word may have p = 1; such words are `required`, and are counted rather than summed.
#}
{{ group.cte }}_points as (
    select
        {{ keys }}, n, probability, {{ sqlbayes._log('probability') }} - {{ log_absent }} as points,
        case when category is null then sum({{ log_absent }}) {{ per_class }}
            + (size - count(*) {{ per_class }}) * {{ log_absent }} end as base,
        case when category is null then sum({{ required }}) {{ per_class }} else {{ required }} end as required
    from (
        select
            sized.*, coalesce((n + {{ alpha }}) / nullif(whole + 2 * {{ alpha }}, 0), 5e-1) as probability,
            coalesce((case when whole > n * (1 + 1e-12) then whole - n else 0 end + {{ alpha }})
                / nullif(whole + 2 * {{ alpha }}, 0), 5e-1) as absence
        from {{ group.cte }}_sized as sized
        where size > 0
    ) as chances
),
{% elif complement %}
{# A class that never had a token gets the token's `shared` part, and its own row without a category. #}
{{ group.cte }}_points as (
    select
        {{ keys }}, n, {{ probability }} as probability,
        case
            when others <= 0 then ln(size)
            when category is null then ln(others)
            when total - n + {{ alpha }} > 0 then ln(others) - ln(total - n + {{ alpha }})
            else 0
        end as points,
        {# With alpha = 0, a token seen in one class alone is infinite evidence for it, which rules the others out. #}
        case
            when total - n + {{ alpha }} > 0 or (others <= 0 and total > 0) then -ln(total + {{ alpha }})
            else {{ sqlbayes._bounds().log_zero }}
        end as shared
    from (
        select
            sized.*,
            case when tokens > whole * (1 + 1e-12) then tokens - whole else 0 end + {{ alpha }} * size as others
        from {{ group.cte }}_sized as sized
        where size > 0
    ) as complements
),
{% else %}
{{ group.cte }}_points as (
    select {{ keys }}, n, {{ probability }} as probability,
        {{ sqlbayes._log_smoothed(model, probability) }} as points
    from {{ group.cte }}_sized
),
{% endif %}
{% endmacro %}
