{{ config(materialized='view') }}
select * from {{ ref('examples') }} where sqlbayes_held_out
