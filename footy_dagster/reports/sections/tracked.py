"""The space that players offer, win and make, and their runs, from tracking data."""

from functools import partial

import pandas as pd

from footy_dagster.reports import moments, wording
from footy_dagster.reports.figures import rows, surfaces, territory
from footy_dagster.reports.figures.style import BLUE, RED, Z90
from footy_dagster.reports.reader import literal
from footy_dagster.reports.section import Missing, Panel, Question, Section
from footy_dagster.reports.sections.territory import RUNS
from footy_dagster.reports.wording import counted, distinct, number, percent, times, whole

MOST_LISTED = 10
MOST_RUNS = 6
UNSEEN = "Only players whom the cameras saw are counted."
OFFERED = (
    "A player offers danger when he would be first to a ball played to a better place than it is in. "
    "Owned space is the team's control times the value of the spot where he stands, and space gained is how much "
    "that rose in the three seconds after a teammate got the ball. He makes space for others when an opponent leaves "
    "a teammate to follow him."
)


def _chosen(question: Question) -> str:
    """A condition for the subject's rows of the tracking's tables."""
    reader, kind, subject = question.reader, question.kind, question.subject
    if kind == "match":
        chosen = f"match_id = {literal(moments.tracked_match(question)['match_id'])}"
    else:
        chosen = (
            f"{kind}_id = {literal(subject.id)} and match_id in (select match_id from tracked_matches "
            f"where coalesce(event_match_id, match_id) in (select match_id from {reader.call('team_matches')}))"
        )
    if reader.unlisted.query(f"from player_space where minutes_seen > 0 and {chosen} limit 1").empty:
        raise Missing(
            "No named player is seen in live play in this match."
            if kind == "match"
            else f"{subject.name} is in no tracked match, so there are no figures for space."
        )
    return chosen


def _shirted(players: pd.DataFrame) -> pd.Series:
    return (players["player"].fillna("Unnamed") + " (" + players["label"] + ")").fillna("Unnamed")


def _player_space(question: Question, chosen: str) -> Section:
    """Counts beside their minutes: a few matches are too few to compare rates."""
    counts = {
        "runs": "Runs",
        "gains": "Gains",
        "losses": "Losses",
        "generations": "Made space",
        "receptions": "Was freed",
    }
    bands = question.reader.query(
        f"""select pressure_band, count(*) as matches, sum(minutes_seen) as minutes_seen,
            {", ".join(f"sum({count})::integer as {count}" for count in counts)}
        from player_space_by_band where minutes_seen > 0 and {chosen} group by all""",
        "His space in each band",
    ).set_index("pressure_band")
    bands = bands.filter(["all", "low", "normal", "high"], axis=0)
    total, rises = bands.loc["all"], question.reader.unlisted.query(f"from space_windows where gain > 0 and {chosen}")
    cells = {
        "Pressure": bands.index.str.capitalize(),
        "Minutes seen": bands["minutes_seen"].map(partial(number, digits=1)),
    }
    title = f"In {counted(total['matches'], 'tracked match', 'tracked matches')}"
    return Section(
        "Space won",
        f"{question.subject.name} gained space {times(int(total['gains']))}, and drew an opponent off a teammate "
        f"{times(int(total['generations']))}, in {number(total['minutes_seen'], 1)} minutes of live play on camera.",
        [Panel(title, partial(surfaces.space_won, rises=rises), 3.3)],
        "Owned space is the team's control times the value of the spot where he stands. Shading shows where it rose "
        "in the three seconds after a teammate got the ball, and the marks are the rises large enough to count as "
        "gains. These are raw figures.",
        pd.DataFrame(cells | {label: bands[column].map(whole) for column, label in counts.items()}),
    )


def space_won(question: Question) -> Section:
    chosen = _chosen(question)
    if question.kind == "player":
        return _player_space(question, chosen)
    players = question.reader.query(
        f"""select player, shirt, label, team, is_home, minutes_seen, runs, space_gained, generations,
            offered / together as share, greatest(share - {Z90} * error / together, 0) as low,
            case when error is not null then least(share + {Z90} * error / together, 1) end as high
        from (
            select *, danger_offered * minutes_team_attacking as offered,
                danger_offered_se * minutes_team_attacking as error,
                nullif(sum(offered) over (partition by team_id), 0) as together
            from player_space where {chosen}
        )
        join players using (player_id) join teams using (team_id)
        join {moments.SHIRTS} using (match_id, team_id, player_id)
        where share is not null order by is_home desc, share desc, player_id""",
        "Each player's share of the danger that his team offered off the ball",
    )
    if players.empty:
        raise Missing("No named player is seen in attack in this match.")
    players["label"] = distinct(_shirted(players))
    panels, findings = [], []
    for (team, is_home), own in players.groupby(["team", "is_home"], sort=False):
        own, first = own.head(MOST_LISTED), own.iloc[0]
        marks = [rows.Marks("Share", own["share"], BLUE if is_home else RED, "o", own["low"], own["high"])]
        top = players[["share", "high"]].max(axis=None)
        draw = partial(
            rows.intervals, labels=list(own["label"]), marks=marks, unit="Share, with a 90% interval", top_share=top
        )
        panels.append(Panel(f"{team}: danger offered off the ball", draw, rows.height(len(own), 0.26)))
        findings.append(
            f"{first['player']} offered {team} most off the ball, with {percent(first['share'])} of the danger"
        )
        if len(own) > 1 and not first["low"] > own["high"].iloc[1]:
            findings[-1] += f", but not clearly more than {own['player'].iloc[1]}"
    top = players.groupby("is_home").head(MOST_LISTED // 2)
    return Section(
        "Space won",
        ". ".join(findings) + ".",
        panels,
        f"{OFFERED} These are totals, which mostly show where a player plays, and for how long.",
        pd.DataFrame(
            {
                "Player": top["label"],
                "Team": top["team"],
                "Minutes seen": top["minutes_seen"].map(partial(number, digits=1)),
                "Danger offered": top["share"].map(percent),
                "Runs": top["runs"].map(whole),
                "Space gained": top["space_gained"].map(number),
                "Times he made space": top["generations"].map(whole),
            }
        ),
    )


def runs(question: Question) -> Section:
    reader, chosen = question.reader, _chosen(question)
    best = reader.query(
        f"""select runs.*, player, team, shirt, label, is_home, kickoff
        from (from runs where {chosen}) as runs
        left join players using (player_id) join teams using (team_id)
        left join {moments.SHIRTS} using (match_id, team_id, player_id)
        left join (select match_id, coalesce(event_match_id, match_id) as fixture from tracked_matches) using (match_id)
        left join (select match_id as fixture, kickoff from matches) using (fixture)
        qualify row_number() over (partition by team_id order by danger_opened desc, frame, player_id) <= {MOST_LISTED}
        order by danger_opened desc, frame, player_id""",
        "The runs that opened most danger",
    )
    if best.empty:
        raise Missing(f"The tracking of {question.subject.name} has no runs off the ball.")
    totals = reader.query(
        f"""select team_id, team, count(*) as runs, count(*) filter (kind = 'in_behind') as behind,
            count(*) filter (kind = 'in_behind' and ball_came) as found
        from runs join teams using (team_id) where {chosen} group by all order by behind desc, team_id""",
        "The counts of runs",
    )
    panels, findings = [], []
    for total in totals.itertuples():
        own, is_match = best[best["team_id"] == total.team_id], question.kind == "match"
        colour = RED if is_match and not own["is_home"].any() else BLUE
        panels.append(
            Panel(f"{total.team}: the runs that opened most", partial(territory.runs, rows=own, colour=colour), 3.6)
        )
        who = total.team if is_match else f"For {total.team}, he"
        came = f", and the ball came {times(total.found)}" if total.found else ", and the ball never came"
        findings.append(f"{who} made {counted(total.behind, 'run')} in behind{came * bool(total.behind)}.")
    top = best.head(MOST_RUNS)
    table = pd.DataFrame(
        {
            "When": top["period"].combine(top["seconds"], wording.moment),
            "Player": _shirted(top),
            "Team": top["team"],
            "Run": top["kind"].map(RUNS).str.capitalize(),
            "Danger opened": top["danger_opened"].map(lambda danger: f"+{number(100 * danger, 1)}%"),
            "The ball came": top["ball_came"].map({True: "Yes", False: "No"}),
        }
    )
    if question.kind != "match":
        table["Player"] = [
            run.match_id if pd.isna(run.kickoff) else wording.day(run.kickoff) for run in top.itertuples()
        ]
        table = table.rename(columns={"Player": "Match"})
    return Section(
        "Runs off the ball",
        " ".join(findings),
        panels,
        "The danger that a run opened is how much higher the chance of a goal from the next ball was than if he had "
        f"stood still. {UNSEEN} The command footy clips takes them to the video.",
        table,
    )


def _busiest(totals: pd.Series, first: str) -> pd.Index:
    """A player whom the page is about comes first, so he is never left out."""
    return (totals + totals.max() * (totals.index == first)).nlargest(MOST_LISTED).index


def space_made(question: Question) -> Section:
    subject = question.subject
    pairs = question.reader.query(
        f"""with own as (
            from player_space semi join (from player_space where {_chosen(question)}) using (match_id, team_id)
        ),
        totals as (select team_id, player_id as generator_id, sum(generations)::integer as made from own group by all)
        select team, generator_id, receiver_id, maker.player as maker, freed.player as freed, made,
            sum(generations)::integer as times
        from space_pairs semi join own using (match_id, team_id) join totals using (team_id, generator_id)
        join teams using (team_id) join players as maker on maker.player_id = generator_id
        join players as freed on freed.player_id = receiver_id
        group by all
        order by made desc, generator_id, times desc, receiver_id""",
        "Who made space for whom",
    )
    own = pairs[pairs["generator_id"] == subject.id] if question.kind == "player" else pairs
    if own.empty:
        raise Missing(f"No space was made for a teammate in the tracking of {subject.name}.")
    panels = []
    for team, part in pairs.groupby("team", sort=False):
        counts = part.pivot_table("times", "generator_id", "receiver_id", "sum", fill_value=0)
        made = part.groupby("generator_id")["made"].first()
        counts = counts.loc[_busiest(made, subject.id), _busiest(counts.sum(), subject.id)]
        makers = distinct(part.groupby("generator_id")["maker"].first()[counts.index])
        made, counts.index = made[counts.index].set_axis(makers), makers
        counts.columns = distinct(part.groupby("receiver_id")["freed"].first()[counts.columns])
        draw = partial(surfaces.pairs, counts=counts, made=made)
        panels.append(Panel(str(team), draw, 1.4 + 0.27 * max(len(counts), 4)))
    top = own.iloc[0]
    leaders = own.loc[own["made"] == top["made"]].drop_duplicates("generator_id")["maker"]
    most = "" if question.kind == "player" else " most often:"
    share = "" if top["times"] == top["made"] else f", {times(top['times'])}"
    finding = f"{top['maker']} made space{most} {times(top['made'])}{share} for {top['freed']}."
    if len(leaders) > 1:
        finding = f"{wording.listed(leaders.head(MOST_LISTED))} made space most often: {times(top['made'])} each."
    return Section(
        "Who makes space for whom",
        finding,
        panels,
        "A player makes space when an opponent leaves a teammate to follow him. The grid has those most involved, "
        f"with each one's total in brackets. {UNSEEN}",
    )
