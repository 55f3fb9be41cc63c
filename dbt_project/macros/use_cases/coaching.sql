{# What to train, and who to pick. #}
{% macro coaching() %}

{% call table_macro('poor_decisions', ['who', 'cost := 0.01'], 'One row for each type of action, zone and band: how often he chose something expected to be at least `cost` goals worse than the usual choice, with a 90% interval, beside the players in his role, per 90 and as a share of such decisions. The costliest under high pressure come first.') %}
with peers as materialized (
    select player_id, pressure_band, minutes
    from player_ratings_in({{ cut() }})
    join {{ ref('players') }} using (player_id)
    where role is not distinct from (select role from {{ ref('players') }} where player_id = {{ given_player() }})
        and pressure_band != 'all' and minutes > 0
),

poor as materialized (
    select
        action_type, zone, pressure_band,
        count(*) filter (player_id = {{ given_player() }}) as decisions,
        count(*) filter (is_poor and player_id = {{ given_player() }}) as times,
        -sum(event_decision) filter (is_poor and player_id = {{ given_player() }}) as goals,
        count(*) filter (is_poor) as role_times,
        role_times / count(*) as role_share
    from (select *, event_decision <= -cost as is_poor from rated_actions({{ cut() }}))
    semi join {{ ref('appearances') }} using (match_id, player_id)
    semi join peers using (player_id)
    -- A keeper does not choose to face a shot.
    where event_decision is not null and action_type != 'keeper_save' and zone is not null
    group by all
),

counted as (
    select action_type, zone, pressure_band, minutes, coalesce(times, 0) as times, coalesce(goals, 0) as goals,
        90 * coalesce(role_times, 0) / role_minutes as role_times_p90,
        coalesce(decisions, 0) as decisions, role_share
    from (select distinct action_type, zone from poor where times > 0)
    cross join (
        select *, sum(minutes) over (partition by pressure_band) as role_minutes
        from peers qualify player_id = {{ given_player() }}
    )
    left join poor using (action_type, zone, pressure_band)
)

select
    * exclude (goals, role_times_p90, decisions, role_share),
    90 * times / minutes as times_p90,
    -- The score interval of a Poisson count.
    {%- for end, sign in [('low', '-'), ('high', '+')] %}
    90 * (sqrt(times + {{ z90() }} ** 2 / 4) {{ sign }} {{ z90() }} / 2) ** 2 / minutes as times_p90_{{ end }},
    {%- endfor %}
    90 * goals / minutes as cost_p90,
    role_times_p90,
    decisions,
    times / nullif(decisions, 0) as share,
    role_share,
    -- Whoever has the ball more makes more poor choices, and more good ones.
    90 * role_share * decisions / minutes as expected_times_p90
from counted
order by
    max(goals) filter (pressure_band = 'high') over (partition by action_type, zone) desc,
    action_type, zone, pressure_band
{% endcall %}

{% call table_macro('throw_ins', ['who'], "One row for each band, third (and all) and direction: the share of the team's throw-ins, with a 90% interval, beside that of the other teams in its competitions.") %}
with fixtures as materialized (select m.match_id, m.team_id, m.competition as league from team_matches({{ cut() }}) as m),

throws as (
    select
        team_id = {{ given_team() }} as is_own,
        pressure_band,
        unnest([{{ third('start_x') }}, 'all']) as third,
        case
            when {{ in_box('105 - end_x', 'end_y') }} then 'into the box'
            when end_x - start_x > abs(end_y - start_y) / 2 then 'forward'
            when start_x - end_x > abs(end_y - start_y) / 2 then 'back'
            else 'square'
        end as direction,
        event_decision as decision
    from rated_actions({{ cut() }})
    join fixtures using (match_id, team_id)
    where action_type = 'throw_in'
        and start_x + end_x is not null
        and pressure_band is not null
        and league in (select league from fixtures where team_id = {{ given_team() }})
),

counted as materialized (
    select
        pressure_band, third, direction,
        count(*) filter (is_own) as throws,
        count(*) filter (not is_own) as league_throws,
        avg(decision) filter (is_own) as decision_avg,
        avg(decision) filter (not is_own) as league_decision_avg
    from throws
    group by all
),

shares as (
    select
        *,
        nullif(sum(throws) over same, 0) as total,
        league_throws / nullif(sum(league_throws) over same, 0) as league_share
    from counted
    window same as (partition by pressure_band, third)
)

select
    pressure_band, third, direction, throws,
    throws / total as share,
    -- Wilson's interval.
    {%- for end, sign in [('low', '-'), ('high', '+')] %}
    (
        throws + {{ z90() }} ** 2 / 2
        {{ sign }} {{ z90() }} * sqrt(throws * (total - throws) / total + {{ z90() }} ** 2 / 4)
    ) / (total + {{ z90() }} ** 2) as share_{{ end }},
    {%- endfor %}
    league_share, decision_avg, league_decision_avg
from shares
where total is not null
order by pressure_band, third, direction
{% endcall %}

{% call table_macro('line_up', ['who', 'everyone := false'], "One row for each of a team's players, by position, with the best forecast under high pressure first. Those who have left, or missed its last ten matches, are listed only with `everyone`. The estimates draw on all his matches, whatever the cut.") %}
with fixtures as materialized (
    select match_id, team_id, kickoff, is_cup from team_matches({{ cut() }}) where team_id = {{ given_team() }}
),

squad as materialized (
    select
        player_id,
        sum(minutes) filter (pressure_band = 'all') as minutes,
        coalesce(sum(minutes) filter (pressure_band = 'high'), 0) as high_minutes,
        max(kickoff) as last_played
    from {{ ref('player_band_minutes') }}
    join fixtures using (match_id, team_id)
    group by player_id
),

moves as (
    select player_id, arg_max(team, kickoff) as left_for
    from squad
    join {{ ref('appearances') }} using (player_id)
    join team_matches() using (match_id, team_id)
    join {{ ref('teams') }} using (team_id)
    where team_id != {{ given_team() }}
        and kickoff > last_played
        and kickoff::date <= coalesce(until::date, (select max(kickoff)::date + 7 from fixtures))
        -- Nobody leaves a club for his country, or his country for a club.
        and is_cup is not true
        and exists (from fixtures where is_cup is not true)
    group by player_id
),

missed as (
    select player_id, count(*) as matches_missed
    from squad
    join fixtures on kickoff > last_played and match_id in (select match_id from {{ ref('appearances') }})
    group by player_id
)

select
    player_id, player, position, minutes, high_minutes, estimates.* exclude (player_id),
    role, last_played::date as last_played, left_for,
    left_for is null and coalesce(matches_missed, 0) < 10 as available
from squad
left join {{ ref('players') }} using (player_id)
left join {{ estimates() }} as estimates using (player_id)
left join moves using (player_id)
left join missed using (player_id)
where available or everyone
order by
    list_position(['goalkeeper', 'defender', 'midfielder', 'forward'], position),
    expected_high_p90 desc nulls last,
    player_id
{% endcall %}

{% endmacro %}
