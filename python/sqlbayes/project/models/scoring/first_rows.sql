select * from {{ ref('scored_rows') }} limit 1000
