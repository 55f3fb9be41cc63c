"""Where the players were: a file of 360 frames, and the freeze frames that shots have in the events."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from footy_dagster.actions.recorded import RECORDED_FRAMES
from footy_dagster.errors import BadFile
from footy_dagster.sources.events.source import database, reading_in_sql
from footy_dagster.storage.store import Rows
from footy_dagster.storage.tables import Table

NO_ACTIONS = ["Ball Receipt*", "Carry", "Pressure"]
# Events whose frames show who has moved since. A duel's is too often turned round.
EARLIER_EVENTS = ["Pass", "Ball Receipt*", "Pressure", "Ball Recovery", "Clearance", "Interception"]
# Frames closer together than this are as good as one.
APART_SECONDS = 0.25

# From `players`, on StatsBomb's pitch of 120 x 80 with y = 0 on the left.
PLAYERS = """
    [player.location[1] * (105 / 120)::float for player in players] as x,
    [68 - player.location[2] * (68 / 80)::float for player in players] as y,
    [player.teammate for player in players] as teammate,
    [coalesce(player.keeper, false) for player in players] as keeper"""
IS_PLACED = "isfinite(player.location[1] + player.location[2]) and player.teammate is not null"

THREE_SIXTY = f"""
with frames as (
    select *, [player for player in freeze_frame if {IS_PLACED}] as players
    from read_json($file, format = 'array', columns = {{
        event_uuid: 'varchar', visible_area: 'float[]',
        freeze_frame: 'struct(teammate boolean, actor boolean, keeper boolean, location float[])[]'
    }}) with ordinality
    where event_uuid is not null
    qualify ordinality = max(ordinality) over (partition by event_uuid)
)

select
    event_uuid as event_id,
    [x * (105 / 120)::float for x in visible_area[1:-:2]] as area_x,
    [68 - y * (68 / 80)::float for y in visible_area[2:-:2]] as area_y,
    {PLAYERS},
    [coalesce(player.actor, false) for player in players] as actor
from frames
where len(players) > 0"""

# A shot's frame leaves the shooter out.
EVENTS = f"""
with framed as (
    select *, [
        {{location: player.location, teammate: player.teammate, keeper: player."position".name = 'Goalkeeper'}}
        for player in freeze_frame if {IS_PLACED}
    ] as players
    from events
    where kind != 'recovery' and start_x is not null
)

select
    $match as match_id, id as event_id, period, seconds, team_id, player_id, kind, start_x, start_y,
    height, foot, strike, held_seconds, meant_x, meant_y, earlier_id, earlier_seconds, earlier_is_turned, {PLAYERS}
from framed"""


def read_three_sixty(file: Path) -> dict[Table, Rows]:
    """The frames are found by their events' ids, so the file may have any name."""
    with reading_in_sql(file, "StatsBomb 360") as named:
        frames = database().cursor().sql(THREE_SIXTY, params=named).to_arrow_table()
    if not len(frames):
        raise BadFile(file, "has no 360 frame with players")
    return {RECORDED_FRAMES: frames}


def _latest(chosen: np.ndarray, clock: np.ndarray, moments: np.ndarray) -> np.ndarray:
    """The row of the last chosen event at or before each moment, or -1."""
    rows = np.flatnonzero(chosen)[np.argsort(clock[chosen], kind="stable")]
    return np.append(-1, rows)[np.searchsorted(clock[rows], moments, side="right")]


def _around(events: pa.Table) -> dict[str, pa.Array]:
    """What the events before and after each one tell of it."""
    what, team, player = (pc.fill_null(events[name], "").to_numpy() for name in ("what", "team_id", "player_id"))
    period, seconds, duration = (events[name].to_numpy() for name in ("period", "seconds", "duration"))
    rows, clock = np.arange(len(events)), period * 1e5 + seconds
    earlier = _latest(pc.is_in(events["what"], pa.array(EARLIER_EVENTS)).to_numpy(), clock, clock - APART_SECONDS)
    carry, after = _latest(what == "Carry", rows, rows), np.roll(rows, -1)
    carried = (
        (carry >= 0) & (player[carry] == player) & (np.abs(clock[carry] + duration[carry] - clock) < APART_SECONDS)
    )
    # A pass that fails may have a receipt too, where the teammate was waiting for it.
    receipt = pa.array(after, mask=(what != "Pass") | (what[after] != "Ball Receipt*") | (team[after] != team))
    return {
        "held_seconds": pa.array(np.where(carried, duration[carry], 0)),
        "meant_x": events["start_x"].take(receipt),
        "meant_y": events["start_y"].take(receipt),
        "earlier_id": events["id"].take(pa.array(earlier, mask=earlier < 0)),
        "earlier_seconds": pa.array(clock - clock[earlier]),
        "earlier_is_turned": pa.array(team[earlier] != team),
    }


def framed_events(events: pa.Table, match_id: str) -> pa.Table:
    """From all of a match's events in order, with NO_ACTIONS among them."""
    for name, values in _around(events).items():
        events = events.append_column(name, values)
    connection = database().cursor().register("events", events)
    return connection.sql(EVENTS, params={"match": match_id}).to_arrow_table()
