select player_id
from (from {{ ref('player_ratings') }} where pressure_band = 'all' and minutes > 1e-6)
left join {{ ref('player_under_pressure') }} using (player_id)
where (isfinite(expected_high_p90 + effect + score_response) and effect_low < effect_high) is not true
