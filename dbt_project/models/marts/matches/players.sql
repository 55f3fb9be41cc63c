select distinct on (player_id) player_id, player, full_name, position, birth_date
from {{ source('built', 'players') }}
order by player_id, birth_date, position, player, full_name
