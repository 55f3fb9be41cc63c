select
    match_id,
    frame,
    period,
    seconds,
    ball_x,
    ball_y,
    case possession when 1 then 'home' when -1 then 'away' end as possession,
    in_play,
    home_attacks_right
from {{ by_file('tracked_frames') }}
