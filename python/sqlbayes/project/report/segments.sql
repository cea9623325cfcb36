{# A row per segment, or one for a model without any: its values as key_1, key_2, ..., its row_count, and its place by size. #}
{% set table = ref('described') %}
{% if execute %}
    {% set priors = sqlbayes.priors(table) %}
    {% set keys = segment_keys(priors, stored_settings(table).group_by) %}
select
    {% for key in keys %}{{ key }} as key_{{ loop.index }}, {% endfor %}
    sum(row_count) as row_count,
    row_number() over (order by {{ (['sum(row_count) desc'] + keys) | join(', ') }}) as place
from ({{ priors }}) as priors
{{ 'group by ' ~ keys | join(', ') if keys }}
{% endif %}
