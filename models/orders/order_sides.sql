-- The latest labelled dates are held out, and the 30 days before them don't train.
{{ config(materialized='table') }}

{{ sqlbayes.split(ref('order_features'), label='orders_again', key='customer_id', time='as_of', horizon=30) }}
