select *
from {{ source('built', 'space_windows') }}
where player_id is not null
