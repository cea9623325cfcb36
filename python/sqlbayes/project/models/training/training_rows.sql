{{ config(materialized='view') }}
select * from {{ ref('examples') }} where not sqlbayes_held_out
