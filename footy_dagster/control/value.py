"""What a place on the pitch is worth to the team with the ball.

A value surface is (ball rows, ball columns, rows, columns), for a team that attacks to the right.
"""

import numpy as np
import pandas as pd

from footy_dagster.control.lanes import compiled, inlined
from footy_dagster.control.surfaces import cell_centres
from footy_dagster.control.tracks import Tracks
from footy_dagster.sources.tracking.match import STANDARD_PITCH

CELLS = (21, 15)
CENTRES = cell_centres((1, 1), CELLS)
SAMPLE_SECONDS = 3.0
BANDWIDTH_METRES = 6.0


def as_attacking(points: np.ndarray, attacks_right: np.ndarray, pitch: tuple[float, float]) -> np.ndarray:
    """(frames, points, 2) in metres to fractions of the pitch, turned round where the team attacks left."""
    fractions = points / np.array(pitch, np.float32)
    return np.where(attacks_right[:, None, None], fractions, 1 - fractions)


def defenders_cover(tracks: Tracks) -> tuple[np.ndarray, np.ndarray]:
    """For live frames 3 s apart: the ball, and min(1, the defenders' influence) on each cell."""
    rows: list[int] = []
    clock = tracks.period * 1e5 + tracks.seconds
    live = np.flatnonzero(tracks.live)
    clock, at = clock[live], 0
    while at < len(live):
        rows.append(live[at])
        at = int(np.searchsorted(clock, clock[at] + SAMPLE_SECONDS - 1e-6))
    sample = tracks[np.array(rows, int)]
    cover = sample.influence(CENTRES[None] * tracks.pitch, sample.squad.side == -sample.possession[:, None])
    right = sample.attacks_right(sample.possession)
    # Turning the pitch round reverses the order of its cells.
    cover = np.where(right[:, None], cover, cover[:, ::-1]).clip(max=1)
    return as_attacking(sample.ball[:, None], right, tracks.pitch)[:, 0], cover


def fit_cover(ball: np.ndarray, cover: np.ndarray) -> np.ndarray:
    """The mean cover for each place of the ball, by kernel regression. Left and right wings are pooled."""
    distances = np.linalg.norm((CENTRES[:, None] - ball) * STANDARD_PITCH, axis=-1) / BANDWIDTH_METRES
    # A heavy tail, so that where the ball has never been takes after the nearest places where it has.
    weights = (1 + distances**2 / 8) ** -5
    sums = (weights @ cover).reshape(*CELLS[::-1], *CELLS[::-1])
    totals = weights.sum(axis=1).reshape(*CELLS[::-1], 1, 1)
    return ((sums + sums[::-1, :, ::-1]) / (totals + totals[::-1])).round(4).astype(np.float32)


def held_out_errors(fold: np.ndarray, ball: np.ndarray, cover: np.ndarray) -> tuple[float, float]:
    """The mean squared error on each fold of a fit to the others, and of a mean that ignores the ball."""
    ours = baseline = 0.0
    for tested in (fold == one for one in np.unique(fold)):
        surface, cells = fit_cover(ball[~tested], cover[~tested]), np.tile(CENTRES, (tested.sum(), 1, 1))
        ours += ((value_at(surface, ball[tested], cells) - cover[tested]) ** 2).sum(dtype=float)
        baseline += ((cover[~tested].mean(axis=0) - cover[tested]) ** 2).sum(dtype=float)
    return ours / cover.size, baseline / cover.size


def scaled_by_goal(cover: np.ndarray) -> np.ndarray:
    """Cover times 1 - (distance to the goal's centre) / (that of the far corners)."""
    distance = np.linalg.norm((np.vstack([CENTRES, (0, 0)]) - (1, 0.5)) * STANDARD_PITCH, axis=1)
    return (cover * (1 - distance[:-1] / distance[-1]).reshape(CELLS[::-1])).astype(np.float32)


def surface_rows(surface: np.ndarray) -> pd.DataFrame:
    names = ["ball_row", "ball_column", "cell_row", "cell_column"]
    return pd.DataFrame(np.indices(surface.shape).reshape(4, -1).T, columns=names).assign(value=surface.ravel())


def surface_from_rows(rows: pd.DataFrame) -> np.ndarray:
    index = rows[["ball_row", "ball_column", "cell_row", "cell_column"]].to_numpy(int)
    surface = np.zeros(index.max(axis=0) + 1, np.float32)
    surface[tuple(index.T)] = rows["value"]
    return surface


def value_at(surface: np.ndarray, ball: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Interpolated for `ball` (frames, 2) at `points` (frames, points, 2), in fractions. NaN stays NaN."""
    return _interpolate(*(np.require(array, np.float32, ["C", "W"]) for array in (surface, ball, points)))


@inlined
def _between(fraction: float, count: int) -> tuple[int, int, float]:
    """The cells whose centres lie on either side, and how far it is from the first to the second."""
    place = min(max(fraction * count - 0.5, 0.0), count - 1.0)
    return int(place), min(int(place) + 1, count - 1), place - int(place)


@compiled
def _interpolate(surface: np.ndarray, ball: np.ndarray, points: np.ndarray) -> np.ndarray:
    ball_rows, ball_columns, rows, columns = surface.shape
    values, now = np.full(points.shape[:2], np.nan, np.float32), np.empty((rows, columns), np.float32)
    for frame in np.flatnonzero(np.isfinite(ball[:, 0] + ball[:, 1])):
        left, right, x = _between(ball[frame, 0], ball_columns)
        low, high, y = _between(ball[frame, 1], ball_rows)
        for r in range(rows):
            for c in range(columns):
                below = surface[low, left, r, c] * (1 - x) + surface[low, right, r, c] * x
                now[r, c] = below * (1 - y) + (surface[high, left, r, c] * (1 - x) + surface[high, right, r, c] * x) * y
        for point in range(points.shape[1]):
            if np.isfinite(points[frame, point, 0] + points[frame, point, 1]):
                left, right, x = _between(points[frame, point, 0], columns)
                low, high, y = _between(points[frame, point, 1], rows)
                below = now[low, left] * (1 - x) + now[low, right] * x
                values[frame, point] = below * (1 - y) + (now[high, left] * (1 - x) + now[high, right] * x) * y
    return values
