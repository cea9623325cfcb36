{#
    CTEs ending in sqlbayes_choices, one row per scored row with unseen, choice (a class_index) and probability. It has
    confident and set_size if the model has their cut-offs, and what is `asked` for:

    wanted     the classes that get a column p_<index>
    positive   the class that gets log_odds, or none
    top        the last place that gets choice_<place> and probability_<place>
    reasons    how many get reason_<place> and contribution_<place>
#}
{% macro _choices(plan, decision, asked) %}
{% set state = namespace(steps=sqlbayes._decided(plan, decision, asked.positive)) %}
{% set choice, cutoffs = state.steps.choice, sqlbayes._cutoff_names(plan.model) %}
{% set keys = plan.carried | list if plan.wide else ['row_key'] %}
{# The leader's odds are 1, up to a tie's rounding. Beside other probabilities they are looked up, to be equal. #}
{% set columns = {
    'unseen': sqlbayes._once(plan, 'unseen'),
    'choice': sqlbayes._once(plan, choice),
    'probability': sqlbayes._of_class(plan, choice, 'odds@ / total') if decision or asked.wanted
        else sqlbayes._once(plan, '1 / total'),
} %}
{% for index in asked.wanted %}
    {% set probability = sqlbayes._of_class(plan, index, 'odds@ / total') %}
    {% do columns.update({'p_' ~ index: probability if plan.wide else 'coalesce(' ~ probability ~ ', 0)'}) %}
{% endfor %}
{% if asked.positive %}
    {% do columns.update({'log_odds': sqlbayes._of_class(plan, asked.positive, sqlbayes._log_odds())}) %}
{% endif %}
{% for place in range(2, asked.top + 1) %}
    {% set name, taken = 'choice_' ~ place, [choice] + sqlbayes._each('choice_#', range(2, place)) %}
    {% set state.steps = sqlbayes._with_next_class(plan, state.steps, name, taken) %}
    {% do columns.update({
        name: sqlbayes._once(plan, name), 'probability_' ~ place: sqlbayes._of_class(plan, name, 'odds@ / total'),
    }) %}
{% endfor %}
{% if 'confidence' in cutoffs %}
    {% set cutoff = sqlbayes._once(plan, 'cutoff_confidence') %}
    {% do columns.update({'confident': sqlbayes._reaches(columns.probability, cutoff)}) %}
{% endif %}
{% if 'coverage' in cutoffs %}
    {% set members = sqlbayes._all_classes(plan, 'case when ' ~ sqlbayes._in_set() ~ ' then 1 else 0 end') %}
    {% do columns.update({'set_size': members if plan.wide else 'sum(' ~ members ~ ')'}) %}
{% endif %}
{% set steps = sqlbayes._reasons(plan, state.steps, asked.positive, asked.reasons) if asked.reasons
    else dict(state.steps, columns={}, join='') %}
{{ steps.ctes }}
sqlbayes_choices as (
    select {{ sqlbayes._row(keys + sqlbayes._aliased(dict(columns, **steps.columns))) }} from sqlbayes_{{ steps.last }}
    {{ steps.join }}
    {{ 'group by row_key' if not plan.wide }}
),
{% endmacro %}
