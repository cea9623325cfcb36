-- depends_on: {{ ref('published_override') }}
select * from {{ ref('overridden_summary') }}
