-- Gives each action the freeze frame of its event, from `framed_events` and `recorded_frames`.

create table freeze_frames as
with paired as (
    select distinct on (actions.match_id, action_id)
        actions.match_id, action_id, event_id, actions.start_x, actions.start_y, x, y, teammate, keeper,
        height, foot, strike, held_seconds, meant_x, meant_y, earlier_id, earlier_seconds, earlier_is_turned
    from actions
    join (from framed_events where len(x) > 0 or event_id in (select event_id from recorded_frames)) as framed
        on framed.match_id = actions.match_id and framed.period = actions.period and framed.team_id = actions.team_id
        and framed.player_id is not distinct from actions.player_id
        and starts_with(kind, 'shot') = starts_with(action_type, 'shot')
    where not inferred
        and abs(framed.seconds - actions.seconds) < 2
        and abs(framed.start_x - actions.start_x) + abs(framed.start_y - actions.start_y) < 3
    order by actions.match_id, action_id, abs(framed.seconds - actions.seconds), event_id
),

-- A shot's own frame is placed by hand and names the keeper, so it goes before the 360 frame. It shows what lies
-- around the shot: the box that holds its players and the goal.
shots as (
    select
        match_id, action_id, 'shot' as source, teammate || [true] as teammate, keeper || [false] as keeper,
        x || [start_x] as xs, y || [start_y] as ys, [false for _ in x] || [true] as actor,
        greatest(list_min(xs) - 2, 0) as back,
        greatest(least(list_min(ys), 30) - 2, 0) as low,
        least(greatest(list_max(ys), 38) + 2, 68) as high
    from paired
    where len(x) > 0
),

-- A duel's frame is often turned to the other team's side, and a few frames show the wrong moment.
three_sixty as (
    select
        match_id, action_id, frames.*,
        list_position(actor, true) as own,
        abs(frames.x[own] - start_x) + abs(frames.y[own] - start_y) as off,
        abs(105 - frames.x[own] - start_x) + abs(68 - frames.y[own] - start_y) as off_if_turned,
        off_if_turned < off as turned
    from paired
    join recorded_frames as frames using (event_id)
    where coalesce(len(paired.x), 0) = 0
),

pictures as (
    select
        match_id, action_id, source, [back, 105, 105, back] as area_x, [low, low, high, high] as area_y,
        xs as x, ys as y, teammate, keeper, actor
    from shots
    union all
    select
        match_id, action_id, 'three_sixty',
        [if(turned, 105 - metres, metres) for metres in area_x],
        [if(turned, 68 - metres, metres) for metres in area_y],
        [if(turned, 105 - metres, metres) for metres in x],
        [if(turned, 68 - metres, metres) for metres in y],
        teammate, keeper, actor
    from three_sixty
    where least(off, off_if_turned) < 8 and teammate[own]
),

-- After five seconds nobody can be told by his place.
earlier as (
    select
        match_id, action_id, earlier_seconds,
        [if(earlier_is_turned, 105 - metres, metres) for metres in frames.x] as earlier_x,
        [if(earlier_is_turned, 68 - metres, metres) for metres in frames.y] as earlier_y,
        [own != earlier_is_turned for own in frames.teammate] as earlier_teammate
    from paired
    join recorded_frames as frames on frames.event_id = earlier_id
    where earlier_seconds <= 5
)

select pictures.*, height, foot, strike, held_seconds, meant_x, meant_y, earlier.* exclude (match_id, action_id)
from pictures
join paired using (match_id, action_id)
left join earlier using (match_id, action_id)
order by match_id, action_id;
