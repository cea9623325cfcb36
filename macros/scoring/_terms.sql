{# The points that one cell earns for one class. Both layouts use these. #}

{# The columns that a group's cells read from the scorecard's row that has no category. #}
{% macro _formula_names(model, group) %}
    {% if group.cell == 'tokens' %}
        {% do return(group.coefficients | reject('eq', 'shared') | list) %}
    {% endif %}
    {% do return(['points'] + group.coefficients if not group.is_coded or model.unseen == 'smooth' else []) %}
{% endmacro %}


{#
    The points of the cell x, or NULL if it is skipped. `formula` has an expression for each of `_formula_names`.
    `found` has the `points` of a known code, or their sum over a list, with the count of its `required` codes.
#}
{% macro _term(group, x, formula, found={}) %}
    {% set bounds = sqlbayes._bounds() %}
    {% if group.cell == 'number' %}
        {% do return(formula.points ~ ' - ' ~ sqlbayes._scaled_square(x ~ ' - ' ~ formula.center, formula.scale)) %}
    {% elif group.cell == 'amount' %}
        {# Never an overflow or an underflow, and a negative amount is skipped. #}
        {% do return(
            formula.points ~ ' + case when ' ~ x ~ ' > 1e-100 then case when ' ~ formula.slope ~ ' < ' ~ bounds.impossible ~ ' then ' ~ formula.slope
            ~ ' else least(' ~ x ~ ', 1e100) * ' ~ formula.slope ~ ' end when ' ~ x ~ ' >= 0 then 0 end'
        ) %}
    {% elif not formula %}
        {% do return(found.points) %}
    {% elif group.cell != 'tokens' %}
        {% do return('case when ' ~ x ~ ' is not null then coalesce(' ~ found.points ~ ', ' ~ formula.points ~ ') end') %}
    {% endif %}
    {% set unmet = ' + case when ' ~ formula.required ~ ' > coalesce(' ~ found.required ~ ', 0) then ' ~ bounds.log_zero ~ ' else 0 end'
        if 'required' in formula else '' %}
    {% do return('case when ' ~ x ~ ' is not null then ' ~ formula.base ~ ' + coalesce(' ~ found.points ~ ', 0)' ~ unmet ~ ' end') %}
{% endmacro %}


{# 1 if the cell x counts in unseen_features, else 0; or none if it never does. `match` is NULL for a new code. #}
{% macro _unseen(group, x, match) %}
    {% set condition = {'category': '@ is null and # is not null', 'bin': '@ is null and # is not null', 'amount': '# < 0'}.get(group.cell) %}
    {% do return('case when ' ~ condition.replace('#', x).replace('@', match or '') ~ ' then 1 else 0 end' if condition else none) %}
{% endmacro %}


{# 1 for a row whose segment the model does not know, so that all segments pooled score it; otherwise 0. #}
{% macro _is_pooled(segment) %}
    {% do return('case when ' ~ segment ~ " = 'all' then 1 else 0 end") %}
{% endmacro %}


{# {name: template with the name in place of @}. #}
{% macro _references(names, template) %}
    {% set references = {} %}
    {% for name in names %}
        {% do references.update({name: template.replace('@', name)}) %}
    {% endfor %}
    {% do return(references) %}
{% endmacro %}
