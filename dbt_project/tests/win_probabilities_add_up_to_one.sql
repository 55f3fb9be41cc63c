select match_id, frame
from {{ ref('win_probability') }}
where not coalesce(abs(p_home + p_draw + p_away - 1) < 1e-6 and least(p_home, p_draw, p_away) >= 0, false)
