"""How each player has moved between two 360 frames, which name nobody."""

import numpy as np
import pyarrow as pa
from scipy.optimize import linear_sum_assignment

from footy_dagster.control.places import MOST_PLAYERS, padded

# A player is looked for this far away, and further for each second between the frames.
REACH_METRES, REACH_SPEED = 2.0, 5.0
# Teams move together, and so does a picture that was placed badly. Each round allows for the last one's mean move.
ROUNDS = 3


def match_players(now: np.ndarray, before: np.ndarray, same_team: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """The move to each place `now`, as x + iy, by the pairing with the least squares. NaN for whoever has no match.

    Places are (frames, players), and `same_team` is (frames, players now, players before).
    """
    moves = np.where(same_team, now[:, :, None] - before[:, None], np.nan)
    limit = (REACH_METRES + REACH_SPEED * seconds[:, None, None]) ** 2
    common, found = np.zeros((len(now), 1, 1), moves.dtype), now * np.nan
    for _ in range(ROUNDS):
        costs = np.fmin(np.abs(moves - common) ** 2, limit)
        partners = np.array([linear_sum_assignment(cost)[1] for cost in costs], int).reshape(*now.shape, 1)
        matched = np.take_along_axis(costs, partners, 2) < limit
        found = np.where(matched, np.take_along_axis(moves, partners, 2), np.nan)[..., 0]
        common[:, 0] = np.nansum(found, axis=1, keepdims=True) / matched.sum(axis=1).clip(1)
    return found


def with_runs(frames: pa.Table) -> pa.Table:
    """Rows of FREEZE_FRAMES, with the runs of PLACES for their earlier frames."""
    seconds = frames["earlier_seconds"].to_numpy()
    known = np.isfinite(seconds)
    pairs, places, teams = frames.filter(known), [], []
    for when in ("", "earlier_"):
        places.append(padded(pairs, [f"{when}x", f"{when}y"], MOST_PLAYERS, np.nan).view(np.complex64)[..., 0])
        teams.append(padded(pairs, [f"{when}teammate"], MOST_PLAYERS, False)[..., 0])
    runs = match_players(places[0], places[1], teams[0][:, :, None] == teams[1][:, None], seconds[known])
    seen, counts = np.isfinite(places[0]), np.zeros(len(frames), int)
    counts[known] = seen.sum(axis=1)
    for name, metres in (("run_x", runs.real), ("run_y", runs.imag)):
        lists = pa.ListArray.from_arrays(np.append(0, counts.cumsum()), pa.array(metres[seen], from_pandas=True))
        frames = frames.append_column(name, lists)
    frames = frames.drop_columns(["earlier_x", "earlier_y", "earlier_teammate"])
    return frames.rename_columns({"earlier_seconds": "run_seconds"})
