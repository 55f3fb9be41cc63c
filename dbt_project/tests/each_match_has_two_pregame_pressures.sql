select match_id
from {{ ref('pregame_pressure') }}
group by match_id
having count(*) != 2 or count(distinct team_id) filter (pressure between 0.25 and 1) != 2
