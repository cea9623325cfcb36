{#
    The checked arguments of a split, or none if its source cannot be read yet.

    source, label, time     a `_visible` source, and columns of it. `time` may be none.
    key                     the names of the key columns
    sample_weight, share    as given
    horizon                 in seconds, or in the time's own units if that is a number
    compared                without a key or a time, {column: form} for those by which rows are compared: see `_repeats`
    limit                   a draw below it is held out
    held, trained           the draws that go to the holdout and to training, whatever the limit
    shares_counts           true for a table of counts, whose rows go to both sides with a part of their weight

    _remedies.sql may change the last four.
#}
{% macro _split_plan(owner, source, label, key, time, horizon, share, sample_weight, exclude, unknown) %}
    {% if not execute %}
        {% do return(none) %}
    {% endif %}
    {% set known = ['key', 'time', 'horizon', 'share', 'sample_weight', 'exclude'] %}
    {% do sqlbayes._refuse_unknown(owner, unknown, known + (['name'] if owner == 'split' else [])) %}
    {% set key, share = sqlbayes._names('key', key), sqlbayes._real('share', share, 0, 1) %}
    {% set seconds = sqlbayes._seconds('horizon', horizon) %}
    {% if share in [0, 1] %}
        {% do sqlbayes._error('share must be above 0 and below 1, so that both sides get rows.') %}
    {% elif seconds and time is none %}
        {% do sqlbayes._error('horizon needs time, the column that tells when a row was. Add it, or remove horizon.') %}
    {% endif %}
    {% set source = sqlbayes._visible(source, owner) %}
    {% if source is none %}
        {% do return(none) %}
    {% endif %}

    {% set label = sqlbayes._column(source, sqlbayes._name('label', label), 'the label') %}
    {% set roles = sqlbayes._roles(source, {
        'excluded': sqlbayes._names('exclude', exclude), 'key': key,
        'time': [] if time is none else [sqlbayes._name('time', time)],
        'sample_weight': [] if sample_weight is none else [sqlbayes._name('sample_weight', sample_weight)],
    }) %}
    {% if roles.get(label.name, 'excluded') != 'excluded' %}
        {% do sqlbayes._error("the label '" ~ label.name ~ "' cannot be the " ~ roles[label.name] ~ ' too.') %}
    {% endif %}
    {% do roles.update({label.name: 'the label'}) %}
    {% set time = none if time is none else sqlbayes._column(source, time, 'time') %}
    {% do return({
        'source': source,
        'label': label,
        'time': time,
        'key': key,
        'sample_weight': sample_weight,
        'share': share,
        'horizon': sqlbayes._horizon_in(time, horizon, seconds) if seconds else 0,
        'compared': {} if key or time else sqlbayes._compared_columns(source, label, roles),
        'limit': (share * sqlbayes._draw_range()) | round | int,
        'held': [],
        'trained': [],
        'shares_counts': false,
    }) %}
{% endmacro %}


{% macro _horizon_in(time, horizon, seconds) %}
    {% if sqlbayes._is_moment(time) %}
        {% do return(seconds) %}
    {% elif sqlbayes._is_numeric(time.family) and horizon is number %}
        {% do return(horizon) %}
    {% endif %}
    {% do sqlbayes._error(
        "a horizon of '" ~ horizon ~ "' needs a time that is a date or a timestamp, and '" ~ time.name ~ "' is "
        ~ time.type ~ '. Cast it upstream.'
    ) %}
{% endmacro %}


{# The columns that `auto` would learn from. It leaves ids out, so a copy is found even if it has its own number. #}
{% macro _compared_columns(source, label, roles) %}
    {% set compared = {} %}
    {% for column in sqlbayes._suggestions(source, label.name, roles) if column.kind %}
        {% set is_number = source.columns[column.column_name] != 'integer' and column.kind == 'binned' %}
        {% set form = 'prose' if column.kind == 'text' else 'number' if is_number else 'code' %}
        {% do compared.update({column.column_name: form}) %}
    {% endfor %}
    {% do return(compared) %}
{% endmacro %}
