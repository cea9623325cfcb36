{#
    The record `training`: all that the counting CTEs need to know. It has every key of `_complete_settings`, and these.

    settings          the settings exactly as given. With no label in them, all rows are one class.
    features, groups  as in a `_model`
    source            the `_source` of the rows
    conditions        further filters on those
    frozen            SQL for a model table whose bin edges are kept, or none
    folds             {count, expression} to train one model per fold, each on the rows of the other folds; or none

    columns           {a feature's index: the `_column` that it reads}
    inexact           the names of the binned features whose column may be a 32-bit float
    label_family      the `_type_family` of the label
    segments          the source's columns of `group_by`
    segment_columns   their names in the model table

    key_values        {name: expression} for what statistics are grouped by
    key_columns       the names of those
    shared_columns    those of them that are the same for all classes and segments: the fold and the batch
    texts             those of them that are plain text
    total             the aggregate that weighs a group of rows

    `like` is a model whose spelling of true and false is kept.
#}
{% macro _training(settings, source, frozen=none, folds=none, conditions=[], like={}) %}
    {% set features = sqlbayes._features(settings, like.get('truths', {})) %}
    {% set columns, inexact = {}, [] %}
    {% for feature in features %}
        {% set column = sqlbayes._feature_column(source, feature) %}
        {% do columns.update({feature.index: column}) %}
        {% do inexact.append(feature.name) if feature.type.is_binned and column.family in ['single', 'unknown'] %}
    {% endfor %}

    {% set shared = {'fold': 'folds.fold'} if folds else {} %}
    {% do shared.update({'batch': sqlbayes._column(source, settings.batch, 'batch').sql}) if settings.batch %}
    {% set one_class = {'sql': '1', 'family': 'integer'} %}
    {% set label = sqlbayes._column(source, settings.label, 'the label') if settings.label else one_class %}
    {% set segments = sqlbayes._segment_columns(source, settings.group_by, like.get('segments', [])) %}
    {% set segment_columns = sqlbayes._segment_column_names(segments | length) %}

    {% set keys, texts = dict(shared), [] %}
    {% for name, column in zip(['class_label'] + segment_columns, [dict(label, value=label.sql)] + segments) %}
        {% do keys.update({name: sqlbayes._exact(column.value) if column.family == 'text' else column.value}) %}
        {% if column.family == 'text' %}
            {% do texts.append(name) %}
        {% elif column.family in ['other', 'unknown'] %}
            {# A type may take values for equal whose texts differ, so rows are grouped by the text too. #}
            {% do keys.update({name ~ '_text': sqlbayes._text_of(column.sql, column.family)}) %}
        {% endif %}
    {% endfor %}

    {% do return(dict(
        sqlbayes._complete_settings(settings),
        settings=settings, features=features, groups=sqlbayes._groups(features, settings),
        source=source, conditions=conditions, frozen=frozen, folds=folds,
        columns=columns, inexact=inexact, label_family=label.family, segments=segments, segment_columns=segment_columns,
        key_values=keys, key_columns=keys | list, shared_columns=shared | list, texts=texts,
        total='sum(weight)' if settings.sample_weight else sqlbayes._cast('count(*)', 'double'),
    )) %}
{% endmacro %}
