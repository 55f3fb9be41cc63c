"""Who has the ball and whether it is in play, for providers that do not say."""

import numpy as np
import pandas as pd

from footy_dagster.control.kernels.lanes import compiled

AT_FEET_METRES = 1.5
# A ball that only passes a player is near him for less time than this.
CONTROL_SECONDS = 0.3
LONGEST_BALL_GAP_SECONDS = 2.0
OUT_METRES = 0.5
# A ball that stays within this distance for this long has been put down for a restart.
REST_METRES, REST_SECONDS = 0.3, 2.0


def bridged_ball(ball: np.ndarray, seconds: np.ndarray, stretch: np.ndarray) -> np.ndarray:
    """The ball, with short gaps inside a stretch of frames filled by a straight line."""
    seen = np.flatnonzero(np.isfinite(ball[:, 0]))
    gaps = np.flatnonzero(np.isnan(ball[:, 0]))
    gaps = gaps[(gaps > seen.min(initial=len(ball))) & (gaps < seen.max(initial=0))]
    following = np.searchsorted(seen, gaps)
    before, after = seen[following - 1], seen[following]
    lasted = seconds[after] - seconds[before]
    short = (stretch[before] == stretch[after]) & (lasted > 0) & (lasted <= LONGEST_BALL_GAP_SECONDS)
    gaps, before, after = gaps[short], before[short], after[short]
    progress = (seconds[gaps] - seconds[before]) / lasted[short]
    bridged = ball.copy()
    bridged[gaps] = ball[before] + progress[:, None] * (ball[after] - ball[before])
    return bridged


def squared_metres(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Between (..., 2) and (..., 2). Numpy's own norm is slow on so short an axis."""
    return (points[..., 0] - others[..., 0]) ** 2 + (points[..., 1] - others[..., 1]) ** 2


def ball_carrier(positions: np.ndarray, ball: np.ndarray, candidates: np.ndarray | bool = True) -> np.ndarray:
    """The nearest of the candidate tracks if the ball is at his feet, and otherwise -1."""
    chosen = np.array(np.broadcast_to(candidates, positions.shape[:2]), order="C")
    return _nearest_at_feet(*(np.require(array, np.float32, ["C", "W"]) for array in (positions, ball)), chosen)


@compiled
def _nearest_at_feet(positions: np.ndarray, ball: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    carrier = np.full(len(ball), -1)
    for frame in range(len(ball)):
        least = np.inf
        for track in range(positions.shape[1]):
            x, y = positions[frame, track, 0] - ball[frame, 0], positions[frame, track, 1] - ball[frame, 1]
            squared = x * x + y * y
            if squared <= AT_FEET_METRES**2 and squared < least and chosen[frame, track]:
                carrier[frame], least = track, squared
    return carrier


def infer_possession(
    positions: np.ndarray, is_home: np.ndarray, ball: np.ndarray, period: np.ndarray, seconds: np.ndarray
) -> np.ndarray:
    """1 for home and -1 for away: the last team to keep the ball at its feet. 0 until one has."""
    carrier = ball_carrier(positions, ball)
    side = np.where(carrier < 0, 0, np.where(is_home[carrier], 1, -1))
    touch = np.cumsum(np.r_[True, (np.diff(side) != 0) | (np.diff(period) != 0)])
    clock = pd.Series(seconds).groupby(touch)
    controlled = (side != 0) & (clock.transform("max") - clock.transform("min") >= CONTROL_SECONDS)
    return pd.Series(side).where(controlled).groupby(period).ffill().fillna(0).to_numpy(np.int8)


def infer_in_play(ball: np.ndarray, seconds: np.ndarray, stretch: np.ndarray, pitch: tuple[float, float]) -> np.ndarray:
    """The ball is dead while it is off the pitch, at rest, or out of sight."""
    centre = np.divide(pitch, 2)
    on_pitch = (np.abs(ball - centre) <= centre + OUT_METRES).all(axis=1)
    # Stretches are put far apart on one clock, so that no span reaches from one into the next.
    clock = pd.to_timedelta(np.cumsum(np.r_[0, np.where(np.diff(stretch), 60, np.diff(seconds))]), "s")
    spans = pd.DataFrame(ball, clock).rolling(pd.Timedelta(seconds=REST_SECONDS), closed="both")
    moved = (spans.max() - spans.min()).max(axis=1).to_numpy()
    first = clock.searchsorted(clock - pd.Timedelta(seconds=REST_SECONDS))
    whole = (seconds - seconds[first] > 0.9 * REST_SECONDS) & on_pitch & on_pitch[first]
    ends = np.flatnonzero(whole & (moved < REST_METRES))
    opened = np.bincount(first[ends], minlength=len(ball) + 1) - np.bincount(ends + 1, minlength=len(ball) + 1)
    return on_pitch & (np.cumsum(opened)[:-1] == 0)
