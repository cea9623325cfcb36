{{ sqlbayes.evaluate(ref('order_model'), ref('order_holdout')) }}
