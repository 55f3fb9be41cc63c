select match_id, frame, period, seconds, team_id, player_id, gain, speed, outcome, is_active, x, y
from {{ with_linked_ids('space_windows', ['player_id'], match_files=true) }}
