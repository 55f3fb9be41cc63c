"""Territory and dangerous space in each frame, on a grid.

A cell is the territory of the team that would be there first. Its danger follows Spearman's off-ball scoring
opportunity (2018), for the team with the ball:

    danger = P(the ball goes there next) x control x threat

Threat is expected threat above that of the team's own third, or keeping the ball at the back would be dangerous.
Both take Spearman's model whatever the settings say. It is a probability, and shares no empty grass.
"""

from functools import lru_cache

import numpy as np

from footy_dagster.control.kernels.lanes import compiled
from footy_dagster.control.kernels.spearman import REACTION_SECONDS
from footy_dagster.control.kernels.surfaces import cell_centres
from footy_dagster.control.motion.possession import AT_FEET_METRES, ball_carrier, squared_metres
from footy_dagster.control.motion.tracks import Tracks
from footy_dagster.control.motion.velocity import frame_step
from footy_dagster.control.value.lookup import as_attacking, value_at

# About 3 m square, and a whole number of them in each third and channel.
CELLS = (36, 24)
# The standard deviation of a completed pass in Wyscout's open data, both along the pitch and across it.
PASS_METRES = 15.0
# The ball can go off camera too, as if the team had this much control there. Else a close-up would look dangerous.
OFF_CAMERA = 0.25
# A ball that only passes a player is near him for less time than this, and its velocity changes by less.
TOUCH_SECONDS, TOUCH_SPEED = 0.3, 5.0
NOBODY = -1


def centres(tracks: Tracks) -> np.ndarray:
    """(1, cells, 2), row by row. Turning the pitch round reverses their order."""
    return _centres(*tracks.pitch)


@lru_cache(maxsize=4)
def _centres(length: float, width: float) -> np.ndarray:
    return cell_centres((length, width), CELLS).astype(np.float32)[None]


def _threat_at(threat: np.ndarray, fractions: np.ndarray) -> np.ndarray:
    """At (frames, points, 2) in fractions of the pitch, for a team that attacks to the right."""
    usual = threat[:, : threat.shape[1] // 3].mean()
    return (value_at(threat[None, None], fractions[:, 0], fractions) - np.float32(usual)).clip(min=0)


def _threat_of_cells(tracks: Tracks, threat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(2, cells) for an attack to the left and one to the right, and which of them each frame has."""
    cells = _threat_at(threat, _centres(1, 1))[0]
    return np.stack([cells[::-1], cells]), tracks.attacks_right(tracks.possession).astype(np.intp)


def toucher(tracks: Tracks) -> np.ndarray:
    """The attacker who is playing the ball, or NOBODY."""
    carrier = ball_carrier(tracks.positions, tracks.ball, attackers(tracks))
    step, rows = frame_step(tracks.period, tracks.seconds), np.arange(len(tracks))
    reach = max(1, round(TOUCH_SECONDS / step))
    before, after = (rows - reach).clip(min=0), (rows + reach).clip(max=len(tracks) - 1)
    change = np.linalg.norm(tracks.ball[before] - 2 * tracks.ball + tracks.ball[after], axis=1) / (reach * step)
    stayed = np.linalg.norm(tracks.ball[after] - tracks.positions[after, carrier], axis=1) <= AT_FEET_METRES
    return np.where(stayed | (change >= TOUCH_SPEED), carrier, NOBODY)


def depths(tracks: Tracks, points: np.ndarray) -> np.ndarray:
    """Metres past halfway of (frames, points, 2), for the team with the ball."""
    return (points[..., 0] - tracks.pitch[0] / 2) * np.where(tracks.attacks_right(tracks.possession), 1, -1)[:, None]


def attackers(tracks: Tracks) -> np.ndarray:
    return tracks.seen & (tracks.squad.side == tracks.possession[:, None])


def last_line(tracks: Tracks) -> np.ndarray:
    """The depth of the last outfield defender in view."""
    defenders = tracks.seen & ~attackers(tracks) & ~tracks.squad.is_keeper
    return np.where(defenders, depths(tracks, tracks.positions), -np.inf).max(axis=1)


def onside(tracks: Tracks) -> np.ndarray:
    line = np.maximum(last_line(tracks), depths(tracks, tracks.ball[:, None])[:, 0]).clip(min=0)
    return attackers(tracks) & (depths(tracks, tracks.positions) <= line[:, None])


def first_there(tracks: Tracks, chosen: np.ndarray) -> np.ndarray:
    """The chosen track that would reach each cell first, or NOBODY: (frames, cells)."""
    reacted = tracks.positions + REACTION_SECONDS * np.nan_to_num(tracks.velocities)
    xs, ys = np.ascontiguousarray(centres(tracks)[0].T)
    return _nearest(xs, ys, np.ascontiguousarray(reacted, np.float32), np.ascontiguousarray(chosen))


@compiled
def _nearest(xs: np.ndarray, ys: np.ndarray, positions: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    nearest, least = np.full((len(positions), len(xs)), NOBODY, np.int32), np.empty(len(xs), np.float32)
    for frame in range(len(positions)):
        least[:], row = 1e30, nearest[frame]
        for track in np.flatnonzero(chosen[frame]):
            x, y = positions[frame, track]
            for cell in range(len(xs)):
                squared = (xs[cell] - x) ** 2 + (ys[cell] - y) ** 2
                row[cell] = track if squared < least[cell] else row[cell]
                least[cell] = min(squared, least[cell])
    return nearest


def home_territory(tracks: Tracks) -> np.ndarray:
    return tracks.squad.is_home.take(first_there(tracks, tracks.seen))


def danger(tracks: Tracks, threat: np.ndarray, in_view: np.ndarray) -> np.ndarray:
    """(frames, cells), and zero out of view. A frame's sum is the chance of a goal by way of the next ball."""
    home = tracks.surfaces("spearman", CELLS).reshape(len(tracks), CELLS[0] * CELLS[1])
    # The chance of a pass's length is one factor for the column times one for the row.
    xs, ys = centres(tracks)[0, : CELLS[0], 0], centres(tracks)[0, :: CELLS[0], 1]
    ball = tracks.ball.astype(np.float32)
    along, across = (np.exp(-(((at - ball[:, [axis]]) / PASS_METRES) ** 2) / 2) for axis, at in enumerate((xs, ys)))
    shown = np.array(np.broadcast_to(in_view, home.shape), order="C")
    return _danger(home, tracks.possession == 1, along, across, shown, *_threat_of_cells(tracks, threat))


@compiled
def _danger(
    home: np.ndarray, at_home: np.ndarray, along: np.ndarray, across: np.ndarray, in_view: np.ndarray,
    threats: np.ndarray, way: np.ndarray,
) -> np.ndarray:  # fmt: skip
    out, columns, one = np.empty_like(home), along.shape[1], np.float32(1)
    near, totals = np.empty(home.shape[1], np.float32), np.empty(columns, np.float32)
    for frame in range(len(home)):
        surface, shown, threat, cells, ours = (
            home[frame],
            in_view[frame],
            threats[way[frame]],
            out[frame],
            at_home[frame],
        )
        by_row = near.reshape(-1, columns)
        for row in range(len(by_row)):
            for column in range(columns):
                by_row[row, column] = along[frame, column] * across[frame, row]
        for cell in range(len(cells)):
            control = surface[cell] if ours else one - surface[cell]
            near[cell] *= control if shown[cell] else np.float32(OFF_CAMERA)
            cells[cell] = near[cell] * control * threat[cell] * np.float32(shown[cell])
        totals[:] = 0
        for row in range(len(by_row)):
            for column in range(columns):
                totals[column] += by_row[row, column]
        cells *= one / max(totals.sum(), np.float32(1e-9))
    return out


@compiled
def _sum_by_owner(owners: np.ndarray, cells: np.ndarray, tracks: int) -> np.ndarray:
    sums = np.zeros((len(cells), tracks))
    for frame in range(len(cells)):
        for cell in range(cells.shape[1]):
            if cells[frame, cell] and owners[frame, cell] != NOBODY:
                sums[frame, owners[frame, cell]] += cells[frame, cell]
    return sums


def held(tracks: Tracks, cells: np.ndarray) -> np.ndarray:
    """(frames, tracks): the sum of the cells where each onside attacker would be first, unless he is on the ball."""
    sums = _sum_by_owner(first_there(tracks, onside(tracks)), cells, len(tracks.squad.side))
    from_ball = squared_metres(tracks.positions, tracks.ball[:, None])
    sums[np.arange(len(tracks)), np.where(attackers(tracks), from_ball, np.inf).argmin(axis=1)] = 0
    return sums


def offered(tracks: Tracks, threat: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """The danger that each track holds above the threat where the ball is, so a safe ball backwards offers none."""
    here = _threat_at(threat, as_attacking(tracks.ball[:, None], tracks.attacks_right(tracks.possession), tracks.pitch))
    threats, way = _threat_of_cells(tracks, threat)
    return held(tracks, cells * np.maximum(1 - here / threats.clip(min=1e-9)[way], 0))
