-- From a provider's recorded_actions, or a club's given_actions, and period_lengths to the finished periods and actions.

create table periods as
select
    *,
    sum(length) over (partition by match_id order by period) - length as elapsed_before
from period_lengths
where length > 0
order by match_id, period;

create table actions as
with linked as (
    select
        *,
        lag(team_id) over play = team_id
        and lag(result = 'success' and not starts_with(action_type, 'shot')) over play as after_own_ball,
        lag(end_x) over play as last_x,
        lag(end_y) over play as last_y,
        seconds - lag(seconds) over play as gap
    from recorded_actions
    semi join periods using (match_id, period)
    window play as (partition by match_id, period order by play_order)
),

with_dribbles as (
    select *, 1 as half_step from linked
    union all by name
    select
        match_id, period, play_order, 0 as half_step, seconds - gap / 2 as seconds, team_id, player_id,
        'dribble' as action_type, 'success' as result, 'foot' as body_part,
        last_x as start_x, last_y as start_y, start_x as end_x, start_y as end_y
    from linked
    where after_own_ball
        and gap < 10
        and sqrt((start_x - last_x) ** 2 + (start_y - last_y) ** 2) between 3 and 60
        -- Nobody dribbles up to a restart, a header or a ball that he has yet to win.
        and action_type in ('pass', 'cross', 'shot', 'take_on', 'dribble', 'clearance', 'bad_touch')
        and body_part != 'head'
        and result != 'owngoal'
),

earlier as (
    select match_id, period, sum(count(*)) over (partition by match_id order by period) - count(*) as played
    from with_dribbles
    group by match_id, period
)

select
    match_id,
    played::bigint + row_number() over play - 1 as action_id,
    period,
    -- The two sides of a duel can change places, and the clock must not run backwards.
    max(seconds) over (play rows unbounded preceding) as seconds,
    team_id, player_id, action_type, result, body_part, start_x, start_y, end_x, end_y, technique,
    half_step = 0 as inferred
from with_dribbles
join earlier using (match_id, period)
window play as (partition by match_id, period order by play_order, half_step)
union all by name
from given_actions semi join periods using (match_id, period)
order by match_id, action_id;
