select *, {{ match_minute('period', 'seconds') }} as minute
from {{ source('built', 'actions') }}
