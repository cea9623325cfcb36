{% set rows = ref('doubted_rows') %}
select feature from ({{ unrecognised(rows) if execute }}) as doubts where has_values > 0
