select * from {{ ref('order_sides') }} where split = 'holdout'
