{# What each cell adds to the log odds of one class, the `favoured`, against its strongest rival. #}

{# The `steps` of `_decided` with the column `rival`. The favoured class is the `positive` one, or else the choice. #}
{% macro _with_rival(plan, steps, positive) %}
    {% set favoured = positive or steps.choice %}
    {% do return(dict(sqlbayes._with_next_class(plan, steps, 'rival', [favoured]), favoured=favoured | string)) %}
{% endmacro %}


{# NULL where either class is ruled out. When every class is, the priors decide alone. #}
{% macro _contribution(plan, in_favour, opposed, is_feature='true') -%}
    {%- set impossible = sqlbayes._bounds().impossible -%}
    {%- if plan.can_vanish -%}
        case
            when least({{ in_favour }}, {{ opposed }}) < {{ impossible }} then null
            when best < {{ impossible }} and {{ is_feature }} then 0
            else {{ in_favour }} - {{ opposed }}
        end
    {%- else -%}
        {{ in_favour }} - {{ opposed }}
    {%- endif -%}
{%- endmacro %}


{#
    For a narrow plan, after the `steps` of `_with_rival`: CTEs ending in sqlbayes_contributions, with row_key,
    choice, rival, feature (NULL for the prior), feature_value and contribution.
#}
{% macro _contributions(plan, steps) %}
sqlbayes_rivals as (
    select
        row_key, max(best) as best, max({{ steps.choice }}) as choice,
        max({{ steps.favoured }}) as favoured, max(rival) as rival
    from sqlbayes_{{ steps.last }}
    group by row_key
),

sqlbayes_sides as (
    select
        rivals.row_key, rivals.best, rivals.choice, rivals.rival, terms.feature, terms.feature_value,
        sum(case when terms.class_index = rivals.favoured then coalesce(terms.term, 0) end) as in_favour,
        sum(case when terms.class_index = rivals.rival then coalesce(terms.term, 0) end) as opposed
    from sqlbayes_terms as terms
    inner join sqlbayes_rivals as rivals on rivals.row_key = terms.row_key
    where terms.class_index in (rivals.favoured, rivals.rival)
    group by 1, 2, 3, 4, 5, 6
),

sqlbayes_contributions as (
    select sides.*, case when opposed is not null then
        {{ sqlbayes._contribution(plan, 'in_favour', 'opposed', 'feature is not null') }}
    end as contribution
    from sqlbayes_sides as sides
),
{% endmacro %}
