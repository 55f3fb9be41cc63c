select *, {{ match_minute('period', 'seconds') }} as minute
from {{ source('built', 'incidents') }}
where kind != 'duel_won'
