-- Each finished match against what is usual. A match that is named here is still rated.

-- Of both teams in 95 minutes. The limits lie well outside those of 2,000 matches of Wyscout's and StatsBomb's, and
-- are zero where a provider has no such action.
create table usual_counts as
from (values
    ('passes', ['pass'], 350, 1700),
    ('crosses', ['cross'], 0, 100),
    ('shots', ['shot', 'shot_freekick'], 3, 75),
    ('penalties', ['shot_penalty'], 0, 6),
    ('interceptions', ['interception'], 12, 200),
    ('clearances', ['clearance'], 0, 150),
    ('tackles', ['tackle'], 8, 160),
    ('take-ons', ['take_on'], 0, 110),
    ('bad touches', ['bad_touch'], 0, 90),
    ('fouls', ['foul'], 3, 70),
    ('throw-ins', ['throw_in'], 8, 110),
    ('corners', ['corner_crossed', 'corner_short'], 0, 40),
    ('goal kicks', ['goalkick'], 0, 50),
    ('saves', ['keeper_save'], 0, 35)
) as limits (name, action_types, fewest, most);

create table unusual as
-- The demo's tracked match is short on purpose.
with judged as (
    select match_id, full_time / 60 as minutes
    from match_ends
    join matches using (match_id)
    where not (simulated and full_time < 40 * 60)
),

counts as (
    select match_id, name, minutes, fewest * minutes / 95 as fewest, most * minutes / 95 as most, coalesce(sum(n), 0) as n
    from judged
    cross join usual_counts
    left join (select match_id as counted, action_type, count(*) as n from actions group by all)
        on counted = match_id and action_type in action_types
    where minutes >= 40
    group by all
),

-- A team has eleven on the pitch, less one from each red card on.
team_minutes as (
    select match_id, team_id, played / 60 as played, (11 * full_time - coalesce(lost, 0)) / 60 as due
    from (
        select match_id, team_id, sum(elapsed_off - elapsed_on order by player_id, elapsed_on) as played
        from appearances
        group by all
    )
    join match_ends using (match_id)
    left join (
        select match_id, team_id, sum(full_time - elapsed_before - seconds order by player_id) as lost
        from incidents
        join periods using (match_id, period)
        join match_ends using (match_id)
        where kind = 'red_card'
        group by all
    ) using (match_id, team_id)
),

-- One or two are an analyst's slip of the finger, unless the player has no minutes at all.
off_the_pitch as (
    select match_id, player_id, count(*) as n
    from (from actions join periods using (match_id, period)) as own
    semi join (select distinct match_id, team_id from appearances) using (match_id, team_id)
    anti join appearances as spell
        on spell.match_id = own.match_id and spell.player_id = own.player_id
        and elapsed_before + seconds between elapsed_on - 120 and elapsed_off + 120
    where player_id is not null and not inferred
    group by match_id, player_id
    having n > 2 or (match_id, player_id) not in (select (match_id, player_id) from appearances)
)

select match_id, format('it has too few or too many {}', string_agg(
    format('{} ({}, where {:.0f} to {:.0f} are usual)', name, n, fewest, most), ', ' order by name
)) as finding
from counts
where n < floor(fewest) or n > ceil(most)
group by match_id
union all
select match_id, format('its periods last {} minutes', string_agg((length / 60)::integer, ', ' order by period))
from periods
semi join judged using (match_id)
group by match_id
having count(*) not in (2, 4) or count(*) != max(period)
    or bool_or(if(period <= 2, length / 60 not between 40 and 70, length / 60 not between 12 and 30))
union all
select match_id, format(
    'the players of <team {}> have {:.0f} minutes, where a full team has {:.0f}', team_id, played, due
)
from team_minutes
where abs(played - due) > 10
union all
select match_id, format(
    '<player {}> has {} {} while not on the pitch by the line-ups', player_id, n, if(n = 1, 'action', 'actions')
)
from off_the_pitch
union all
select match_id, format('<team {}> shoots from its own half in period {}, as if it attacked to the left', team_id, period)
from actions
where action_type = 'shot'
group by match_id, team_id, period
having count(*) filter (start_x < 35) > greatest(1, count(*) / 3);
