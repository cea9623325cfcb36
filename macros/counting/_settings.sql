{#
    `fit`'s arguments, checked and put in the form that a model table stores as JSON: see `_complete_settings`.
    `arguments.chosen` are the columns that `auto` added, and `stored` is the model that an incremental run continues.
#}
{% macro _settings(label, arguments, source, stored) %}
    {% if arguments.bins is none or arguments.bins is mapping %}
        {% set bins = 64 if arguments.auto else 32 %}
    {% else %}
        {% set bins = sqlbayes._whole('bins', arguments.bins, 2, 1000) %}
    {% endif %}
    {% set optional = {'auto': arguments.chosen} if arguments.auto else {} %}
    {% if arguments.half_life is not none %}
        {% if arguments.batch is none %}
            {% do sqlbayes._error('half_life needs batch, the column that tells how old a row is. Add it.') %}
        {% endif %}
        {% do optional.update({'half_life': sqlbayes._real('half_life', arguments.half_life, 1e-9, 1e100)}) %}
    {% endif %}
    {% set edges = sqlbayes._given_edges(arguments.bin_edges, sqlbayes._names('binned', arguments.binned)) %}
    {% do optional.update({'auto_edges': edges.auto} if edges.auto else {}) %}
    {% do optional.update(sqlbayes._who_and_when(source, label, arguments.key, arguments.time)) %}
    {% do return(dict(optional, **{
        'label': sqlbayes._name('label', label),
        'features': sqlbayes._listed_features(arguments, source, stored),
        'alpha': sqlbayes._real('alpha', arguments.alpha, 0, 1e100),
        'priors': sqlbayes._given_priors(arguments.priors),
        'unseen': sqlbayes._choice('unseen', arguments.unseen, ['skip', 'smooth']),
        'variance': sqlbayes._choice('variance', arguments.variance, ['population', 'sample']),
        'var_smoothing': sqlbayes._real('var_smoothing', arguments.var_smoothing, 0),
        'bins': bins,
        'bin_edges': edges.given,
        'sample_weight': none if arguments.sample_weight is none
            else sqlbayes._name('sample_weight', arguments.sample_weight),
        'group_by': sqlbayes._names('group_by', arguments.group_by),
        'batch': none if arguments.batch is none else sqlbayes._name('batch', arguments.batch),
        'tuned': false,
        'placeholder': false,
    })) %}
{% endmacro %}


{# The settings `key` and `time`, where given. They change no count, and tell the learners how to deal rows. #}
{% macro _who_and_when(source, label, key, time) %}
    {% set given = {
        'key': sqlbayes._names('key', key),
        'time': [] if time is none else [sqlbayes._name('time', time)],
    } %}
    {% set settings = {} %}
    {% for role, names in given.items() if names %}
        {% for name in names if sqlbayes._column(source, name, role).name == sqlbayes._find_column(source, label) %}
            {% do sqlbayes._error("the label '" ~ label ~ "' cannot be the " ~ role ~ ' too.') %}
        {% endfor %}
        {% do settings.update({role: names if role == 'key' else time}) %}
    {% endfor %}
    {% do return(settings) %}
{% endmacro %}


{# None, 'uniform' or {class as text: probability}. #}
{% macro _given_priors(priors) %}
    {% if priors is none or priors == 'uniform' %}
        {% do return(priors) %}
    {% elif priors is not mapping %}
        {% do sqlbayes._error(
            "priors must be 'uniform' or a mapping such as {'yes': 0.1, 'no': 0.9}, not '" ~ priors ~ "'."
        ) %}
    {% endif %}
    {% set shares = {} %}
    {% for class_label, share in priors.items() %}
        {% set checked = sqlbayes._real("priors['" ~ class_label ~ "']", share, 0, 1) %}
        {% do shares.update({sqlbayes._class_text(class_label): checked}) %}
    {% endfor %}
    {% set total = shares.values() | sum %}
    {% if (total - 1) | abs > 1e-6 %}
        {% do sqlbayes._error('priors must sum to 1, and these sum to ' ~ total | round(9) ~ '.') %}
    {% endif %}
    {% do return(shares) %}
{% endmacro %}


{# A column may have one role. `batch` only says where statistics are kept, so it may repeat any but the label. #}
{% macro _refuse_repeats(source, settings) %}
    {% set uses = [(settings.label, 'label')] %}
    {% for feature in settings.features if sqlbayes._stands_for_column(feature) %}
        {% do uses.append((feature.column, 'dates') if feature.part else (feature.name, feature.kind)) %}
    {% endfor %}
    {% for name in settings.group_by %}
        {% do uses.append((name, 'group_by')) %}
    {% endfor %}
    {% if settings.sample_weight %}
        {% do uses.append((settings.sample_weight, 'sample_weight')) %}
    {% endif %}
    {% if settings.batch == settings.label %}
        {% do uses.append((settings.batch, 'batch')) %}
    {% endif %}
    {% set roles = {} %}
    {% for name, role in uses %}
        {% set column = sqlbayes._find_column(source, name) or name %}
        {% if column in roles %}
            {% do sqlbayes._error(
                "the column '" ~ name ~ "' is listed twice, under " ~ roles[column]
                ~ ' and under ' ~ role ~ '. Keep one.'
            ) %}
        {% endif %}
        {% do roles.update({column: role}) %}
    {% endfor %}
{% endmacro %}
