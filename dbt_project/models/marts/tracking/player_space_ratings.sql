{%- set amounts = ['occupation_gain', 'occupation_loss', 'active_gain', 'passive_gain', 'generation_gain', 'received_gain'] -%}
{%- set ranked = {'owned_space': 'owned_space', 'occupation_gain': 'occupation_gain_p90', 'generation_gain': 'generation_gain_p90', 'received_gain': 'received_gain_p90'} -%}

with rates as (
    select
        player_id,
        pressure_band,
        count(*) as matches,
        sum(minutes_seen) as minutes_seen,
        -- About a third of a match's live play, and as much as broadcast tracking shows of many players.
        sum(minutes_seen) >= 20 as eligible,
        {%- for mean in ['owned_space', 'valued_share'] %}
        sum({{ mean }} * minutes_attacking) / nullif(sum(minutes_attacking), 0) as {{ mean }},
        {%- endfor %}
        {%- for amount in amounts %}
        90 * sum({{ amount }}) / nullif(sum(minutes_seen), 0) as {{ amount }}_p90,
        {%- endfor %}
    from {{ ref('player_space_by_band') }}
    group by player_id, pressure_band
),

names as (
    select player_id, min(player) as player from {{ source('built', 'tracked_players') }} group by player_id
)

select
    player_id,
    player,
    rates.* exclude (player_id),
    {%- for name, column in ranked.items() %}
    {{ percentile(column, 'pressure_band, eligible') }} as {{ name }}_percentile,
    {%- endfor %}
from rates
left join names using (player_id)
order by player_id, pressure_band
