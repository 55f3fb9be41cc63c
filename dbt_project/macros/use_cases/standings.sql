{# How good a team or a player is, beside his peers. #}
{% macro standings() %}

{% call table_macro('match_chances', [], 'One row for each match with events and each team: its shots and expected goals, for and against. Penalties count, and shoot-outs do not.') %}
with made as materialized (
    select match_id, team_id, count(xg) as shots, coalesce(sum(xg order by action_id), 0) as xg
    from (from {{ ref('actions') }} where action_type like 'shot%')
    join (from {{ ref('action_ratings') }} where xg is not null) using (match_id, action_id)
    group by all
)

select
    played.* exclude (has_events),
    coalesce(own.shots, 0) as shots,
    coalesce(other.shots, 0) as shots_against,
    coalesce(own.xg, 0) as xg,
    coalesce(other.xg, 0) as xg_against
from team_matches({{ cut() }}) as played
left join made as own using (match_id, team_id)
left join made as other on (other.match_id, other.team_id) = (played.match_id, played.opponent_id)
where has_events
{% endcall %}

{% call table_macro('team_standings', [], "One row for each team, competition and season: its results, its expected goals a match, and its place by their difference. A team with under half as many matches as the busiest has no place.") %}
with totals as (
    select
        team_id, c.competition, c.season,
        bool_or(is_cup) as is_cup,
        max(kickoff)::date as last_played,
        count(*) as matches,
        count(*) filter (goals_for > goals_against) as won,
        count(*) filter (goals_for = goals_against) as drawn,
        count(*) filter (goals_for < goals_against) as lost,
        sum(goals_for) as goals_for,
        sum(goals_against) as goals_against,
        {{ exact_sum('xg') }} / count(*) as xg_per_match,
        {{ exact_sum('xg_against') }} / count(*) as xg_against_per_match
    from match_chances({{ cut() }}) as c
    group by all
),

compared as (
    select
        *,
        sum(xg_per_match * matches) over league / sum(matches) over league as league_xg_per_match,
        -- In a cup most teams go home early.
        2 * matches >= max(matches) over league or is_cup is true as placed
    from totals
    window league as (partition by totals.competition, totals.season)
)

select
    team_id, team, compared.* exclude (team_id, placed),
    case when placed then rank() over (peers order by xg_per_match - xg_against_per_match desc) end as place,
    case when placed then count(*) over peers end as teams
from compared
left join {{ ref('teams') }} using (team_id)
window peers as (partition by compared.competition, compared.season, placed)
order by compared.competition, compared.season, place, team_id
{% endcall %}

{% call table_macro('player_standings', [], "One row for each player and measure: his figure per 90 and in all, his role's average, and his place among the role's regulars, who are those with the minutes in minutes_needed.") %}
with groups as (from player_group_ratings_in({{ cut() }}) where pressure_band = 'all'),

shots as (
    select player_id, count(*) filter (result = 'success')::double as goals, {{ exact_sum('xg') }} as xg
    from rated_actions({{ cut() }})
    where action_type in ('shot', 'shot_freekick') and xg is not null
    group by all
),

allowed as (
    select player_id, {{ exact_sum('xg_against * minutes') }} / {{ exact_sum('minutes') }} as xg_allowed
    from {{ ref('appearances') }}
    join match_chances({{ cut() }}) using (match_id, team_id)
    where minutes > 0
    group by all
),

figures as (
    select
        player_id, rated.player, person.role, rated.minutes,
        rated.minutes + 1e-6 >= (select needed.minutes from {{ ref('minutes_needed') }} as needed) as regular,
        unnest([
            {%- for measure, value in {
                'open_play': 'open_play_p90',
                'attack': 'coalesce(attack.contribution_p90, 0)',
                'passing': 'coalesce(passing.contribution_p90, 0)',
                'xg': '90 * coalesce(xg, 0) / rated.minutes',
                'goals': '90 * coalesce(goals, 0) / rated.minutes',
                'ball_wins': 'adjusted_ball_wins_p90',
                'threat_stopped': 'adjusted_threat_stopped_p90',
                'xg_allowed': 'xg_allowed',
                'goals_prevented': 'goals_prevented_p90',
            }.items() %}
            {'measure': '{{ measure }}', 'per_90': ({{ value }})::double},
            {%- endfor %}
        ], recursive := true)
    from (from player_ratings_in({{ cut() }}) where pressure_band = 'all' and minutes > 0) as rated
    join {{ ref('players') }} as person using (player_id)
    left join (from groups where action_group = 'offensive') as attack using (player_id)
    left join (from groups where action_group = 'passes') as passing using (player_id)
    left join (from keeper_ratings_in({{ cut() }}) where pressure_band = 'all') using (player_id)
    left join defending_ratings_in({{ cut() }}) using (player_id)
    left join shots using (player_id)
    left join allowed using (player_id)
),

merits as (
    select *, regular as eligible, case measure when 'xg_allowed' then -per_90 else per_90 end as merit
    from figures
    where per_90 is not null
)

select
    * exclude (eligible, merit),
    per_90 * minutes / 90 as total,
    sum(per_90 * minutes) over (partition by role, measure) / sum(minutes) over (partition by role, measure) as role_per_90,
    case when regular then rank() over (partition by role, measure, regular order by merit desc) end as place,
    count(*) filter (regular) over (partition by role, measure) as regulars,
    {{ percentile('merit', 'role, measure, regular') }} as percentile
from merits
order by player_id, measure
{% endcall %}

{% endmacro %}
