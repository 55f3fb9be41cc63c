select match_id, track, tracks.team_id, player_id, shirt, is_home, is_keeper
from {{ source('built', 'tracks') }} as tracks
left join {{ source('built', 'tracked_players') }} using (match_id, player_id)
order by match_id, track
