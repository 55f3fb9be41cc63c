"""`footy_dagster.synchronise`: each action's frame in a notebook, with no home."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from footy_dagster.actions.given import as_table, checked
from footy_dagster.control.linking.actions import find_frames
from footy_dagster.control.linking.alignment import WINDOW_SECONDS
from footy_dagster.control.motion.tracks import Tracks
from footy_dagster.errors import FootyError
from footy_dagster.sources.tracking.match import TrackedMatch, tidy
from footy_dagster.sources.tracking.plain import match_from_table
from footy_dagster.sources.tracking.plain_files import id_text

if TYPE_CHECKING:
    from kloppy.domain import EventDataset, TrackingDataset

COLUMNS = {"frame": "Int64", "receive_frame": "Int64", "confidence": "float64"}


class Synchronised(NamedTuple):
    """`links` is what `find_frames` gives. `given_frames` are the user's numbers for the rows of `tracks`."""

    actions: pd.DataFrame
    tracks: Tracks
    side: np.ndarray
    links: pd.DataFrame
    given_frames: np.ndarray | None


def synchronise(actions: "pd.DataFrame | EventDataset", tracking: "pd.DataFrame | TrackingDataset") -> pd.DataFrame:
    """Each action's `frame`, the `receive_frame` in which a kick ends, and the link's `confidence`, row for row.

    `actions` is as for `rate`. `tracking` is a kloppy dataset, or has a row for each player and frame: match_id,
    period, frame, seconds, team_id, player_id, x and y, in metres from the bottom left, and optionally in_play.
    The ball is the player_id "ball". A confidence under 0.5 is doubtful, and what is not tracked has no frame.
    """
    table = as_table(actions)
    rows = checked(table if "result" in table else table.assign(result="success"))
    found = [pd.DataFrame(columns=list(COLUMNS))]
    for match in synchronised_matches(rows, tracking):
        given = pd.Series(match.given_frames, match.tracks.frame)
        found.append(match.links.assign(**{name: match.links[name].map(given) for name in ("frame", "receive_frame")}))
    links = pd.concat(part[list(COLUMNS)].astype(COLUMNS) for part in found).reindex(range(len(table)))
    return links.fillna({"confidence": 0}).set_axis(table.index)


def synchronised_matches(rows: pd.DataFrame, tracking: Any) -> Iterator[Synchronised]:
    """Each match among `plain_actions` that was tracked."""
    # Ids that were whole numbers in a column with gaps have become floats.
    ids = {name: rows[name].str.removesuffix(".0") for name in ("match_id", "team_id", "player_id")}
    for actions, match in _paired(rows.assign(**ids), tracking):
        actions, tracks = _in_order_of_play(actions), Tracks.of(match)
        tried = [(side, find_frames(tracks, actions, side)) for side in _possible_sides(actions, tracks)]
        side, links = max(tried, key=lambda option: option[1]["confidence"].sum())
        yield Synchronised(actions, tracks, side, links, match.given_frame)


def _paired(rows: pd.DataFrame, tracking: Any) -> Iterator[tuple[pd.DataFrame, TrackedMatch]]:
    """By match_id, unless each has only one match."""
    matches = dict(iter(rows.groupby("match_id")))
    if not isinstance(tracking, pd.DataFrame):
        from footy_dagster.sources.tracking.from_kloppy import match_from_kloppy

        if len(matches) > 1:
            raise FootyError("A kloppy tracking dataset is one match, and the actions are of several.")
        for actions in matches.values():
            yield actions, tidy(match_from_kloppy(tracking), Path("The tracking"))
        return
    tracking = tracking.rename(columns=lambda name: str(name).strip().lower())
    codes, ids = pd.factorize(tracking["match_id"]) if "match_id" in tracking else (0, [None])
    tracking = tracking.drop(columns="match_id", errors="ignore")
    code_of = {id_text(own): code for code, own in enumerate(ids)}
    if len(ids) == len(matches) == 1:
        code_of = dict.fromkeys(matches, 0)
    if matches and not matches.keys() & code_of.keys():
        raise FootyError("The actions and the tracking have no match_id in common.")
    for match_id in sorted(matches.keys() & code_of.keys()):
        yield matches[match_id], match_from_table(tracking if len(ids) == 1 else tracking[codes == code_of[match_id]])


def _in_order_of_play(actions: pd.DataFrame) -> pd.DataFrame:
    """By action_id, since times are what cannot be trusted, unless the ids are plainly in no order."""
    by_id = actions.sort_values(["period", "action_id"], kind="stable")
    backwards = by_id.groupby("period")["seconds"].diff() < -2 * WINDOW_SECONDS
    return actions if backwards.any() else by_id


def _possible_sides(actions: pd.DataFrame, tracks: Tracks) -> list[np.ndarray]:
    """1 where the tracked home team acts. Both ways round if no player or team has the same id in the tracking."""
    squad, teams = tracks.squad, actions["team_id"].unique()
    side = np.where(actions["team_id"] == teams[0], 1, -1)
    agreement = 0
    for name, ids in (("player_id", squad.player_id), ("team_id", squad.team_id)):
        known = {own: its_side for own, its_side in zip(ids, squad.side, strict=True) if own}
        agreement += int(np.nansum(actions[name].map(known).to_numpy(float, na_value=np.nan) * side))
    return [side * np.sign(agreement)] if agreement else [side, -side]
