select * from {{ ref('stg_win_probability') }}
