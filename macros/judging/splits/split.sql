{#
    Returns the source's columns and `split`: 'train', 'holdout', 'gap', or 'unlabelled' where the label is NULL. The
    holdout is about `share` of the labelled rows: the latest by `time`, or else whole keys, or else rows with their copies.
#}
{% macro split(source, label, key=none, time=none, horizon=0, share=0.2, sample_weight=none, exclude=[], name='split') %}
    {% set plan = sqlbayes._split_plan('split', source, label, key, time, horizon, share, sample_weight, exclude, kwargs) %}
    {% if plan is none %}
        {% do return(sqlbayes._unbuilt('split needs dbt run or dbt build')) %}
    {% elif sqlbayes._name('name', name) | lower in plan.source.columns | map('lower') %}
        {% do sqlbayes._error(
            plan.source.name ~ " already has a column '" ~ name ~ "'. Give split's another name, as in name='side'."
        ) %}
    {% endif %}
    {% set plan, census = sqlbayes._checked_split(plan) %}
    {% do sqlbayes._log_split(plan, census) %}

    {% set selected = [] %}
    {% for column in plan.source.columns %}
        {% set is_shared = plan.shares_counts and column == sqlbayes._find_column(plan.source, sample_weight) %}
        {% set value = 'sqlbayes_weight' if is_shared else 'sqlbayes_column_' ~ loop.index %}
        {% do selected.append(value ~ ' as ' ~ sqlbayes._quote(column)) %}
    {% endfor %}
    {% set query %}{% call sqlbayes._query('split') %}
{{ sqlbayes._sides(plan) }}
select
    {{ sqlbayes._list(selected, 4) }},
    {{ sqlbayes._cast('side', 'text') }} as {{ sqlbayes._output_name(name) }}
from sqlbayes_sides
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# Returns what each side of that `split` gets, as a mapping (see `_split_census`), or none while it cannot be read. #}
{% macro split_figures(source, label, key=none, time=none, horizon=0, share=0.2, sample_weight=none, exclude=[]) %}
    {% set plan = sqlbayes._split_plan(
        'split_figures', source, label, key, time, horizon, share, sample_weight, exclude, kwargs,
    ) %}
    {% if plan is none %}
        {% do return(none) %}
    {% endif %}
    {% set census, classes = sqlbayes._checked_split(plan)[1], [] %}
    {% for own in census.classes %}
        {% do classes.append({
            'class_label': own.class_label, 'train': own.train, 'holdout': own.holdout, 'gap': own.gap,
            'train_units': own.train_units, 'holdout_units': own.holdout_units,
        }) %}
    {% endfor %}
    {% do return({
        'classes': classes, 'unlabelled': census.unlabelled, 'undated': census.undated, 'copies': census.copies,
        'first_time': census.first_time,
    }) %}
{% endmacro %}


{#
    The checked arguments of a split, or none if its source cannot be read yet.

    source, label, time     a `_visible` source, and columns of it. `time` may be none.
    key                     the names of the key columns
    sample_weight, share    as given
    horizon                 in seconds, or in the time's own units if that is a number
    compared                without a key or a time, {column: form} for those by which rows are compared: see `_repeats`
    limit                   a draw below it is held out...
    held, trained           ...but for these, which go to the holdout and to training whatever they are
    shares_counts           true for a table of counts, whose rows go to both sides with a part of their weight
#}
{% macro _split_plan(owner, source, label, key, time, horizon, share, sample_weight, exclude, unknown) %}
    {% if not execute %}
        {% do return(none) %}
    {% endif %}
    {% do sqlbayes._refuse_unknown(owner, unknown, ['key', 'time', 'horizon', 'share', 'sample_weight', 'exclude']) %}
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
        'source': source, 'label': label, 'key': key, 'time': time, 'sample_weight': sample_weight, 'share': share,
        'horizon': sqlbayes._horizon_in(time, horizon, seconds) if seconds else 0,
        'compared': {} if key or time else sqlbayes._compared_columns(source, label, roles),
        'limit': (share * sqlbayes._draw_range()) | round | int, 'held': [], 'trained': [], 'shares_counts': false,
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


{# The columns that `auto` would learn from. It leaves ids out, so a copy is found even if it has a number of its own. #}
{% macro _compared_columns(source, label, roles) %}
    {% set compared = {} %}
    {% for column in sqlbayes._suggestions(source, label.name, roles) if column.kind %}
        {% set is_number = source.columns[column.column_name] != 'integer' and column.kind == 'binned' %}
        {% do compared.update({column.column_name: 'prose' if column.kind == 'text' else 'number' if is_number else 'code'}) %}
    {% endfor %}
    {% do return(compared) %}
{% endmacro %}
