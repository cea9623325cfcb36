{#
    The `count` largest contributions that speak for the favoured class. Returns the `steps` with more `ctes`, and for
    sqlbayes_choices the `columns` reason_<place> and contribution_<place> and the `join` that they need.
#}
{% macro _reasons(plan, steps, positive, count) %}
    {% set steps, places = sqlbayes._with_rival(plan, steps, positive), range(1, count + 1) | list %}
    {% set reasons = (sqlbayes._wide_reasons if plan.wide else sqlbayes._narrow_reasons)(plan, steps, places) %}
    {% do return(dict(reasons, ctes=steps.ctes ~ reasons.ctes)) %}
{% endmacro %}


{% macro _narrow_reasons(plan, steps, places) %}
    {% set columns, pivots = {}, [] %}
    {% for place in places %}
        {% for name in ['reason', 'contribution'] %}
            {% set column = name ~ '_' ~ place %}
            {% do pivots.append('max(case when place = ' ~ place ~ ' then ' ~ name ~ ' end) as ' ~ column) %}
            {% do columns.update({column: 'max(' ~ column ~ ')'}) %}
        {% endfor %}
    {% endfor %}
    {% set ctes %}
{{ sqlbayes._contributions(plan, steps) }}
sqlbayes_reasons as (
    select row_key as reasoned, {{ sqlbayes._list(pivots) }}
    from (
        select
            row_key, feature || ' = ' || feature_value as reason, contribution,
            row_number() over (
                partition by row_key
                order by
                    {{ sqlbayes._rounded('least(contribution, 1e290)') }} desc,
                    {{ sqlbayes._byte_order('feature') }}, {{ sqlbayes._byte_order('feature_value') }}
            ) as place
        from sqlbayes_contributions
        where contribution > 1e-12 and feature_value is not null
    ) as ranked
    where place <= {{ places | length }}
    group by row_key
),
    {% endset %}
    {% set join = 'left join sqlbayes_reasons on reasoned = row_key' %}
    {% do return({'ctes': ctes, 'last': steps.last, 'columns': columns, 'join': join}) %}
{% endmacro %}


{#
    No row is sorted. Each place takes the greatest contribution that is left, and of equal ones that of the first name.
    left_<place>_<slot> is what a feature has left to offer at that place, and slot_<place> the feature that takes it.
#}
{% macro _wide_reasons(plan, steps, places) %}
    {% set features = (plan.model.features + (plan.model.pairs or [])) | sort(attribute='name', case_sensitive=true) %}
    {% set contributions, texts, columns, slots = [], [], {}, range(1, features | length + 1) | list %}
    {% for feature in features %}
        {% set term = 'term_' ~ feature.alias ~ '_@' %}
        {% set in_favour = sqlbayes._of_class(plan, steps.favoured, term) %}
        {% set contribution = sqlbayes._contribution(plan, in_favour, sqlbayes._of_class(plan, 'rival', term)) %}
        {% do contributions.append('coalesce(' ~ contribution ~ ', 0) as left_1_' ~ loop.index) %}
        {% do texts.append(sqlbayes._literal(feature.name ~ ' = ') ~ ' || ' ~ feature.type.shown(feature)) %}
    {% endfor %}
    {% set ctes %}
{{ sqlbayes._step('left_1', steps.last, contributions) }}
{% for place in places %}
    {% set left, left_next = 'left_' ~ place, 'left_' ~ (place + 1) %}
    {% set strongest, slot = 'strongest_' ~ place, 'slot_' ~ place %}
    {% set greatest = sqlbayes._extreme('greatest', sqlbayes._each(left ~ '_#', slots)) %}
    {% set branch %}when {{ left }}_# >= {{ strongest }} - 1e-12 then #{% endset %}
    {% set first -%}
        case when {{ strongest }} <= 1e-12 then 0 {{ sqlbayes._fill(sqlbayes._each(branch, slots)) }} end
    {%- endset %}
    {% set remainder %}case when {{ slot }} = # then 0 else {{ left }}_# end as {{ left_next }}_#{% endset %}
    {% do columns.update({
        'reason_' ~ place: sqlbayes._case(slot, slots, texts),
        'contribution_' ~ place: 'case when ' ~ slot ~ ' > 0 then ' ~ strongest ~ ' end',
    }) %}
{{ sqlbayes._step(strongest, left, [greatest ~ ' as ' ~ strongest]) }}
{{ sqlbayes._step(slot, strongest, [first ~ ' as ' ~ slot]) }}
{{ sqlbayes._step(left_next, slot, sqlbayes._each(remainder, slots)) if not loop.last }}
{% endfor %}
    {% endset %}
    {% do return({'ctes': ctes, 'last': 'slot_' ~ places[-1], 'columns': columns, 'join': ''}) %}
{% endmacro %}
