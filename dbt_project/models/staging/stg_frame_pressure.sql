select
    * exclude (elapsed_start, elapsed_end),
    elapsed_start / 60 as minute_start,
    elapsed_end / 60 as minute_end
from {{ source('built', 'frame_pressure') }}
