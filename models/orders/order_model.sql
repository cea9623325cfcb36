{{ config(materialized='table') }}

{{ sqlbayes.boost(ref('order_counts'), ref('order_training')) }}
