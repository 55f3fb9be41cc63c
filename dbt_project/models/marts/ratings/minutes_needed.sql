select * from {{ source('built', 'eligibility') }}
