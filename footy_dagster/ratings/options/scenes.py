"""What the player on the ball had around him: teammates, opponents, the offside line and physical pressure.

Places are complex numbers, x + iy in metres, so that a product turns one and `abs` gives its length.
"""

from dataclasses import dataclass
from functools import cached_property

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

from footy_dagster.actions.spadl import PITCH_LENGTH, PITCH_WIDTH
from footy_dagster.control.places import Places
from footy_dagster.ratings.arrays import ActionArrays, Flags, Floats, Integers
from footy_dagster.ratings.features import MIDDLE, GameStates

Points = np.ndarray

KEYS = ["match_id", "action_id"]
GOAL = np.complex64(PITCH_LENGTH + 1j * MIDDLE)
TEAM = 11
# Where an empty slot's opponent stands, so that he is never the nearest.
FAR_AWAY = np.complex64(-500 - 500j)
# A runner is taken to be where he will be this much later.
LOOK_AHEAD_SECONDS = 0.4
# Added to the time between two 360 frames, so that a small error in a place is no sprint.
RUN_DAMPING_SECONDS = 0.4
KEEPER_OUT, KEEPER_AT_THE_BALL = 4.0, 9.0
# An opponent presses from this far on the goal side, and from this far behind (Andrienko et al., 2017).
PRESSES_IN_FRONT, PRESSES_BEHIND, PRESSURE_DECAY = 9.0, 3.0, 1.75


def as_points(pairs: Floats) -> Points:
    return (pairs[..., 0] + 1j * pairs[..., 1]).astype(np.complex64)


def as_pairs(points: Points) -> Floats:
    return np.stack([points.real, points.imag], axis=-1)


def heading(move: Points) -> Points:
    return move / np.abs(move).clip(1e-3)


def on_pitch(points: Points) -> Points:
    return points.real.clip(0.5, PITCH_LENGTH - 0.5) + 1j * points.imag.clip(0.5, PITCH_WIDTH - 0.5)


def _gathered(values: np.ndarray, chosen: Flags, empty: np.complex64 | int) -> np.ndarray:
    """The chosen players in the first of TEAM slots."""
    slots = np.argsort(~chosen, axis=1, kind="stable")[:, :TEAM]
    return np.where(np.take_along_axis(chosen, slots, 1), np.take_along_axis(values, slots, 1), empty)


def crowd(players: Points, spot: Points | complex, metres: float) -> Floats:
    """How many of each row stand about the spot. One who is `metres` from it counts as 1 / e."""
    return np.exp(-((np.abs(players - spot) / metres).clip(max=6) ** 2)).sum(axis=1)


def pressure_on(points: Points, opponents: Points) -> Floats:
    """From 0 for a player who is alone to 1 for one with an opponent at his feet."""
    offsets = (opponents - points[:, None]) * heading(GOAL - points).conj()[:, None]
    ahead = (1 + heading(offsets).real) / 2
    reach = PRESSES_BEHIND + (PRESSES_IN_FRONT - PRESSES_BEHIND) * (ahead**3 + 0.3 * ahead) / 1.3
    return 1 - (1 - (1 - np.abs(offsets) / reach).clip(0) ** PRESSURE_DECAY).prod(axis=1)


@dataclass(frozen=True)
class Scenes:
    """`places` has a row for each of the `rows` of `actions`."""

    actions: ActionArrays
    rows: Integers
    places: Places

    @classmethod
    def of(cls, actions: duckdb.DuckDBPyRelation, places: pa.Table) -> "Scenes":
        """From whole matches of ACTIONS in order of play, and PLACES of theirs."""
        keys = [
            pd.MultiIndex.from_frame(rows) for rows in (actions.select(*KEYS).df(), places.select(KEYS).to_pandas())
        ]
        return cls(ActionArrays.of(actions), keys[0].get_indexer(keys[1]), Places.of(places))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: np.ndarray) -> "Scenes":
        return Scenes(self.actions, self.rows[chosen], self.places[chosen])

    @cached_property
    def states(self) -> GameStates:
        return GameStates.at(self.actions, self.rows)

    @cached_property
    def ball(self) -> Points:
        return as_points(self.places.ball)

    @cached_property
    def _soon(self) -> Points:
        return as_points(self.places.positions + LOOK_AHEAD_SECONDS * self.places.velocities)

    @cached_property
    def opponents(self) -> Points:
        """(scenes, TEAM), with the keeper among them."""
        return _gathered(self._soon, self.places.opponent, FAR_AWAY)

    @cached_property
    def opponents_now(self) -> Points:
        return _gathered(as_points(self.places.positions), self.places.opponent, FAR_AWAY)

    @cached_property
    def motion(self) -> Points:
        """Each player's velocity, by tracking or roughly from two 360 frames, and NaN if neither tells."""
        places = self.places
        rough = as_points(places.runs / (places.run_seconds + RUN_DAMPING_SECONDS)[:, None, None])
        tracked = np.where(np.isnan(places.positions), np.nan, places.velocities)
        return np.where(np.count_nonzero(places.velocities, axis=(1, 2))[:, None] > 0, as_points(tracked), rough)

    @cached_property
    def opponents_motion(self) -> Points:
        return np.nan_to_num(_gathered(self.motion, self.places.opponent, 0))

    @cached_property
    def is_keeper(self) -> Flags:
        """Which of the `opponents` he is."""
        return _gathered(self.places.keeper, self.places.opponent, False)

    @cached_property
    def slots(self) -> Integers:
        """(scenes, TEAM): where each teammate is in `places`, and -1 for none."""
        others = self.places.teammate & ~self.places.actor
        return _gathered(np.indices(others.shape)[1], others, -1)

    @cached_property
    def teammates(self) -> Points:
        return np.where(self.slots >= 0, on_pitch(np.take_along_axis(self._soon, self.slots, 1)), FAR_AWAY)

    @cached_property
    def teammates_motion(self) -> Points:
        return np.nan_to_num(np.take_along_axis(self.motion, self.slots, 1))

    @cached_property
    def offside_by(self) -> Floats:
        """Metres that each teammate stands beyond the line. A keeper who is not seen is taken to be in his goal."""
        x = self.places.positions[..., 0]
        depths = np.sort(np.where(self.places.opponent, x, 0), axis=1)
        line = np.where(self.is_keeper.any(axis=1) | (depths[:, -TEAM] > 0), depths[:, -2], depths[:, -1])
        line = np.where(line > 0, line, PITCH_LENGTH)
        return np.take_along_axis(x, self.slots, 1) - np.maximum(line, self.ball.real).clip(PITCH_LENGTH / 2)[:, None]

    @cached_property
    def pressure(self) -> Floats:
        return pressure_on(self.ball, self.opponents_now)

    @property
    def keeper_is_sure(self) -> Flags:
        """A 360 frame often puts a keeper at the picture's edge metres from where he stood."""
        return ~self.places.is_360

    @cached_property
    def keeper_is_drawn(self) -> Flags:
        """Whether he has come out to the ball, which leaves the goal to a teammate."""
        off_his_line = self.opponents_now.real < PITCH_LENGTH - KEEPER_OUT
        at_the_ball = np.abs(self.opponents_now - self.ball[:, None]) < KEEPER_AT_THE_BALL
        return (self.is_keeper & off_his_line & at_the_ball).any(axis=1)

    @property
    def by_head(self) -> Flags:
        return self.actions.body_part[self.rows] > 0
