-- Pairs of matches with the same teams and score, the one to keep first. That is the one with events,
-- then the one from the fuller season, so that no season loses matches to a provider that has only a few of them.

-- A `mark` tells a copy from another match. Clips, and a club's own matches, may all have the same lengths, so it has
-- the opening actions too. Only a provider with an undated match needs one.
with marked as (
    select match_id, events_source as source from listed where provider in (select provider from listed where kickoff is null)
),

openings as (
    select match_id, source, unnest(min_by(hash(seconds, start_x, start_y), (period, seconds, start_x, start_y), 20)) as mark
    from (
        select match_id, source, period, seconds, start_x, start_y from stored_given_actions
        union all
        select match_id, source, period, seconds, start_x, start_y from stored_recorded_actions
    )
    semi join marked using (match_id, source)
    group by match_id, source
),

marks as (
    select match_id, source as events_source, sum(mark) as mark
    from (select match_id, source, hash(period, length) as mark from stored_period_lengths union all from openings)
    group by all
),

ranked as (
    select
        *,
        row_number() over (order by events_source is null, bare, fellows desc, provider, age desc, match_id) as rank
    from (select *, count(events_source) over (partition by provider, competition, season) as fellows from listed)
    left join marks using (match_id, events_source)
),

sides as (
    select
        match_id, provider, kickoff, rank, mark,
        unnest([home.id, away.id]) as team_id, unnest([away.id, home.id]) as opponent_id,
        unnest([home_goals, away_goals]) as scored, unnest([away_goals, home_goals]) as conceded
    from ranked
    join identities as home on home.kind = 'team' and home.provider_id = home_team_id
    join identities as away on away.kind = 'team' and away.provider_id = away_team_id
),

squads as (
    select match_id, list(distinct id) as players
    from lineups
    join identities on kind = 'player' and provider_id = player_id
    group by match_id
)

select kept.match_id, other.match_id
from sides as kept
join sides as other using (team_id, opponent_id)
left join squads as ours on ours.match_id = kept.match_id
left join squads as theirs on theirs.match_id = other.match_id
where kept.rank < other.rank and case
    -- One provider's match comes twice only as a renamed copy of a file that lacks an id.
    when kept.provider = other.provider then other.kickoff is null and kept.mark = other.mark
    -- Kick-offs are local at some providers, and only a day at others. Without a date, only nearly the same line-ups
    -- tell a match from its return.
    else (kept.scored, kept.conceded) = (other.scored, other.conceded) and coalesce(
        abs(epoch(kept.kickoff - other.kickoff)) <= 30 * 3600,
        len(list_intersect(ours.players, theirs.players)) >= 0.9 * greatest(len(ours.players), len(theirs.players))
    )
end
group by kept.match_id, other.match_id, kept.rank
order by kept.rank, other.match_id
