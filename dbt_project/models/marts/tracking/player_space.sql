select * exclude (pressure_band)
from {{ ref('player_space_by_band') }}
where pressure_band = 'all'
