"""Which matches are the second legs of ties, and the lead that each starts from.

Few providers mark legs, so they are told from the matches before. A replay passes for one, and starts level.
"""

# The home team's lead, for each second leg among `matches`. `early_round` and an unknown stage span several
# rounds, so neither team may have played another in between.
FIRST_LEG_LEADS = """
with sides as (
    select
        match_id, competition, season, stage, kickoff, unnest([true, false]) as at_home,
        unnest([home_team_id, away_team_id]) as team_id, unnest([away_team_id, home_team_id]) as opponent_id,
        unnest([home_goals - away_goals, away_goals - home_goals]) as margin
    from matches
    where is_cup and stage is distinct from 'group' and kickoff is not null
),

second_legs as (
    select match_id, at_home, lag(margin) over run as first_leg_lead
    from sides
    window
        run as (partition by competition, season, stage, team_id order by kickoff, match_id),
        meetings as (partition by competition, season, stage, team_id, opponent_id order by kickoff, match_id)
    qualify row_number() over meetings = 2
        and lag(opponent_id) over run = opponent_id
        and lag(at_home) over run != at_home
)

select match_id, any_value(first_leg_lead) filter (at_home) as first_leg_lead
from second_legs
group by match_id
having count(*) = 2"""
