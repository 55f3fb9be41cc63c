select match_id, team_id, phase, third, channel, seconds, control
from {{ with_linked_ids('zone_control', match_files=true) }}
