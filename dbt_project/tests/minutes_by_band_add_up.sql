{{ config(meta={'dagster': {'ref': {'name': 'player_band_minutes'}}}) }}

select match_id, player_id
from {{ ref('appearances') }} as played
join {{ ref('player_band_minutes') }} as banded using (match_id, player_id)
where pressure_band = 'all' and abs(played.minutes - banded.minutes) > 0.01
