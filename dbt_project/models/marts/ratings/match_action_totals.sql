select
    match_id,
    team_id,
    player_id,
    pressure_band,
    action_type,
    count(*)::integer as actions,
    sum(contribution) as contribution,
    sum(decision) as decision,
    sum(execution) as execution,
    sum(p_success * (1 - p_success)) as execution_variance
from {{ ref('actions') }}
join {{ ref('action_ratings') }} using (match_id, action_id)
group by all
