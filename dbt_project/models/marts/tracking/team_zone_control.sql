select * from {{ source('built', 'zone_control') }}
