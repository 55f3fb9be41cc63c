select *, minute_off - minute_on as minutes
from {{ ref('stg_appearances') }}
