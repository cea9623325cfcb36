-- The twenty customers who are least likely to order in the next 30 days, and why.
{{ config(materialized='table') }}

with today as (
    select * from {{ ref('order_features') }}
    where as_of = (select max(as_of) from {{ ref('order_features') }})
),

scores as (
    {{ sqlbayes.predict(ref('order_registry'), 'today', keep='customer_id', positive_class=false, reasons=2) }}
)

select customer_id, positive_probability as risk, reason_1, reason_2
from scores
order by risk desc, customer_id
limit 20
