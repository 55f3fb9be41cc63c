select match_id, frame, period, seconds, team_id, generator_id, receiver_id, credit
from {{ with_linked_ids('space_generations', ['generator_id', 'receiver_id'], match_files=true) }}
