select team_id, min(team) as team
from (
    select team_id, team from {{ source('built', 'teams') }}
    union all
    select team_id, team from {{ source('built', 'tracked_teams') }}
)
group by team_id
order by team_id
