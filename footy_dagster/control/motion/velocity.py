"""Velocities from timestamps: the slope of a line fitted to each position's neighbours in time."""

import numpy as np

from footy_dagster.control.kernels.influence import TOP_SPEED
from footy_dagster.control.kernels.lanes import compiled

HALF_WINDOW_SECONDS = 0.31
LONGEST_GAP_SECONDS = 0.51
# A step this much longer than a sprint is the tracker changing its mind, not a run.
JUMP_METRES = 2.0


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
    """Like `positions`, (frames, tracks, 2). NaN where a track is not seen, or is seen for one frame only."""
    velocities = np.full(positions.shape, np.nan, np.float32)
    stretch, clock = stretches(period, seconds), np.array(seconds, float)
    for track in range(positions.shape[1]):
        velocities[:, track] = _track_velocities(np.array(positions[:, track], float), clock, stretch)
    return velocities


@compiled
def _track_velocities(points: np.ndarray, seconds: np.ndarray, stretch: np.ndarray) -> np.ndarray:
    velocities = np.full(points.shape, np.nan)
    start = 0
    for end in range(1, len(points) + 1):
        if end < len(points) and stretch[end] == stretch[end - 1]:
            squared = (points[end, 0] - points[end - 1, 0]) ** 2 + (points[end, 1] - points[end - 1, 1]) ** 2
            if squared <= (JUMP_METRES + TOP_SPEED * (seconds[end] - seconds[end - 1])) ** 2:
                continue
        low = high = start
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
                velocities[frame, 0] = ((high - low) * tx - t * x) / spread
                velocities[frame, 1] = ((high - low) * ty - t * y) / spread
        start = end
    return velocities
