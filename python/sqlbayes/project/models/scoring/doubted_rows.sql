{# One known value clears a feature, so all rows are read only when the first ones leave some in doubt. #}
{{ config(materialized='view') }}
select * from {{ ref('scored_rows') }} where exists (select 1 from {{ ref('doubted') }})
