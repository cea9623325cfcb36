{% set rows = ref('doubted_rows') %}
select feature, is_lost from ({{ unrecognised(rows) if execute }}) as doubts where has_values or is_lost
