select * from {{ ref('stg_frame_pressure') }}
