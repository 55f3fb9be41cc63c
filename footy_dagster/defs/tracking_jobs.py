"""The work on one match, from files to files, so that it can run on any machine that shares them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from footy_dagster.actions.identities import Identities
from footy_dagster.actions.tables import ACTIONS, FREEZE_FRAMES, IDENTITIES, MATCHES
from footy_dagster.control import tables
from footy_dagster.control.kernels.surfaces import side_by_side
from footy_dagster.control.linking.actions import link_actions
from footy_dagster.control.motion.stored import match_tables, read_tracks, write_positions
from footy_dagster.control.motion.tracks import Tracks
from footy_dagster.control.space.match import measure_match
from footy_dagster.control.territory.freeze_frames import ON_THE_BALL, framed_spells
from footy_dagster.control.value.lookup import surface_from_rows
from footy_dagster.errors import BadFile
from footy_dagster.sources.tracking.catalogue import MatchFiles
from footy_dagster.sources.tracking.newest import read_newest
from footy_dagster.sources.tracking.usual import unusual_links
from footy_dagster.storage.settings import Control
from footy_dagster.storage.store import Store, cursor, replacing, sql_text
from footy_dagster.storage.tables import Table

FRAMED_AT_ONCE = 16


def load_tracks(store: Store, match_id: str) -> Tracks:
    return read_tracks({table: store.file(table, match_id) for table in tables.MOTION_TABLES})


def _write(store: Store, results: Mapping[Table, pd.DataFrame], match_id: str) -> None:
    side_by_side(
        *(partial(store.write, table, rows.assign(match_id=match_id), match_id) for table, rows in results.items())
    )


def read(store: Store, matches: Mapping[str, MatchFiles], match_id: str) -> list[tuple[str, str]]:
    """Store the match, unless it is unreadable, and return each problem with the name of its file."""
    files = matches[match_id]
    try:
        match, faults = read_newest(files)
    except BadFile as error:
        for table in tables.READ_TABLES:
            store.file(table, files.match_id).unlink(missing_ok=True)
        return [(error.file.name, f"{error.file.name} {error.problem}")]
    tracks = Tracks.of(match)
    rows = match_tables(match_id, files.layout.provider, match, tracks)
    with replacing(store.file(tables.TRACK_POSITIONS, match_id)) as draft:
        side_by_side(partial(write_positions, draft, match_id, tracks), partial(_write, store, rows, match_id))
    passed_over = [(fault.file.name, f"{fault.file.name} {fault.problem}") for fault in faults]
    return passed_over + [(files.files[0].name, problem) for problem in match.problems]


def control(store: Store, settings: Control, match_id: str) -> None:
    tracks = load_tracks(store, match_id)
    shares = tracks.home_shares(settings.model, settings.cells)
    clock = {"frame": tracks.frame, "period": tracks.period, "seconds": tracks.seconds}
    store.write(tables.FRAME_CONTROL, pd.DataFrame(clock).assign(match_id=match_id, home_share=shares), match_id)


def measure_space(store: Store, settings: Control, threat: np.ndarray, match_id: str) -> None:
    surface = surface_from_rows(store.read(tables.PITCH_VALUE))
    results = measure_match(load_tracks(store, match_id), surface, threat, settings.model, settings.gain_threshold)
    _write(store, results, match_id)


def framed_actions(store: Store, matches: Sequence[str]) -> Iterator[pa.Table]:
    """Each match's 360 frames with their actions. A season's share a file, so several are read at once."""
    # Not from PLACES, where linked tracking takes the place of most of the frames.
    frames = f"({store.query(FREEZE_FRAMES)}) union all by name ({tables.PLACES.empty_query})"
    for start in range(0, len(matches), FRAMED_AT_ONCE):
        batch = matches[start : start + FRAMED_AT_ONCE]
        with cursor() as connection:
            rows = connection.sql(
                f"""select places.*, period, seconds, team_id, action_type, start_x, start_y, home_team_id, away_team_id
                from ({frames}) as places
                join ({store.query(ACTIONS)}) as actions using (match_id, action_id)
                join ({store.query(MATCHES)}) using (match_id)
                where actions.match_id in ({", ".join(map(sql_text, batch))})
                    and source = 'three_sixty' and action_type in ? and start_x is not null
                order by actions.match_id, action_id""",
                params=[list(ON_THE_BALL)],
            ).to_arrow_table()
        yield from (rows.filter(pc.field("match_id") == match_id) for match_id in batch)


def measure_frames(store: Store, threat: np.ndarray, match_id: str, rows: pa.Table) -> None:
    spells = framed_spells(rows, threat) if len(rows) else tables.FRAMED_SPELLS.empty()
    store.write(tables.FRAMED_SPELLS, spells.assign(match_id=match_id), match_id)


def link(store: Store, settings: Control, match_id: str) -> None:
    links = store.read(tables.FIXTURE_LINKS).query("match_id == @match_id")
    event_match_id = links["event_match_id"].iloc[0]
    tracks = load_tracks(store, match_id)
    with store.connect(ACTIONS) as connection:
        query = "from actions where match_id = ? order by action_id"
        actions = connection.execute(query, [event_match_id]).df()
    tracked_players = store.read(tables.TRACKED_PLAYERS, parts=[match_id])
    linked = Identities(store.read(IDENTITIES)).applied(tracked_players)
    side, same_player = (
        np.zeros(len(actions), int),
        dict(zip(linked["player_id"], tracked_players["player_id"], strict=True)),
    )
    for team_id, event_team_id in zip(links["team_id"], links["event_team_id"], strict=True):
        acting = actions["team_id"] == event_team_id
        side[acting] = tracks.squad.side[tracks.squad.team_id == team_id][0]
    # Other providers' events can share the tracking's id too, but not its clock.
    numbered = match_id == event_match_id and match_id.startswith("metrica-")
    tracked_player = actions["player_id"].map(same_player)
    rows = link_actions(tracks, actions.assign(player_id=tracked_player), side, settings.model, numbered=numbered)
    rows = rows.assign(tracked_match_id=match_id, tracked_player_id=tracked_player)
    store.write(tables.ACTION_LINKS, rows, match_id)

    unmatched = (rows["frame"].notna() & actions["player_id"].notna() & rows["tracked_player_id"].isna()).sum()
    problem = f"{unmatched} actions of {event_match_id} are unmatched, as the tracking lacks their player."
    found = [problem] * bool(unmatched) + unusual_links(rows["ball_distance"].to_numpy(float))
    problems = [(None, match_id, problem) for problem in found]
    store.write(tables.LINK_PROBLEMS, pd.DataFrame(problems, columns=tables.LINK_PROBLEMS.columns), match_id)
