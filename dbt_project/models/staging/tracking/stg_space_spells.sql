select
    match_id,
    period,
    seconds,
    team_id,
    player_id,
    seconds_tracked,
    seconds_seen,
    seconds_attacking,
    owned_space_sum,
    valued_share_sum,
    seconds_played,
    seconds_team_attacking,
    danger_offered_sum
from {{ with_linked_ids('space_spells', ['player_id'], match_files=true) }}
