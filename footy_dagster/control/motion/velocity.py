"""Velocities from timestamps: the slope of a line fitted to each position's neighbours in time.

A tracker's jump shows as an acceleration that no player can make, while a sprint builds up slowly. So the slopes
around such an acceleration are dropped, and filled in from those before and after.
"""

import math
from typing import Any

import numpy as np
import pandas as pd

from footy_dagster.control.kernels.influence import TOP_SPEED
from footy_dagster.control.kernels.lanes import compiled, inlined
from footy_dagster.control.kernels.surfaces import in_spans

HALF_WINDOW_SECONDS = 0.31
LONGEST_GAP_SECONDS = 0.51
# A step this much longer than a sprint is the tracker changing its mind, not a run.
JUMP_METRES = 2.0
# In m/s². Clean optical tracking stays under 8 in 999 frames of 1,000.
HARDEST_ACCELERATION = 10.0
ACCELERATION_SECONDS = 0.15
# Slopes this near to such an acceleration still have the jump in their window.
JUMP_SECONDS = 0.21
MEDIAN_SECONDS = 0.95
# A track's median acceleration shows its noise. Above that of clean tracking, the velocities are averaged again,
# and a jump has to stand out from the noise.
CLEAN_ACCELERATION, SMOOTHING_PER_ACCELERATION, MOST_SMOOTHING_SECONDS = 1.2, 0.4, 0.51
HARDEST_OVER_USUAL, FEWEST_FOR_NOISE = 4.0, 100
FASTEST_SPRINT, FASTEST_AMONG_JUMPS = 11.0, 9.5
# A tracker can glide to its new place at a steady pace. So a speed above a run is believed only if the motion
# around it is human for long enough: a second for each further 3 m/s.
RUNNING_SPEED, SPEED_PER_SECOND_SEEN = 5.5, 3.0


def frame_step(period: np.ndarray, seconds: np.ndarray) -> float:
    """The usual time between frames. A mean, since clocks rounded to hundredths have no single step."""
    steps = np.diff(seconds)[np.diff(period) == 0]
    steps = steps[steps > 0]
    return float(steps[steps < 1.5 * np.median(steps)].mean()) if len(steps) else 0.04


def stretches(period: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """A number for each frame, which rises at each new period and after each gap in the frames."""
    longest = max(LONGEST_GAP_SECONDS, 1.5 * frame_step(period, seconds))
    return np.r_[0, np.cumsum((np.diff(period) != 0) | (np.diff(seconds) > longest))]


def smoothed_velocities(positions: np.ndarray, period: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """Like `positions`, (frames, tracks, 2). NaN where a track is not seen, or is only glimpsed."""
    stretch, seconds = stretches(period, seconds), np.array(seconds, float)
    # A pair as one complex number is moved several times as fast.
    points = np.ascontiguousarray(positions, np.float32).view(np.complex64)
    velocities = np.full(points.shape, complex(np.nan, np.nan), np.complex64)

    def smooth(span: slice) -> None:
        slopes, accelerations, run = _fit_lines(points[:, span.start].copy().view(np.float32), seconds, stretch)
        if len(rows := np.flatnonzero(np.isfinite(slopes[:, 0]))):
            human = _human(slopes.take(rows, axis=0), accelerations[rows], seconds[rows], run[rows])
            velocities[:, span.start, 0][rows] = np.ascontiguousarray(human).view(complex)[:, 0]

    in_spans(smooth, points.shape[1], 1)
    return velocities.view(np.float32)


@compiled
def _fit_lines(points: np.ndarray, seconds: np.ndarray, stretch: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each frame's slope, its acceleration over the next moment, and the first frame of its unbroken run."""
    slopes, accelerations = np.full(points.shape, np.nan), np.full(len(points), np.nan)
    run, start = np.empty(len(points), np.int64), 0
    for end in range(1, len(points) + 1):
        if end < len(points) and stretch[end] == stretch[end - 1]:
            step = _distance(points, end, end - 1)
            if step <= JUMP_METRES + TOP_SPEED * (seconds[end] - seconds[end - 1]):
                continue
        low = high = later = start
        for frame in range(start, end):
            while low < frame - 1 and seconds[frame] - seconds[low] > HALF_WINDOW_SECONDS:
                low += 1
            while high < end and (high <= frame + 1 or seconds[high] - seconds[frame] <= HALF_WINDOW_SECONDS):
                high += 1
            t = tt = x = y = tx = ty = 0.0
            for other in range(low, high):
                offset = seconds[other] - seconds[frame]
                t, tt = t + offset, tt + offset * offset
                x, tx = x + points[other, 0], tx + offset * points[other, 0]
                y, ty = y + points[other, 1], ty + offset * points[other, 1]
            spread = (high - low) * tt - t * t
            if spread > 0:
                slopes[frame, 0] = ((high - low) * tx - t * x) / spread
                slopes[frame, 1] = ((high - low) * ty - t * y) / spread
        for frame in range(start, end):
            while later < end - 1 and seconds[later] - seconds[frame] < ACCELERATION_SECONDS:
                later += 1
            accelerations[frame] = _distance(slopes, frame, later) / (seconds[later] - seconds[frame])
            run[frame] = start
        start = end
    return slopes, accelerations, run


@inlined
def _distance(points: np.ndarray, a: int, b: int) -> float:
    return math.sqrt((points[a, 0] - points[b, 0]) ** 2 + (points[a, 1] - points[b, 1]) ** 2)


def _human(slopes: np.ndarray, accelerations: np.ndarray, seconds: np.ndarray, run: np.ndarray) -> np.ndarray:
    """One track's velocities, without the tracker's jumps and with less of its noise."""
    # Runs are put far apart on one clock, so that no window reaches from one into the next.
    clock = np.cumsum(np.r_[0, np.where(np.diff(run), 10, np.diff(seconds))])
    measured = accelerations[np.isfinite(accelerations)]
    usual = np.median(measured) if len(measured) >= FEWEST_FOR_NOISE else 0.0
    known = ~_near_jumps(clock, accelerations > max(HARDEST_ACCELERATION, HARDEST_OVER_USUAL * usual))
    known &= _built_up(np.sqrt(slopes[:, 0] ** 2 + slopes[:, 1] ** 2), clock, run * 2 + known)

    # Deep inside a long spell of jumps, a line from end to end would miss a whole sprint.
    doubted = np.flatnonzero(~known)
    anchors = clock[known | (np.diff(run, prepend=-1) != 0) | (np.diff(run, append=-1) != 0)]
    before, after = np.searchsorted(anchors, clock[doubted] + [[-MEDIAN_SECONDS], [MEDIAN_SECONDS]])
    if len(deep := doubted[before == after]):
        slopes[deep] = _around(slopes[doubted], clock[doubted], MEDIAN_SECONDS).median().to_numpy()[before == after]
        known[deep] = np.linalg.norm(slopes[deep], axis=1) <= FASTEST_AMONG_JUMPS

    _fill_in(slopes, clock, run, known)
    within = min((usual - CLEAN_ACCELERATION) * SMOOTHING_PER_ACCELERATION, MOST_SMOOTHING_SECONDS)
    return _around(slopes, clock, within).mean().to_numpy() if within > 0.01 else slopes


def _around(values: np.ndarray, clock: np.ndarray, seconds: float) -> Any:
    timed = pd.DataFrame(values, (clock * 1e9).astype("timedelta64[ns]"))
    return timed.rolling(pd.Timedelta(seconds=2 * seconds), center=True)


def _near_jumps(clock: np.ndarray, jumps: np.ndarray) -> np.ndarray:
    first, stop = np.searchsorted(clock, clock[jumps] + [[-JUMP_SECONDS], [ACCELERATION_SECONDS + JUMP_SECONDS]])
    opened = np.bincount(first, minlength=len(clock) + 1) - np.bincount(stop, minlength=len(clock) + 1)
    return np.cumsum(opened[:-1]) > 0


def _built_up(speeds: np.ndarray, clock: np.ndarray, spell: np.ndarray) -> np.ndarray:
    """Whether each speed's spell of human motion is long enough to believe it."""
    edges = np.flatnonzero(np.diff(spell, prepend=-1, append=-1))
    fastest = RUNNING_SPEED + SPEED_PER_SECOND_SEEN * (clock[edges[1:] - 1] - clock[edges[:-1]])
    return speeds <= np.repeat(fastest.clip(max=FASTEST_SPRINT), np.diff(edges))


def _fill_in(slopes: np.ndarray, clock: np.ndarray, run: np.ndarray, known: np.ndarray) -> None:
    """A straight line between a run's known slopes, the nearest one at either end, and NaN if it has none."""
    rows, sources = np.flatnonzero(~known), np.flatnonzero(known)
    if not len(sources):
        slopes[:] = np.nan
        return
    before, after = sources.take(np.searchsorted(sources, rows) + np.array([[-1], [0]]), mode="clip")
    before = np.where(run[before] == run[rows], before, after)
    after = np.where(run[after] == run[rows], after, before)
    along = (clock[rows] - clock[before]) / (clock[after] - clock[before]).clip(min=1e-9)
    slopes[rows] = slopes[before] + along[:, None] * (slopes[after] - slopes[before])
    slopes[rows[run[before] != run[rows]]] = np.nan
