"""Ends that do not give the result away, for P(success) and for both branches of a decision.

- A pass with no end, or one that stops where it began, was blocked. It gets an end drawn from those of other
  passes of its type from there.
- A pass that ends on a line went out. It keeps its direction, and is shortened to end on the pitch.
- Where a shot, a duel or a clearance ends is its result and no choice. It is left out.

No rule looks at the result.
"""

from dataclasses import dataclass

import numpy as np

from footy_dagster.actions.spadl import PASSES, PITCH_LENGTH, PITCH_WIDTH
from footy_dagster.ratings.features import MIDDLE
from footy_dagster.ratings.play import TYPES, Flags, Floats, Integers, Play, of_type

AIMED = (*PASSES, "dribble")
CROSSED = ("cross", "corner_crossed", "freekick_crossed")
SHORTEST_PASS, SHORTEST_CROSS = 1.0, 3.0
LINE_WIDTH = 0.3
ZONE_EDGES = (20, 40, 60, 75, 84, 90, 95, 100)
LEVELS = np.linspace(0.005, 0.995, 41)
FEWEST_IN_ZONE = 40


def _blocked_and_out(play: Play, rows: Integers) -> tuple[Flags, Flags]:
    x, y = play.end_x[rows], play.end_y[rows]
    shortest = np.where(of_type(play.type[rows], CROSSED), SHORTEST_CROSS, SHORTEST_PASS)
    blocked = ~(np.hypot(x - play.start_x[rows], y - play.start_y[rows]) >= shortest)
    inside = np.minimum(np.minimum(x, PITCH_LENGTH - x), np.minimum(y, PITCH_WIDTH - y)) > LINE_WIDTH
    return blocked, ~blocked & ~inside


def _frame(play: Play, rows: Integers) -> tuple[Floats, Floats, Floats]:
    """The origin that ends are measured from, and the sign that points infield. Crosses aim at the goal area."""
    crossed = of_type(play.type[rows], CROSSED)
    x, y = play.start_x[rows], play.start_y[rows]
    return np.where(crossed, PITCH_LENGTH, x), np.where(crossed, MIDDLE, y), np.where(y > MIDDLE, -1.0, 1.0)


def _on_pitch(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Rounded to whole percent, as Wyscout records them, or the trees could tell made-up ends by their decimals."""
    x, y = (np.rint(100 * spot / size).clip(1, 99) * size / 100 for spot, size in ((x, PITCH_LENGTH), (y, PITCH_WIDTH)))
    return x.astype(np.float32), y.astype(np.float32)


@dataclass(frozen=True)
class Ends:
    quantiles: Floats  # type, zone of the start, axis, level

    @classmethod
    def fit(cls, play: Play) -> "Ends":
        quantiles = np.zeros((len(TYPES), len(ZONE_EDGES) + 1, 2, len(LEVELS)), np.float32)
        for code in map(TYPES.index, AIMED):
            rows = np.flatnonzero(play.type == code)
            rows = rows[~np.logical_or(*_blocked_and_out(play, rows))]
            if not len(rows):
                continue
            x, y, infield = _frame(play, rows)
            moves = np.array([play.end_x[rows] - x, (play.end_y[rows] - y) * infield])
            zones = np.digitize(play.start_x[rows], ZONE_EDGES)
            quantiles[code] = np.quantile(moves, LEVELS, axis=1).T
            for zone in np.flatnonzero(np.bincount(zones) >= FEWEST_IN_ZONE):
                quantiles[code, zone] = np.quantile(moves[:, zones == zone], LEVELS, axis=1).T
        return cls(quantiles)

    def intended(self, play: Play, rows: Integers) -> tuple[Floats, Floats]:
        """Where each action was aimed; its start, for the types that are not aimed."""
        x, y = play.start_x[rows], play.start_y[rows]
        aimed = np.flatnonzero(of_type(play.type[rows], AIMED))
        rows = rows[aimed]
        end_x, end_y = play.end_x[rows], play.end_y[rows]
        blocked, out = _blocked_and_out(play, rows)

        share = 0.6 + 0.35 * play.draws(rows[out], 0)
        for end, start in ((end_x, play.start_x), (end_y, play.start_y)):
            end[out] = start[rows[out]] + share * (end[out] - start[rows[out]])

        rows = rows[blocked]
        quantiles = self.quantiles[play.type[rows], np.digitize(play.start_x[rows], ZONE_EDGES)]
        origin_x, origin_y, infield = _frame(play, rows)
        end_x[blocked] = origin_x + _draw(quantiles[:, 0], play.draws(rows, 1))
        end_y[blocked] = origin_y + _draw(quantiles[:, 1], play.draws(rows, 2)) * infield
        x[aimed], y[aimed] = _on_pitch(end_x, end_y)
        return x, y


def _draw(quantiles: Floats, uniform: Floats) -> Floats:
    level, rest = np.divmod(uniform * (len(LEVELS) - 1), 1)
    below, above = (quantiles[np.arange(len(level)), level.astype(int) + step] for step in (0, 1))
    return below + rest * (above - below)
