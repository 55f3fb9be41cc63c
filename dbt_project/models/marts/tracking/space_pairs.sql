select
    match_id, team_id, generator_id, receiver_id,
    count(*) as generations,
    {{ exact_sum('credit') }} as generation_gain
from {{ ref('space_generations') }}
where receiver_id is not null
group by all
order by all
