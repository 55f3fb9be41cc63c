"""One match's events, which also say who played."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from footy_dagster.actions.positions import position_group, stated_role
from footy_dagster.actions.recorded import EVENTS, FRAMED_EVENTS, LINEUP_CHANGES, PERIOD_LENGTHS, RECORDED_KICKS
from footy_dagster.actions.tables import PLAYERS, TEAMS
from footy_dagster.errors import BadFile
from footy_dagster.sources.events.fixtures import match_row, score
from footy_dagster.sources.events.source import (
    BARE_MATCHES,
    LONGEST_PERIOD,
    Record,
    database,
    reading_in_sql,
    rows_of,
)
from footy_dagster.sources.events.statsbomb.frames import NO_ACTIONS, framed_events
from footy_dagster.sources.events.statsbomb.sheets import statsbomb_id
from footy_dagster.storage.store import Rows
from footy_dagster.storage.tables import Table

# The events do not hold the match's number, so it comes from a name like 7298.json or events_7298 (1).json.
NUMBERED_NAME = re.compile(r"(?:(?:statsbomb|events?|match)[ _-]*)*(\d+)(?:[ _-]*(?:events?|copy|\(\d+\)))*")
IN_PLAY = pc.field("kind").is_valid() | pc.field("card").is_valid() | pc.field("won_duel")


@cache
def _query() -> str:
    return Path(__file__).with_suffix(".sql").read_text()


def _events(file: Path) -> pa.Table:
    with reading_in_sql(file, "a list of StatsBomb events") as named:
        events = database().cursor().sql(_query(), params=named).to_arrow_table()
    sound = pc.field("period").isin([1, 2, 3, 4, 5]) & (pc.field("seconds") <= LONGEST_PERIOD)
    sound &= pc.field("team_id").is_valid()
    needed = events.filter(IN_PLAY | pc.field("changes_lineup"))
    if faulty := len(needed) - len(needed.filter(sound)):
        raise BadFile(file, f"{faulty} events lack a valid team, period or time")
    events = events.filter(sound)
    if not len(events):
        raise BadFile(file, "is empty or has no events")
    if len(events.filter(pc.field("what") == "Starting XI")) > 2:
        raise BadFile(file, "has more than two starting elevens, so it holds several matches")
    return events


def _arrivals(event: Record) -> Iterator[tuple[Record | None, str | None]]:
    """Who comes on, if anyone, and in which position."""
    if event["what"] == "Starting XI":
        places = filter(None, event["lineup"] or [])
        yield from ((place["player"], (place["position"] or {}).get("name")) for place in places)
    else:
        yield event["replacement"], event["position"]


def _teams_of(events: pa.Table, **wanted: str) -> list[Any]:
    for column, value in wanted.items():
        events = events.filter(pc.starts_with(events[column], value))
    return events["team_id"].to_pylist()


def read_events(file: Path) -> dict[Table, Rows]:
    events = _events(file)
    numbered = NUMBERED_NAME.fullmatch(file.stem.lower())
    match_id = f"statsbomb-{int(numbered[1]) if numbered else (events['id'][0].as_py() or file.stem)[:13]}"
    kicks = [
        kick | {"match_id": match_id, "scored": kick["result"] == "success"}
        for kick in events.filter(pc.field("period") == 5).to_pylist()
    ]
    events = events.filter(pc.field("period") < 5)
    framed = framed_events(events, match_id)
    events = events.filter(~pc.field("what").isin(NO_ACTIONS))
    # The home team's starting eleven is the first event.
    teams = pc.unique(events["team_id"]).to_pylist()
    if len(teams) != 2:
        raise BadFile(file, f"has the events of {len(teams)} teams, not of two")
    names = [pc.max(events["team_name"].filter(pc.equal(events["team_id"], team))).as_py() for team in teams]
    scorers = events.select(["team_id", "kind", "result"])
    sides = teams[0], teams[1]
    goals = score(sides, _teams_of(scorers, kind="shot", result="success"), _teams_of(scorers, kind="own_goal"))
    lengths = events.group_by("period", use_threads=False).aggregate([("seconds", "max")]).to_pylist()

    changes, players = [], []
    for event in events.filter(events["changes_lineup"]).to_pylist():
        when = (1, 0.0) if event["what"] == "Starting XI" else (event["period"], event["seconds"])
        if event["what"] == "Player On":
            changes.append((match_id, event["team_id"], *when, event["player_id"], None, False))
            continue
        for player, position in _arrivals(event):
            player_id = statsbomb_id(player["id"]) if player else None
            changes.append((match_id, event["team_id"], *when, player_id, event["player_id"], False))
            if player and player_id:
                # A substitution has the position of the player who goes off.
                role = stated_role(position) if event["what"] == "Starting XI" else None
                players.append((player_id, None, player["name"], position_group(position), None, role))

    in_play = events.select(EVENTS.columns[1:]).add_column(0, "match_id", pa.repeat(match_id, len(events)))
    return {
        EVENTS: in_play.filter(IN_PLAY),
        FRAMED_EVENTS: framed,
        RECORDED_KICKS: rows_of(RECORDED_KICKS, kicks),
        PERIOD_LENGTHS: rows_of(PERIOD_LENGTHS, ((match_id, row["period"], row["seconds_max"]) for row in lengths)),
        LINEUP_CHANGES: rows_of(LINEUP_CHANGES, changes),
        PLAYERS: rows_of(PLAYERS, players),
        TEAMS: rows_of(TEAMS, zip(teams, names, strict=True)),
        BARE_MATCHES: rows_of(BARE_MATCHES, [match_row(match_id, sides, goals)]),
    }
