-- depends_on: {{ ref('published_model') }}
select * from {{ ref('summary') }}
