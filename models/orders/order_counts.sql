{{ config(materialized='table') }}

{{ sqlbayes.fit(ref('order_training'), label='orders_again', auto=true, key='customer_id', time='as_of') }}
