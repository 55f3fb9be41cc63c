"""Looks up what a place is worth in a value surface, and turns surfaces into rows and back.

A value surface is (ball rows, ball columns, rows, columns), for a team that attacks to the right.
"""

import numpy as np
import pandas as pd

from footy_dagster.control.kernels.lanes import compiled, inlined
from footy_dagster.control.kernels.surfaces import cell_centres

CELLS = (21, 15)
CENTRES = cell_centres((1, 1), CELLS)


def as_attacking(points: np.ndarray, attacks_right: np.ndarray, pitch: tuple[float, float]) -> np.ndarray:
    """(frames, points, 2) in metres to fractions of the pitch, turned round where the team attacks left."""
    fractions = points / np.array(pitch, np.float32)
    return np.where(attacks_right[:, None, None], fractions, 1 - fractions)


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
