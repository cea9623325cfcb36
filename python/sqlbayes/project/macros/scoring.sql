{# {alias in scored_rows: name in the data}. A file keeps only its row number, by which Python rejoins its cells. #}
{% macro kept_columns() %}
    {% set columns, kept = sqlbayes.describe_table(data_table()), {} %}
    {% for name in columns if request().keep is none %}
        {% do kept.update({'sqlbayes_kept_' ~ loop.index: name}) %}
    {% endfor %}
    {% for name in request().keep or [] %}
        {% do kept.update({'sqlbayes_kept_' ~ loop.index: find_column(name, columns)}) %}
    {% endfor %}
    {% do return(kept) %}
{% endmacro %}


{#
    Select items for the label, as it stands and in the type that it had in training, and for the weights if the data
    has them.
#}
{% macro label_columns(trained, columns) %}
    {% set name = find_column(trained.label, columns) %}
    {% set label = sqlbayes.quote(name) %}
    {% set as_it_stands = label ~ ' as sqlbayes_label' %}
    {% if trained.label_family == 'text' %}
        {% set label = columns[name].text %}
    {% elif columns[name].family == 'text' and trained.label_family != 'other' %}
        {% set is_boolean = trained.label_family == 'boolean' %}
        {% set label = 'cast(' ~ label ~ ' as boolean)' if is_boolean else columns[name].number %}
    {% endif %}
    {% set weight = trained.sample_weight and match_column(trained.sample_weight, columns) %}
    {% set weights = [sqlbayes.quote(weight) ~ ' as ' ~ sqlbayes.quote(trained.sample_weight)] if weight else [] %}
    {% do return([as_it_stands, label ~ ' as ' ~ sqlbayes.quote(trained.label)] + weights) %}
{% endmacro %}


{# The model's column of weights, `weight`, if it has one and `rows` do too. #}
{% macro weight_in(rows, weight) %}
    {% do return(weight if weight and match_column(weight, sqlbayes.describe_table(rows)) else none) %}
{% endmacro %}


{# The kept columns under their own names, then `added` ({name: expression}) under the requested prefix. #}
{% macro result_columns(added) %}
    {% set selected, taken = [], [] %}
    {% for alias, name in kept_columns().items() %}
        {% do selected.append('results.' ~ alias ~ ' as ' ~ sqlbayes.quote(name)) %}
        {% do taken.append(name | lower) %}
    {% endfor %}
    {% for stem, expression in added.items() %}
        {% set name = request().added_prefix ~ stem %}
        {% if name | lower in taken %}
            {% do refuse(
                request().where ~ " already has a column '" ~ name ~ "'. "
                ~ 'Pass a prefix for the new ones, as in ' ~ request().flags.prefix ~ '.'
            ) %}
        {% endif %}
        {% set is_plain = modules.re.fullmatch('[a-z_][a-z0-9_]*', name) %}
        {% do selected.append(expression ~ ' as ' ~ (name if is_plain else sqlbayes.quote(name))) %}
    {% endfor %}
    {% do return(selected | join(', ')) %}
{% endmacro %}


{# Writes a warehouse's results to a CSV file for Python. dbt holds them in memory meanwhile, hence the limit. #}
{% macro download(relation) %}
    {% set rows = run_query('select * from ' ~ relation ~ ' limit ' ~ (request().max_download + 1)) %}
    {% if rows | length > request().max_download %}
        {% set message = 'the result has more than {:,} rows. Leave it in the warehouse with {}.' %}
        {% do refuse(message.format(request().max_download, request().flags.into)) %}
    {% endif %}
    {% do rows.to_csv(request().download) %}
    {% do send('downloaded', sqlbayes.describe_table(relation)) %}
{% endmacro %}


{#
    A query of the features of which the model knows no value in `rows`. Each `has_values` there, or else it `is_lost`
    if so many rows would hardly all lack it by chance, as five would not where training had no gaps.
#}
{% macro unrecognised(rows) %}
    {% set trained, checked, coded = model_table(), [], [] %}
    {% set features = sqlbayes.describe(trained).features | rejectattr('part', 'eq', 'missing') %}
    {% for feature in features | unique(attribute='column', case_sensitive=true) %}
        {% do checked.append(sqlbayes.literal(feature.name)) %}
        {# A new month is no sign of a misread column. #}
        {% do coded.append(checked[-1]) if feature.kind in ['categorical', 'text', 'tags'] and not feature.part %}
    {% endfor %}
    {% set is_coded = 'feature in (' ~ coded | join(', ') ~ ')' if coded else 'false' %}
select feature, has_values, is_lost
from (
    select
        feature, min(missing_share) < 1 as has_values,
        coalesce(min(case when missing_share < 1 then unseen_share end), 1) > 1 - 1e-12 as is_unseen,
        min(missing_share) = 1
            and max(row_count) * ln(greatest(max(training_missing_share), 0.2)) < ln(0.001) as is_lost
    from ({{ sqlbayes.drift(trained, rows, weighted=false) }}) as drifted
    cross join (select count(*) as row_count from {{ rows }}) as counted
    where {{ 'feature in (' ~ checked | join(', ') ~ ')' if checked else 'false' }}
    group by feature
) as shares
where is_lost or (is_unseen and {{ is_coded }})
{% endmacro %}
