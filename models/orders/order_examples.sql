-- Every other Monday, each customer who ordered in the last 60 days. Do they order in the next 30?
{{ config(materialized='table') }}

{{ sqlbayes.examples(
    ref('orders'), key='customer_id', time='ordered_at', horizon=30, every=14, active=60, label='orders_again'
) }}
