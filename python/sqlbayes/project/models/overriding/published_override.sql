-- The stored model is replaced only when everything else has succeeded.
-- depends_on: {{ ref('overridden_summary') }}
select * from {{ ref('overridden') }}
