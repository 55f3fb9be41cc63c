"""How a match is cut up: into samples, spells, phases of possession and ninths of the pitch."""

import numpy as np
import pandas as pd

from footy_dagster.control.kernels.lanes import compiled
from footy_dagster.control.motion.tracks import Tracks
from footy_dagster.control.motion.velocity import frame_step

SPELL_SECONDS = 10
# Whole-pitch figures change slowly, and are sampled this often.
SAMPLE_SECONDS = 0.2
TRANSITION_SECONDS = 5.0

# By whether the team has the ball, and whether that has just changed.
PHASES = {
    (True, False): "in_possession",
    (True, True): "attacking_transition",
    (False, True): "defensive_transition",
    (False, False): "out_of_possession",
}
THIRDS = ("defensive", "middle", "attacking")
CHANNELS = ("right", "centre", "left")


def samples(tracks: Tracks) -> tuple[np.ndarray, np.ndarray]:
    """The sampled rows and, for each live frame, the number of the sample at or before it."""
    live = np.flatnonzero(tracks.live)
    stride = max(1, round(SAMPLE_SECONDS / frame_step(tracks.period, tracks.seconds)))
    return live[::stride], np.arange(len(live)) // stride


def in_transition(live: Tracks, stoppages: np.ndarray) -> np.ndarray:
    """Whether the ball changed hands in open play within the last few seconds. `stoppages` counts those so far."""
    seconds = live.seconds
    carried_on = (np.diff(stoppages) == 0) & (np.diff(live.period) == 0) & (np.diff(seconds) <= TRANSITION_SECONDS)
    changed = pd.Series(np.nan, range(len(live)))
    changed[1:] = np.where(carried_on, np.where(np.diff(live.possession) != 0, seconds[1:], np.nan), -np.inf)
    return seconds - changed.ffill().to_numpy() < TRANSITION_SECONDS


def zone_sums(tracks: Tracks, values: np.ndarray, cells: tuple[int, int]) -> np.ndarray:
    """(frames, cells) as (frames, channel, third), from the home team's side."""
    sums = _ninths(np.ascontiguousarray(values, np.float32).reshape(-1, *cells[::-1]))
    return np.where(tracks.home_attacks_right[:, None, None], sums, sums[:, ::-1, ::-1])


@compiled
def _ninths(grids: np.ndarray) -> np.ndarray:
    frames, rows, columns = grids.shape
    sums, band = np.zeros((frames, 3, 3), np.float32), np.empty(columns, np.float32)
    for frame in range(frames):
        for channel in range(3):
            band[:] = 0
            for row in range(channel * rows // 3, (channel + 1) * rows // 3):
                for column in range(columns):
                    band[column] += grids[frame, row, column]
            for third in range(3):
                sums[frame, channel, third] = band[third * columns // 3 : (third + 1) * columns // 3].sum()
    return sums
