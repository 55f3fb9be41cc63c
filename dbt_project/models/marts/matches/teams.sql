select team_id, min(team) as team
from {{ source('built', 'teams') }}
group by team_id
order by team_id
