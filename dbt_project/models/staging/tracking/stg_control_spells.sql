{%- set columns -%}
    match_id, period, seconds, team_id, phase, third, channel, seconds_live, in_view, territory, danger,
    danger_conceded, phase in ('in_possession', 'attacking_transition') as has_ball
{%- endset -%}

select {{ columns }}, coverage
from {{ with_linked_ids('control_spells', match_files=true) }} as spells
join {{ ref('stg_tracked_matches') }} as tracked using (match_id)
union all
select {{ columns }}, 'three_sixty'
from {{ source('built', 'framed_spells') }} as spells
anti join {{ ref('stg_tracked_matches') }} as tracked using (match_id)
