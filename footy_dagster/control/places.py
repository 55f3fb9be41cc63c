"""Where the players were at each action: from 360 frames, shots' freeze frames and linked tracking."""

from dataclasses import dataclass
from functools import cache

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from footy_dagster.actions.spadl import STANDARD_PITCH
from footy_dagster.control.linking.alignment import LEAST_CONFIDENCE
from footy_dagster.control.motion.tracks import Tracks
from footy_dagster.control.tables import PLACES

MOST_PLAYERS = 24
HEIGHTS, FEET = ("ground", "low", "high"), ("left", "right")
STRIKES = ("volley", "half_volley", "lob", "overhead_kick", "backheel", "diving_header")
CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def padded(table: pa.Table, columns: list[str], width: int, fill: float | bool) -> np.ndarray:
    """Columns of lists as one array, (rows, width, columns)."""
    array = np.full((len(table), width, len(columns)), fill, bool if isinstance(fill, bool) else np.float32)
    for index, name in enumerate(columns):
        lists = table[name].combine_chunks()
        rows = pc.list_parent_indices(lists).to_numpy()
        slots, values = np.arange(len(rows)) - np.searchsorted(rows, rows), pc.fill_null(lists.flatten(), fill)
        fits = slots < width
        array[rows[fits], slots[fits], index] = values.to_numpy(zero_copy_only=False)[fits]
    return array


@cache
def _no_places() -> pa.Table:
    return duckdb.connect().sql(PLACES.empty_query).to_arrow_table()


@dataclass(frozen=True)
class Places:
    """Rows of PLACES as arrays, (actions, players or corners, ...), padded with NaN. An unknown velocity is zero.

    `height`, `foot` and `strike` count among HEIGHTS, FEET and STRIKES, and are -1 for anything else.
    """

    positions: np.ndarray
    velocities: np.ndarray
    teammate: np.ndarray
    keeper: np.ndarray
    actor: np.ndarray
    area: np.ndarray
    is_360: np.ndarray
    runs: np.ndarray
    run_seconds: np.ndarray
    held_seconds: np.ndarray
    meant_for: np.ndarray
    height: np.ndarray
    foot: np.ndarray
    strike: np.ndarray

    @classmethod
    def of(cls, rows: pa.Table) -> "Places":
        """Columns that are left out are null."""
        rows = pa.concat_tables([rows, _no_places()], promote_options="permissive")
        corners = pc.max(pc.list_value_length(rows["area_x"])).as_py() or 1
        teammate, keeper, actor = padded(rows, ["teammate", "keeper", "actor"], MOST_PLAYERS, False).transpose(2, 0, 1)
        return cls(
            padded(rows, ["x", "y"], MOST_PLAYERS, np.nan),
            np.nan_to_num(padded(rows, ["vx", "vy"], MOST_PLAYERS, np.nan)),
            teammate,
            keeper,
            actor,
            padded(rows, ["area_x", "area_y"], corners, np.nan),
            pc.equal(rows["source"], "three_sixty").to_numpy(),
            padded(rows, ["run_x", "run_y"], MOST_PLAYERS, np.nan),
            rows["run_seconds"].to_numpy(),
            rows["held_seconds"].to_numpy(),
            np.column_stack([rows["meant_x"], rows["meant_y"]]),
            *(
                pc.fill_null(pc.index_in(rows[name], pa.array(words)), -1).to_numpy()
                for name, words in (("height", HEIGHTS), ("foot", FEET), ("strike", STRIKES))
            ),
        )

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, rows: np.ndarray | slice) -> "Places":
        return Places(*(values[rows] for values in vars(self).values()))

    @property
    def opponent(self) -> np.ndarray:
        return ~self.teammate & np.isfinite(self.positions[..., 0])

    @property
    def ball(self) -> np.ndarray:
        """The acting player's place."""
        return self.positions[np.arange(len(self)), self.actor.argmax(axis=1)]

    def inside_by(self, points: np.ndarray) -> np.ndarray:
        """Metres from points, (actions, points, 2), to the nearest grass out of view, and below zero out there.

        A picture is convex. Its edges along the pitch's lines hide nobody. With no area, nothing is known.
        """
        first = np.where(np.isnan(self.area), self.area[:, :1], self.area)
        second = np.roll(first, -1, axis=1)
        edge = second - first
        length = np.hypot(edge[..., 0], edge[..., 1])
        turn = np.sign((first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]).sum(axis=1, keepdims=True))
        on_a_line = (np.maximum(first, second) < 0.5) | (np.minimum(first, second) > np.subtract(STANDARD_PITCH, 0.5))
        inward = np.stack([-edge[..., 1], edge[..., 0]], axis=-1) * (turn / length.clip(1e-6))[..., None]
        hides = (length > 0.1) & ~on_a_line.any(axis=-1)
        # (actions, edges, points), as a minimum over a short last axis is slow.
        metres = (inward * hides[..., None]) @ np.swapaxes(points, -1, -2).astype(np.float32)
        metres -= np.where(hides, (first * inward).sum(axis=-1), -STANDARD_PITCH[0])[..., None]
        depth = metres.min(axis=1)
        return np.where(np.abs(turn) == 1, depth, -STANDARD_PITCH[0])


def tracked_places(tracks: Tracks, links: pd.DataFrame, side: np.ndarray) -> pa.Table:
    """PLACES of the actions whose frames are sure, and show the acting player.

    `links` has each action's match_id, action_id, frame, confidence and tracked_player_id. `side` is 1 where the
    tracked home team acts. For a player who is not in the tracking, his team's nearest to the ball stands in.
    """
    sure = (links["frame"].notna() & (links["confidence"] >= LEAST_CONFIDENCE)).to_numpy(bool)
    links, side = links[sure], side[sure]
    frames = tracks[np.searchsorted(tracks.frame, links["frame"].to_numpy(int))]
    scale = np.where(frames.attacks_right(side), 1, -1)[:, None, None] * np.divide(STANDARD_PITCH, tracks.pitch)
    positions = (frames.positions - np.divide(tracks.pitch, 2)) * scale + np.divide(STANDARD_PITCH, 2)
    teammate = tracks.squad.side == side[:, None]
    named = links["tracked_player_id"].fillna("").to_numpy(object)[:, None] == tracks.squad.player_id
    from_ball = np.where(teammate, np.linalg.norm(frames.positions - frames.ball[:, None], axis=-1), np.nan)
    nearest = from_ball == np.fmin.reduce(from_ball, axis=1, keepdims=True, initial=np.inf)
    actor = np.where(named.any(axis=1, keepdims=True), named, nearest) & frames.seen & teammate
    shown = actor.sum(axis=1) == 1
    seen = frames.seen & shown[:, None]
    offsets = np.append(0, seen[shown].sum(axis=1).cumsum())
    players = {
        **dict(zip(("x", "y"), positions[seen].T, strict=True)),
        **dict(zip(("vx", "vy"), (frames.velocities * scale)[seen].T, strict=True)),
        "teammate": teammate[seen],
        "keeper": tracks.squad.is_keeper[seen.nonzero()[1]],
        "actor": actor[seen],
        "tracked_ids": pa.array(tracks.squad.player_id[seen.nonzero()[1]], pa.string(), from_pandas=True),
    }
    corners = frames.view.corners if tracks.broadcast else np.tile(CORNERS * tracks.pitch, (len(frames), 1, 1))
    areas = ((corners - np.divide(tracks.pitch, 2)) * scale + np.divide(STANDARD_PITCH, 2))[shown]
    return pa.table(
        {
            "match_id": pa.array(links["match_id"][shown], pa.string()),
            "action_id": links["action_id"][shown].to_numpy(),
            "source": pa.repeat("tracking", len(areas)),
            "area_x": pa.array([area[:, 0] for area in areas], pa.list_(pa.float64())),
            "area_y": pa.array([area[:, 1] for area in areas], pa.list_(pa.float64())),
            **{name: pa.ListArray.from_arrays(offsets, values) for name, values in players.items()},
        }
    )
