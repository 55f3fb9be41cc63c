{{ config(meta={'dagster': {'ref': {'name': 'action_ratings'}}}) }}

select match_id, action_id
from {{ ref('actions') }}
left join {{ ref('action_ratings') }} using (match_id, action_id)
where pressure_band is null
    or not coalesce(isfinite(pressure + contribution + decision + execution), false)
