select
    match_id,
    frame,
    period,
    seconds,
    team_id,
    phase,
    danger,
    carrier_id,
    ball_to_goal,
    player_id,
    player_danger,
    player_to_goal,
    player_to_opponent
from {{ with_linked_ids('dangerous_moments', ['carrier_id', 'player_id'], match_files=true) }}
