-- The stored model is replaced only when everything else has succeeded.
-- depends_on: {{ ref('summary') }}
select * from {{ stage('final') }}
