select
    match_id,
    frame,
    track,
    team_id,
    player_id,
    -- Whole centimetres take half the room.
    {%- for column in ['x', 'y', 'vx', 'vy'] %}
    round({{ column }}, 2)::float as {{ column }},
    {%- endfor %}
from {{ source('built', 'track_positions') }}
join {{ source('built', 'tracks') }} using (match_id, track)
