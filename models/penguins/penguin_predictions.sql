{{ config(materialized='table') }}

{{ sqlbayes.predict(
    ref('penguin_registry'),
    ref('penguins_holdout'),
    keep=['penguin_id', 'species'],
    probabilities=true
) }}
