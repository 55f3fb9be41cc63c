-- One match's events as EVENTS, with what line-ups and frames need. Carries are left to the dribbles that fill gaps.
-- The pitch is 120 x 80, seen from the acting team, with y = 0 on its left.

with recorded as (
    select *, type.name as what
    from read_json($file, format = 'array', columns = {
        id: 'varchar', index: 'integer', period: 'integer', timestamp: 'time', minute: 'integer', second: 'integer',
        type: 'struct(name varchar)',
        team: 'struct(id bigint, name varchar)', player: 'struct(id bigint, name varchar)',
        location: 'float[]', duration: 'double',
        tactics: 'struct(lineup struct(player struct(id bigint, name varchar), "position" struct(name varchar))[])',
        substitution: 'struct(replacement struct(id bigint, name varchar))',
        "position": 'struct(name varchar)',
        player_off: 'struct(permanent boolean)',
        pass: 'struct(
            end_location float[], type struct(name varchar), outcome struct(name varchar),
            height struct(name varchar), body_part struct(name varchar), technique struct(name varchar),
            "cross" boolean, through_ball boolean, aerial_won boolean)',
        shot: 'struct(
            end_location float[], type struct(name varchar), outcome struct(name varchar),
            body_part struct(name varchar), technique struct(name varchar), aerial_won boolean,
            freeze_frame struct(location float[], teammate boolean, "position" struct(name varchar))[])',
        dribble: 'struct(outcome struct(name varchar))',
        duel: 'struct(type struct(name varchar), outcome struct(name varchar))',
        interception: 'struct(outcome struct(name varchar))',
        goalkeeper: 'struct(type struct(name varchar), outcome struct(name varchar))',
        "50_50": 'struct(outcome struct(name varchar))',
        clearance: 'struct(aerial_won boolean)',
        miscontrol: 'struct(aerial_won boolean)',
        ball_recovery: 'struct(recovery_failure boolean)',
        foul_committed: 'struct(card struct(name varchar))',
        bad_behaviour: 'struct(card struct(name varchar))'
    }) with ordinality
    where (period = 5 and type.name != 'Shot') is not true
    -- A later event with the same id is a correction.
    qualify id is null or ordinality = max(ordinality) over (partition by id)
),

flat as (
    select
        *,
        coalesce(pass.outcome, shot.outcome, dribble.outcome, duel.outcome, interception.outcome, goalkeeper.outcome).name
            as outcome,
        coalesce(pass.type, shot.type, duel.type, goalkeeper.type).name as sort,
        -- A pass that wins a ball in the air often names no body part.
        coalesce(pass.body_part.name, shot.body_part.name, if(pass.aerial_won, 'Head', null)) as played_with,
        coalesce(pass.end_location, shot.end_location) as finish,
        coalesce(foul_committed.card, bad_behaviour.card).name as shown,
        count("index") over () = count(*) over () as all_numbered
    from recorded
)

select
    id,
    what,
    if(what = 'Starting XI', 1, period) as period,
    -- Whole numbers, as the conversion puts actions between them.
    row_number() over (order by if(all_numbered, "index", 0), ordinality)::double as play_order,
    case when what = 'Starting XI' then 0 else coalesce(
        epoch("timestamp"), 60 * (minute - [0, 45, 90, 105, 120][period]::double) + second
    ) end as seconds,
    'statsbomb-' || team.id as team_id,
    team.name as team_name,
    'statsbomb-' || nullif(player.id, 0) as player_id,
    case what
        when 'Pass' then case
            when outcome = 'Injury Clearance' then null
            when sort = 'Throw-in' then 'throw_in'
            when sort = 'Goal Kick' then 'goalkick'
            when sort = 'Corner' then 'corner'
            when sort = 'Free Kick' then if(pass."cross", 'freekick_crossed', 'freekick')
            else if(pass."cross", 'cross', 'pass')
        end
        when 'Shot' then case sort
            when 'Penalty' then 'shot_penalty'
            when 'Free Kick' then 'shot_freekick'
            when 'Corner' then 'shot_freekick'
            else 'shot'
        end
        when 'Goal Keeper' then case
            when outcome = 'Fail' then null
            when contains(sort, 'Save') then 'keeper_save'
            when sort = 'Punch' then 'keeper_punch'
            when sort in ('Collected', 'Smother') then 'keeper_claim'
            when sort = 'Keeper Sweeper' then if(outcome = 'Claim', 'keeper_pick_up', 'clearance')
        end
        when 'Dribble' then 'take_on'
        when 'Dribbled Past' then 'tackle'
        when 'Duel' then if(sort = 'Tackle', 'tackle', null)
        when 'Interception' then 'interception'
        when 'Block' then 'block'
        when 'Clearance' then 'clearance'
        when 'Miscontrol' then 'touch'
        when 'Ball Recovery' then if(ball_recovery.recovery_failure, 'touch', 'recovery')
        when 'Foul Committed' then 'foul'
        when 'Own Goal Against' then 'own_goal'
    end as kind,
    case
        when what = 'Dribbled Past' then 'fail'
        -- A tackle took the ball off the opponent, wherever it went then.
        when sort = 'Tackle' then 'success'
        when what in ('Goal Keeper', 'Interception') or outcome = 'Unknown' then null
        when what = 'Pass' and outcome is null then 'success'
        when outcome = 'Pass Offside' then 'offside'
        when outcome in ('Goal', 'Complete', 'Won') or starts_with(outcome, 'Success') then 'success'
        when outcome in ('Saved', 'Saved to Post') then 'saved'
        when outcome = 'Blocked' then 'blocked'
        when outcome is not null then 'fail'
    end as result,
    case when played_with = 'Head' then 'head' when played_with in ('Keeper Arm', 'Other') then 'other' end
        as body_part,
    location[1] * (105 / 120)::float as start_x,
    68 - location[2] * (68 / 80)::float as start_y,
    finish[1] * (105 / 120)::float as end_x,
    68 - finish[2] * (68 / 80)::float as end_y,
    case
        when pass.through_ball or pass.technique.name = 'Through Ball' then 'through'
        when pass.height.name = 'High Pass' then 'lofted'
    end as technique,
    case when shown = 'Yellow Card' then 'yellow_card' when shown is not null then 'red_card' end as card,
    coalesce(pass.aerial_won, shot.aerial_won, clearance.aerial_won, miscontrol.aerial_won, "50_50".outcome.name = 'Won')
        as won_duel,
    what = 'Pass' and sort = 'Interception' as intercepts,
    what in ('Starting XI', 'Substitution', 'Player On') or player_off.permanent as changes_lineup,
    shot.freeze_frame,
    lower(split_part(pass.height.name, ' ', 1)) as height,
    case played_with when 'Left Foot' then 'left' when 'Right Foot' then 'right' end as foot,
    replace(lower(shot.technique.name), ' ', '_') as strike,
    duration,
    tactics.lineup,
    substitution.replacement,
    "position".name as "position"
from flat
qualify row_number() over (
    partition by what, flat.period, seconds, team_id, player_id, location, finish, outcome, shown, tactics order by ordinality
) = 1
order by play_order
