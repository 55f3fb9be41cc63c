"""The value of the pitch, learned from the places that defenders cover (Fernández and Bornn, 2018)."""

import numpy as np

from footy_dagster.actions.spadl import STANDARD_PITCH
from footy_dagster.control.motion.tracks import Tracks
from footy_dagster.control.value.lookup import CELLS, CENTRES, as_attacking, value_at

SAMPLE_SECONDS = 3.0
BANDWIDTH_METRES = 6.0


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
