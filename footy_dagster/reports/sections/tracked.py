"""Pitch control and space, from tracking data."""

from functools import partial
from typing import Any

import pandas as pd

from footy_dagster.reports import moments
from footy_dagster.reports.figures import surfaces
from footy_dagster.reports.reader import literal
from footy_dagster.reports.section import Missing, Panel, Question, Section
from footy_dagster.reports.wording import counted, distinct, number, times, whole

MOST_LISTED = 10
UNSEEN = "Only players whom the cameras saw are counted."
GAINS = (
    "Owned space is the team's control times the value of the spot where he stands. Shading shows "
    "where it rose in the "
    "three seconds after a teammate got the ball, and the marks are the rises large enough to count "
    f"as gains. {UNSEEN}"
)


def _moment(question: Question) -> tuple[pd.Series, moments.Moment, dict[str, Any]]:
    match = moments.tracked_match(question)
    moment = moments.read_moments(question, moments.chosen_frame(question, match))[0]
    size = (match["pitch_length"], match["pitch_width"])
    return match, moment, {"state": moment.state, "players": moment.players, "size": size}


def control(question: Question) -> Section:
    match, moment, scene = _moment(question)
    own = f"match_id = {literal(match['match_id'])}"
    share = question.reader.query(f"select avg(home_share) as share from team_control where {own}")["share"].iloc[0]
    draw = partial(surfaces.control, surface=moment.control, teams=(match["home"], match["away"]), **scene)
    side = "right" if moment.state["home_attacks_right"] else "left"
    return Section(
        "Pitch control",
        f"On average {match['home']} controlled {number(100 * share, 1)}% of the pitch and {match['away']} "
        f"{number(100 - 100 * share, 1)}%. Empty grass counts as shared, so the two are always close.",
        [
            Panel(
                f"At {moment.clock}, with {match['home']} attacking to the {side}",
                draw,
                6.3,
                wide=True,
                narrow_height=3.4,
            )
        ],
        "The deeper the colour, the surer a team's control. Arrows show a second's run, and the "
        f"white dot is the ball. {UNSEEN}",
    )


def value(question: Question) -> Section:
    match, moment, scene = _moment(question)
    if moment.state[["possession", "ball_x"]].isna().any():
        raise Missing(
            f"Space has no value at {moment.clock}, as the ball or its owner is not known. Try another --minute."
        )
    side, worth = moment.state["possession"], moments.value_surface(question, match, moment)
    owned = worth * (moment.control if side == "home" else 1 - moment.control)
    draw = partial(surfaces.value, top=worth.max(), **scene)
    return Section(
        "The value of space",
        f"At {moment.clock}, {match[side]} had the ball and owned "
        f"{whole(100 * owned.sum() / worth.sum())}% of the valuable space.",
        [
            Panel("What each place is worth", partial(draw, surface=worth), 3.4),
            Panel("Owned: value times control", partial(draw, surface=owned), 3.4),
        ],
        f"Circles are {match['home']} and squares are {match['away']}. Both pictures share one scale. {UNSEEN}",
    )


def _seen(question: Question) -> pd.DataFrame:
    """The subject's rows of player_space, where his id may be another provider's."""
    reader, kind, subject = question.reader, question.kind, question.subject
    if kind == "match":
        chosen = f"match_id = {literal(moments.tracked_match(question)['match_id'])}"
    else:
        chosen = (
            f"({kind}_id = {literal(subject.id)} or {kind}_id in (select tracks.{kind}_id from "
            "action_control "
            "join actions using (match_id, action_id) join tracks on tracks.match_id = tracked_match_id "
            f"and tracks.player_id = tracked_player_id where actions.{kind}_id = {literal(subject.id)})) "
            "and match_id in (select match_id from tracked_matches where coalesce(event_match_id, "
            "match_id) in "
            f"(select match_id from {reader.call('team_matches')}))"
        )
    seen = reader.query(
        "select * from player_space join players using (player_id) join teams using (team_id) "
        f"where minutes_seen > 0 and {chosen} order by occupation_gain desc, owned_space desc, "
        "player_id, match_id"
    )
    if seen.empty:
        raise Missing(
            "No named player is seen in live play in this match."
            if kind == "match"
            else f"{subject.name} is in no tracked match, so there are no figures for space."
        )
    return seen


def _map(question: Question, title: str, seen: pd.DataFrame) -> Panel:
    ids = {column: list(seen[column].unique()) for column in ("player_id", "match_id")}
    windows = question.reader.select("space_windows", **ids)
    return Panel(title, partial(surfaces.space_won, rises=windows[windows["gain"] > 0]), 3.3)


def space_won(question: Question) -> Section:
    seen = _seen(question)
    if question.kind == "player":
        minutes, bands = seen["minutes_seen"].sum(), _by_band(question, seen)
        return Section(
            "Space won",
            f"{question.subject.name} gained space {times(seen['gains'].sum())}, and drew "
            "an opponent off a "
            f"teammate {times(seen['generations'].sum())}, in {number(minutes, 1)} minutes "
            "of live play on camera.",
            [_map(question, f"In {counted(len(seen), 'tracked match', 'tracked matches')}", seen)],
            f"{GAINS} These are raw figures.",
            bands,
        )
    leaders, top = seen.drop_duplicates("team_id"), seen.head(MOST_LISTED)
    first = seen.iloc[0]
    return Section(
        "Space won",
        f"{first['player']} won most space, with {counted(first['gains'], 'gain')}."
        if first["gains"]
        else f"{first['player']} owned most space. Nobody's rose enough to count as a gain.",
        [_map(question, f"{row['player']} ({row['team']})", leaders.loc[[index]]) for index, row in leaders.iterrows()],
        GAINS,
        pd.DataFrame(
            {
                "Player": top["player"],
                "Team": top["team"],
                "Minutes seen": top["minutes_seen"].map(partial(number, digits=1)),
                "Space owned": top["owned_space"].map(partial(number, digits=3)),
                "Gains": top["gains"].map(whole),
                "Space gained": top["occupation_gain"].map(number),
                "Space lost": top["occupation_loss"].map(number),
                "Made for others": top["generation_gain"].map(number),
            }
        ),
    )


def _by_band(question: Question, seen: pd.DataFrame) -> pd.DataFrame:
    """Counts beside their minutes: a few matches are too few to compare rates."""
    ids = {column: list(seen[column].unique()) for column in ("player_id", "match_id")}
    counts = {
        "minutes_seen": "Minutes seen",
        "gains": "Gains",
        "losses": "Losses",
        "generations": "Made space",
        "receptions": "Was freed",
    }
    totals = question.reader.select("player_space_by_band", **ids).groupby("pressure_band")[list(counts)].sum()
    totals = totals.filter(["all", "low", "normal", "high"], axis=0)
    cells = {
        label: totals[column].map(partial(number, digits=int(column == "minutes_seen")))
        for column, label in counts.items()
    }
    return pd.DataFrame({"Pressure": totals.index.str.capitalize()} | cells)


def _busiest(totals: pd.Series, seen: pd.DataFrame) -> pd.Index:
    """The subject comes first, so he is never left out."""
    return (totals + totals.max() * totals.index.isin(seen["player_id"])).nlargest(MOST_LISTED).index


def space_made(question: Question) -> Section:
    seen = _seen(question)
    pairs = question.reader.query(
        "select team, generator_id, receiver_id, maker.player as maker, freed.player as freed, "
        "sum(generations)::integer as times "
        "from space_pairs join teams using (team_id) join players as maker on maker.player_id = generator_id "
        "join players as freed on freed.player_id = receiver_id "
        f"where (match_id, team_id) in (select (match_id, team_id) from player_space where match_id in "
        f"{literal(list(seen['match_id'].unique()))} and player_id in "
        f"{literal(list(seen['player_id'].unique()))}) "
        "group by all order by times desc, generator_id, receiver_id"
    )
    own = pairs[pairs[["generator_id", "receiver_id"]].isin(set(seen["player_id"])).any(axis=1)]
    if own.empty:
        raise Missing(f"No space was made for a teammate in the tracking of {question.subject.name}.")
    panels = []
    for team, part in pairs.groupby("team", sort=False):
        counts = part.pivot_table("times", "generator_id", "receiver_id", "sum", fill_value=0)
        counts = counts.loc[_busiest(counts.sum(axis=1), seen), _busiest(counts.sum(), seen)]
        counts.index = distinct(part.groupby("generator_id")["maker"].first()[counts.index])
        counts.columns = distinct(part.groupby("receiver_id")["freed"].first()[counts.columns])
        panels.append(Panel(str(team), partial(surfaces.pairs, counts=counts), 1.4 + 0.27 * max(len(counts), 4)))
    top = own.iloc[0]
    return Section(
        "Who makes space for whom",
        f"Space was most often made by {top['maker']}, drawing an opponent off {top['freed']}: {times(top['times'])}.",
        panels,
        f"Times that an opponent left one player to follow another, for up to {MOST_LISTED} of the "
        f"most involved. {UNSEEN}",
    )
