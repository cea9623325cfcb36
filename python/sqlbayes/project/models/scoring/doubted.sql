{% set rows = ref('first_rows') %}
{{ unrecognised(rows) if execute }}
