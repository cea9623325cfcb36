{{ config(materialized='view') }}
select * from {{ ref('split_rows') }} where sqlbayes_split = 'train'
