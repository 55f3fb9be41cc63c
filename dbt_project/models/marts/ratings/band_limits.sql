select * from {{ source('built', 'band_limits') }}
