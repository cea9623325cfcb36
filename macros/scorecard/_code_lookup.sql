{#
    Looks up the codes in `codes.category` for every class. The scorecard is sparse: a class that has no row `own` for
    a known category takes its row without one, `usual`. Returns the `joins` and the `points`, which hold if `known`.
#}
{% macro _code_lookup(model, group, relation, join='inner') %}
    {% set keys, shared = model.scope + ['feature'], 'shared' in group.coefficients %}
    {% set joins %}
    {{ join }} join (
        select {{ keys | join(', ') }}, category{{ ', max(shared) as shared' if shared }}
        from {{ relation }} where category is not null group by {{ keys | join(', ') }}, category
    ) as known {{ sqlbayes._on('known', 'codes', keys + ['category']) }}
    inner join {{ relation }} as usual {{ sqlbayes._on('usual', 'codes', keys) }} and usual.category is null
    left join {{ relation }} as own {{ sqlbayes._on('own', 'codes', keys + ['category']) }}
        and own.class_index = usual.class_index
    {% endset %}
    {% set points %}coalesce(own.points, usual.points{{ ' + known.shared' if shared }}){% endset %}
    {% do return({'joins': joins | trim, 'points': points}) %}
{% endmacro %}


{# `_code_lookup` with `rows`, a FROM clause that has every known code for every class, and the type's code_table. #}
{% macro _every_code(model, group, relation) %}
    {% set lookup = sqlbayes._code_lookup(model, group, relation) %}
    {% set rows %}
    (select distinct {{ (model.scope + ['feature', 'category']) | join(', ') }} from {{ relation }}) as codes
    {{ lookup.joins }}
    {% if group.type.code_table %}
    left join {{ group.cte }}_bins as bins {{ sqlbayes._on('bins', 'codes', ['feature', 'category']) }}
    {% endif %}
    {% endset %}
    {% do return(dict(lookup, rows=rows | trim)) %}
{% endmacro %}
