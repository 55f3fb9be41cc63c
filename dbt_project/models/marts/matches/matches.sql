select
    *,
    match_id in (select match_id from {{ source('built', 'periods') }}) as has_events,
    false as has_tracking
from {{ ref('stg_matches') }}
order by kickoff, match_id
