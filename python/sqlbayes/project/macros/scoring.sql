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
    {% set weights = [sqlbayes.quote(trained.sample_weight)] if trained.sample_weight in columns else [] %}
    {% do return([as_it_stands, label ~ ' as ' ~ sqlbayes.quote(trained.label)] + weights) %}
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


{# A query of the features of which the model knows no value in `rows`, each with whether it `has_values` there. #}
{% macro unrecognised(rows) %}
    {% set trained, names = model_table(), [] %}
    {% set features = sqlbayes.describe(trained).features %}
    {# A new month is no sign of a misread column, so the parts of columns are not checked. #}
    {% for feature in features if feature.kind in ['categorical', 'text', 'tags'] and not feature.part %}
        {% do names.append(sqlbayes.literal(feature.name)) %}
    {% endfor %}
    {% if not names %}
        {% do return("select 'none' as feature, 0 as has_values from " ~ rows ~ ' where false') %}
    {% endif %}
select feature, count(unseen_share) as has_values
from (
    select feature, case when missing_share < 1 then unseen_share end as unseen_share
    from ({{ sqlbayes.drift(trained, rows, weighted=false) }}) as drifted
    where feature in ({{ names | join(', ') }})
) as shares
group by feature
having coalesce(min(unseen_share), 1) > 1 - 1e-12
{% endmacro %}
