-- What was known about them on that day.
{{ config(materialized='table') }}

{{ sqlbayes.history(ref('order_examples'), key='customer_id', time='as_of', windows=[30], events={
    'orders': {'source': ref('orders'), 'time': 'ordered_at', 'values': {'channel': ['app']}},
}) }}
