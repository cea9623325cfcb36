{# The one place that reads and checks a model table while dbt compiles. It reads structure only, never numbers. #}

{#
    The `_model` in a table, or none if the table is missing or has no rows. `version` chooses among a registry's.
    `repairing` is for a run that is about to replace batches: it bears a doubled one, and leaves the counts unfaded.
#}
{% macro _stored_model(table, repairing=false, version=none) %}
    {% set name, types = table.render(), {} %}
    {% for column, type in sqlbayes._types_of(table).items() %}
        {% do types.update({column.lower(): type}) %}
    {% endfor %}
    {% if not types %}
        {% do return(none) %}
    {% endif %}
    {% set families = sqlbayes._families(types) %}
    {% do sqlbayes._check_model_columns(name, families) %}

    {% set is_registry = sqlbayes._is_registry(types) %}
    {% if version is not none and not is_registry %}
        {% do sqlbayes._error(
            name ~ ' is not a registry, and has no versions. '
            ~ 'Remove version, or pass the model that calls sqlbayes.promote.'
        ) %}
    {% endif %}
    {% set rows = sqlbayes._version_rows(table, types, version) if is_registry else {'now': name, 'later': name} %}
    {% if rows is none %}
        {% do return(none) %}
    {% endif %}

    {% set outline = sqlbayes._read_outline(name, rows.now, families.class_label, repairing) %}
    {% if not outline.revisions %}
        {% do return(none) %}
    {% endif %}
    {% set written = sqlbayes._current_revision(name, outline.revisions) %}
    {% if outline.classes | length > sqlbayes._format().max_classes %}
        {% do sqlbayes._error(
            name ~ ' has more than 1,000 classes. Merge rare labels and rebuild it with --full-refresh.'
        ) %}
    {% endif %}

    {% set settings = fromjson(written.text) %}
    {% set fades = settings.half_life and settings.batch and not repairing %}
    {% set model = sqlbayes._model(
        name=table.identifier, table=sqlbayes._faded_rows(name, settings, types) if fades else rows.later,
        types=types, settings=settings, written=written, classes=outline.classes, truths=outline.truths,
    ) %}
    {% do return(sqlbayes._as_boosted(model, model.boosted) if model.boosted else model) %}
{% endmacro %}


{# A newer format may have other columns, so that is suspected first. #}
{% macro _check_model_columns(name, families) %}
    {% if sqlbayes._model_columns(0) | reject('in', families) | list %}
        {% if families.get('format_version') in ['integer', 'fraction'] %}
            {% do sqlbayes._refuse_newer(name, run_query('select max(format_version) from ' ~ name).rows[0][0]) %}
        {% endif %}
        {% do sqlbayes._refuse_other_table(name) %}
    {% endif %}
{% endmacro %}


{#
    What one query on the table's `rows` tells of its structure:

    classes     the labels as text, in sort order
    truths      {feature: 'words' or 'digits'}, as its categories spell true and false; none where they do both
    revisions   the {text, fingerprint, revision} of each distinct `settings` row
#}
{% macro _read_outline(name, rows, label_family, repairing) %}
    {% set newest, labels, truths, revisions = sqlbayes._format().version, {}, {}, [] %}
    {% set found = run_query(sqlbayes._outline_query(rows, label_family)).rows %}
    {% for format_version, kind, settings, label, feature, category, revision, repeats, place in found %}
        {% if format_version is none or not 1 <= format_version <= newest %}
            {% do sqlbayes._refuse_newer(name, format_version) %}
            {% do sqlbayes._refuse_other_table(name) %}
        {% elif kind == 'class' %}
            {# Texts are sorted here, since a warehouse's order of them depends on its collation. #}
            {% set order = label if label_family in ['text', 'other'] else place | int %}
            {% do labels.update({label: {'text': label[1:], 'order': order}}) %}
        {% elif kind == 'categorical' %}
            {% set truth = 'digits' if category in [':1', ':0'] else 'words' %}
            {% do truths.update({feature[1:]: truth if truths.get(feature[1:], truth) == truth else none}) %}
        {% elif repeats > 0 and not repairing %}
            {% do sqlbayes._error(name ~ sqlbayes._doubled_batch()) %}
        {% else %}
            {% do revisions.append({'text': settings, 'fingerprint': category[1:], 'revision': revision | int}) %}
        {% endif %}
    {% endfor %}
    {% set classes = labels.values() | sort(attribute='order', case_sensitive=true) | map(attribute='text') | list %}
    {% do return({'classes': classes, 'truths': truths, 'revisions': revisions}) %}
{% endmacro %}


{#
    Texts come with a colon before them, which keeps a label such as '10' or 'null' from being read as anything else.
    `repeats` counts the rows beyond one for each batch.
#}
{% macro _outline_query(rows, label_family) %}
    {% set category = sqlbayes._exact('category') %}
    {% set query %}
        select
            format_version, kind, settings, ':' || class_text, ':' || feature, ':' || category, revision,
            count(batch) - count(distinct batch) + greatest(count(*) - count(batch) - 1, 0) as repeats,
            dense_rank() over (order by class_label) as place
        from (
            select
                format_version, kind, settings, class_label,
                {{ sqlbayes._text_of('class_label', label_family) }} as class_text,
                feature, {{ category }} as category, batch, coalesce(value, 0) as revision
            from {{ rows }} as stored
            where kind in ('settings', 'class') or format_version > {{ sqlbayes._format().version }}
                or (kind = 'categorical' and {{ category }} in ('true', 'false', '1', '0'))
        ) as outline
        group by format_version, kind, settings, class_label, class_text, feature, category, revision
    {% endset %}
    {% do return(query) %}
{% endmacro %}


{# The highest of the `revisions`. Earlier ones may differ from it, but only in how counts are read. #}
{% macro _current_revision(name, revisions) %}
    {% set current = revisions | sort(attribute='revision') | last %}
    {% set settings = fromjson(current.text) %}
    {% for other in revisions %}
        {% set theirs = fromjson(other.text) %}
        {% if theirs != settings and (
            other.revision == current.revision
            or sqlbayes._counting_settings(theirs) != sqlbayes._counting_settings(settings)
        ) %}
            {% do sqlbayes._error(name ~ ' holds batches with different settings. Rebuild it with --full-refresh.') %}
        {% endif %}
    {% endfor %}
    {% do return(current) %}
{% endmacro %}


{% macro _refuse_other_table(name) %}
    {% do sqlbayes._error(
        name ~ ' is not a model table. Pass the ref() of a model that calls sqlbayes.fit, '
        ~ 'or a macro such as boost or promote on its result.'
    ) %}
{% endmacro %}


{% macro _refuse_newer(name, version) %}
    {% if version is not none and version > sqlbayes._format().version %}
        {% do sqlbayes._error(
            name ~ ' has format version ' ~ version ~ ', which is newer than this package reads ('
            ~ sqlbayes._format().version ~ '). Upgrade sqlbayes, or retrain with --full-refresh.'
        ) %}
    {% endif %}
{% endmacro %}


{# The words that follow a model's name, whether dbt finds this as it compiles or the query as it runs. #}
{% macro _doubled_batch() %}
    {% do return(
        " holds a batch twice, as after two runs that overlapped. Train that batch again with unique_key='batch', "
        ~ 'or rebuild the model with --full-refresh.'
    ) %}
{% endmacro %}
