select player_id, player, full_name, position, role, birth_date, match_id, team_id, shirt
from {{ with_linked_ids('tracked_players', ['player_id'], match_files=true) }}
