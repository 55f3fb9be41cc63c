select match_id, team_id, generator_id, receiver_id, count(*) as generations, sum(credit) as generation_gain
from {{ source('built', 'space_generations') }}
where generator_id is not null and receiver_id is not null
group by all
order by all
