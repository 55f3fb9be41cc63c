select distinct file, match_id, problem
from (
    {{ stack('problems', ['file', 'event', 'pregame', 'judgment', 'tracking', 'link']) }}
)
-- What was wrong with a file as a whole is over once a newer version has come.
where match_id is not null
    or coalesce(file, '') not in (select file from {{ source('built', 'raw_files') }} where replaced)
order by all
