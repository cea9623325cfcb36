{# The one place that reads a model table while dbt compiles. It reads structure only, never numbers. #}

{% macro _format() %}
    {% do return({
        'version': 2,
        'max_features': 1000,
        'max_classes': 1000,
        'columns': {
            'kind': 'text', 'feature': 'text', 'category': 'text', 'class_label': none, 'n': 'double', 'mean': 'double',
            'm2': 'double', 'minimum': 'double', 'maximum': 'double', 'value': 'double', 'settings': 'text',
        },
    }) %}
{% endmacro %}


{#
    A model's settings (see `_settings`) and:

    classes         the labels as text, in sort order; class_index counts from 1 in this list
    features        and their `groups`: see `_with_features`
    pairs           the pairs of a `boosted` model, which are a group too
    table           SQL for its rows, which needs an alias; `label_family` and `segments` describe their typed columns
    is_versioned    true if they are a version in a registry, and so have the column `version`
    scope           ['segment'] if its statistics and points are per segment, else []
    stores_points   true for a snapshot that holds its scorecard
    is_weighted     true for a tuned model that does not
    text_alpha      SQL for the smoothing of text, if tuning chose it
    written         the `text` of its settings, their `fingerprint` and their `revision`

    Returns none when dbt is only parsing or compiling and there is no model to read yet.
#}
{% macro _read_model(relation, version=none) %}
    {% if not execute %}
        {% do return(none) %}
    {% elif not sqlbayes._is_relation(relation) %}
        {% do sqlbayes._error("model must be the ref() or source() of a table built by sqlbayes.fit, not '" ~ relation ~ "'.") %}
    {% endif %}
    {% set table = sqlbayes._model_table(relation) %}
    {% set stored = sqlbayes._stored_model(table, version=version) %}
    {% if stored is not none and (flags.EMPTY or not stored.settings.placeholder) %}
        {% do return(stored.structure) %}
    {% elif not sqlbayes._is_running() %}
        {% do return(none) %}
    {% elif stored is none %}
        {% do sqlbayes._error(
            'the model ' ~ table.render() ~ ' is not built, or holds no batch. Run: dbt build -s ' ~ table.identifier ~ '+'
        ) %}
    {% endif %}
    {% do sqlbayes._refuse_placeholder(table) %}
{% endmacro %}


{# How a public macro starts: it refuses options that it does not know, reads its model and advises the planner. #}
{% macro _begin(name, relation, options, known) %}
    {% do sqlbayes._refuse_unknown(name, options if execute else {}, known + ['version']) %}
    {% set model = sqlbayes._read_model(relation, options.get('version')) %}
    {% if model is not none %}
        {% do sqlbayes._advise_planner() %}
    {% endif %}
    {% do return(model) %}
{% endmacro %}


{% macro _refuse_placeholder(table) %}
    {% do sqlbayes._error(
        table.render() ~ ' is a placeholder left by --empty. Train it: dbt build --full-refresh -s ' ~ table.identifier ~ '+'
    ) %}
{% endmacro %}


{# A unit test turns every ref into a CTE of fixture rows. The model's stands for the table that is built. #}
{% macro _model_table(relation) %}
    {% if not relation.is_cte %}
        {% do return(relation) %}
    {% endif %}
    {% set name = relation.identifier.replace('__dbt__cte__', '') %}
    {% if model.resource_type != 'unit_test' %}
        {% do sqlbayes._error("the model " ~ name ~ " is ephemeral. Give it materialized='table'.") %}
    {% endif %}
    {% do return(api.Relation.create(
        database=model.database, schema=var('sqlbayes_model_schema', model.schema), identifier=name,
    )) %}
{% endmacro %}


{# {settings, structure} of a model table, or none if it is missing or has no rows. #}
{% macro _stored_model(table, repairing=false, version=none) %}
    {% set format, types = sqlbayes._format(), {} %}
    {% for name, type in sqlbayes._types_of(table).items() %}
        {% do types.update({name.lower(): type}) %}
    {% endfor %}
    {% set families = sqlbayes._families(types) %}
    {% if not families %}
        {% do return(none) %}
    {% endif %}
    {% set name = table.render() %}
    {% set no_model = name ~ ' is not a model table. Pass the ref() of a model that calls sqlbayes.fit, or a macro such as boost or promote on its result.' %}
    {% if (['format_version', 'batch'] + format.columns | list) | reject('in', families) | list %}
        {% if families.get('format_version') in ['integer', 'fraction'] %}
            {% do sqlbayes._refuse_newer(name, run_query('select max(format_version) from ' ~ name).rows[0][0]) %}
        {% endif %}
        {% do sqlbayes._error(no_model) %}
    {% elif version is not none and not sqlbayes._is_registry(types) %}
        {% do sqlbayes._error(name ~ ' is not a registry, and has no versions. Remove version, or pass the model that calls sqlbayes.promote.') %}
    {% endif %}
    {% set rows = sqlbayes._version_rows(table, types, version) if sqlbayes._is_registry(types) else {'now': name, 'later': name} %}
    {% if rows is none %}
        {% do return(none) %}
    {% endif %}

    {# The prefix keeps a label such as '10' or 'null' from being read as anything but text. #}
    {% set text = sqlbayes._text_of('class_label', families.class_label) %}
    {% set category = sqlbayes._exact('category') %}
    {% set query %}
        select
            format_version, kind, settings, ':' || class_text, ':' || feature, ':' || category, revision,
            count(batch) - count(distinct batch) + greatest(count(*) - count(batch) - 1, 0) as repeats, dense_rank() over (order by class_label) as place
        from (
            select format_version, kind, settings, class_label, {{ text }} as class_text, feature, {{ category }} as category, batch,
                coalesce(value, 0) as revision
            from {{ rows.now }} as stored
            where kind in ('settings', 'class') or format_version > {{ format.version }}
                or (kind = 'categorical' and {{ category }} in ('true', 'false', '1', '0'))
        ) as outline
        group by format_version, kind, settings, class_label, class_text, feature, category, revision
    {% endset %}
    {% set variants, labels, truths = [], {}, {} %}
    {% for format_version, kind, settings, text, feature, category, revision, repeats, place in run_query(query).rows %}
        {% if format_version is none or not 1 <= format_version <= format.version %}
            {% do sqlbayes._refuse_newer(name, format_version) %}
            {% do sqlbayes._error(no_model) %}
        {% elif kind == 'class' %}
            {% do labels.update({text: {'text': text[1:], 'order': text if families.class_label in ['text', 'other'] else place | int}}) %}
        {% elif kind == 'categorical' %}
            {% set truth = 'digits' if category in [':1', ':0'] else 'words' %}
            {% do truths.update({feature[1:]: truth if truths.get(feature[1:], truth) == truth else none}) %}
        {% elif repeats > 0 and not repairing %}
            {% do sqlbayes._error(name ~ sqlbayes._doubled_batch()) %}
        {% else %}
            {% do variants.append({'text': settings, 'fingerprint': category[1:], 'revision': revision | int}) %}
        {% endif %}
    {% endfor %}
    {% if not variants %}
        {% do return(none) %}
    {% endif %}
    {% set written = variants | sort(attribute='revision') | last %}
    {% set settings = fromjson(written.text) %}
    {% for other in variants %}
        {% set theirs = fromjson(other.text) %}
        {% if theirs != settings and (other.revision == written.revision or sqlbayes._counting_settings(theirs) != sqlbayes._counting_settings(settings)) %}
            {% do sqlbayes._error(name ~ ' holds batches with different settings. Rebuild it with --full-refresh.') %}
        {% endif %}
    {% endfor %}
    {% if labels | length > format.max_classes %}
        {% do sqlbayes._error(name ~ ' has more than 1,000 classes. Merge rare labels and rebuild it with --full-refresh.') %}
    {% endif %}

    {% set segments = [] %}
    {% for column in sqlbayes._each('segment_#', range(1, settings.group_by | length + 1)) %}
        {% do segments.append({'sql': column, 'family': families[column]}) %}
    {% endfor %}
    {% set structure = dict(
        sqlbayes._with_features(settings, truths),
        truths=truths,
        written=written,
        settings=settings,
        table=sqlbayes._faded_rows(name, settings, types) if settings.half_life and settings.batch and not repairing else rows.later,
        is_versioned=sqlbayes._is_registry(types),
        batch_type=types.batch,
        name=table.identifier,
        classes=labels.values() | sort(attribute='order', case_sensitive=true) | map(attribute='text') | list,
        label_family=families.class_label,
        segments=segments,
        folded=false,
        scope=['segment'] if segments else [],
        stores_points=settings.get('points', false),
        is_weighted=settings.tuned and not settings.get('points'),
        text_alpha="(select max(value) from sqlbayes_model where kind = 'alpha')" if settings.tuned and not settings.get('boosted') else none,
    ) %}
    {% do return({'settings': settings, 'structure': sqlbayes._as_boosted(structure, settings.boosted) if settings.get('boosted') else structure}) %}
{% endmacro %}


{# A model as `boost`'s points read its cells: with a code for the `missing` ones, each token once, and `pairs` of their `parts`. #}
{% macro _as_boosted(model, boosted) %}
    {% set features = [] %}
    {% for feature in model.settings.features %}
        {% do features.append(dict(feature, missing=feature.missing or feature.name in boosted.missing, binary=true)) %}
    {% endfor %}
    {% set read = sqlbayes._with_features(dict(model.settings, features=features), model.truths, plain_lists=true) %}
    {% do return(sqlbayes._with_pairs(dict(model, features=read.features, groups=read.groups), boosted.pairs, boosted.parts)) %}
{% endmacro %}


{# A model as its statistics were counted, without what a learner added. #}
{% macro _as_counted(model) %}
    {% set settings = dict(model.settings) %}
    {% for learned in ['boosted', 'cutoffs'] %}
        {% do settings.pop(learned, none) %}
    {% endfor %}
    {% set read = sqlbayes._with_features(settings, model.truths) %}
    {% do return(dict(
        model, settings=settings, features=read.features, groups=read.groups,
        boosted=none, cutoffs=none, pairs=[], stores_points=false, is_weighted=false, text_alpha=none,
    )) %}
{% endmacro %}


{% macro _doubled_batch() %}
    {% do return(
        " holds a batch twice, as after two runs that overlapped. Train that batch again with unique_key='batch', "
        ~ 'or rebuild the model with --full-refresh.'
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
