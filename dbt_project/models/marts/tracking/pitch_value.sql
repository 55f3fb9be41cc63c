select * from {{ source('built', 'pitch_value') }}
