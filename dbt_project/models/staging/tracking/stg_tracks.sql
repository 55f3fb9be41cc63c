select match_id, track, team_id, player_id, is_home, is_keeper
from {{ with_linked_ids('tracks', ['player_id'], match_files=true) }}
