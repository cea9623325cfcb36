{# {alias in scored_rows: name in the data}. A file keeps only its row number, by which Python rejoins its cells. #}
{% macro kept_columns() %}
    {% set columns, kept = sqlbayes._columns_of(data_table()), {} %}
    {% for name in columns if request().keep is none %}
        {% do kept.update({'sqlbayes_kept_' ~ loop.index: name}) %}
    {% endfor %}
    {% for name in request().keep or [] %}
        {% do kept.update({'sqlbayes_kept_' ~ loop.index: find_column(name, columns)}) %}
    {% endfor %}
    {% do return(kept) %}
{% endmacro %}


{# Select items for the label, as it stands and in the type that it had in training, and for the weights if the data has them. #}
{% macro label_columns(trained, columns) %}
    {% set name = find_column(trained.label, columns) %}
    {% set label = sqlbayes._quote(name) %}
    {% set as_it_stands = label ~ ' as sqlbayes_label' %}
    {% if trained.label_family == 'text' %}
        {% set label = sqlbayes._text_of(label, columns[name]) %}
    {% elif columns[name] == 'text' and trained.label_family != 'other' %}
        {% set label = 'cast(' ~ label ~ ' as boolean)' if trained.label_family == 'boolean' else sqlbayes._cast(label, 'double') %}
    {% endif %}
    {% set weights = [sqlbayes._quote(trained.sample_weight)] if trained.sample_weight in columns else [] %}
    {% do return([as_it_stands, label ~ ' as ' ~ sqlbayes._quote(trained.label)] + weights) %}
{% endmacro %}


{# The kept columns under their own names, then `added` ({name: expression}) under the requested prefix. #}
{% macro result_columns(added) %}
    {% set selected, taken = [], [] %}
    {% for alias, name in kept_columns().items() %}
        {% do selected.append('results.' ~ alias ~ ' as ' ~ sqlbayes._quote(name)) %}
        {% do taken.append(name | lower) %}
    {% endfor %}
    {% for stem, expression in added.items() %}
        {% set name = request().added_prefix ~ stem %}
        {% if name | lower in taken %}
            {% do refuse(request().where ~ " already has a column '" ~ name ~ "'. Pass a prefix for the new ones, as in --prefix new_.") %}
        {% endif %}
        {% do selected.append(expression ~ ' as ' ~ sqlbayes._output_name(name)) %}
    {% endfor %}
    {% do return(sqlbayes._show_newlines(selected | join(', '))) %}
{% endmacro %}


{# Writes a warehouse's results to a CSV file for Python. dbt holds them in memory meanwhile, hence the limit. #}
{% macro download(relation) %}
    {% set rows = run_query('select * from ' ~ relation ~ ' limit ' ~ (request().max_download + 1)) %}
    {% if rows | length > request().max_download %}
        {% do refuse('the result has more than {:,} rows. Leave it in the warehouse with --into TABLE.'.format(request().max_download)) %}
    {% endif %}
    {% do rows.to_csv(request().download) %}
    {% do send('downloaded', sqlbayes._columns_of(relation).items() | list) %}
{% endmacro %}


{# Those of `features` of which the model knows no value in `rows`, each with whether it `has_values` there. #}
{% macro unrecognised(trained, rows, features) %}
    {% if not features %}
        {% do return([]) %}
    {% endif %}
    {% set query %}
        select feature, count(unseen_share) as has_values
        from (
            select feature, case when missing_share < 1 then unseen_share end as unseen_share
            from ({{ sqlbayes.drift(trained, rows, weighted=false) }}) as drifted
        ) as shares
        group by feature
        having coalesce(min(unseen_share), 1) > 1 - 1e-12
        order by feature
    {% endset %}
    {% do return(fetch(query) | selectattr('feature', 'in', features) | list) %}
{% endmacro %}
