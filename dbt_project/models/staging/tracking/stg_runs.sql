select
    match_id,
    frame,
    period,
    seconds,
    end_seconds,
    team_id,
    player_id,
    kind,
    danger_opened,
    ball_came,
    freed_player_id,
    top_speed,
    start_x,
    start_y,
    end_x,
    end_y
from {{ with_linked_ids('runs', ['player_id', 'freed_player_id'], match_files=true) }}
