select *
from {{ ref('stg_pregame_pressure') }}
order by match_id, team_id
