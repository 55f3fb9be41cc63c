"""A match ready for the models: positions with velocities, ends, possession and dead balls."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import expit

from footy_dagster.control.kernels.influence import sum_influence
from footy_dagster.control.kernels.lanes import in_lanes
from footy_dagster.control.kernels.surfaces import in_spans, pitch_control, spearman_at, spearman_control
from footy_dagster.control.motion.possession import bridged_ball, infer_in_play, infer_possession
from footy_dagster.control.motion.velocity import smoothed_velocities, stretches
from footy_dagster.control.view import View, as_seen, is_broadcast
from footy_dagster.sources.tracking.match import TrackedMatch, home_attacks_right

ControlModel = Literal["fernandez", "spearman"]
CACHED_CELLS = 2**20


@dataclass(frozen=True)
class Squad:
    """An entry for each track. An unidentified one has None for its player."""

    player_id: np.ndarray
    team_id: np.ndarray
    is_home: np.ndarray
    is_keeper: np.ndarray

    @property
    def side(self) -> np.ndarray:
        return np.where(self.is_home, 1, -1)


@dataclass(frozen=True)
class Tracks:
    """Each array has a row for each frame. `possession` is 1 for home, -1 for away and 0 if unknown."""

    pitch: tuple[float, float]
    squad: Squad
    frame: np.ndarray
    period: np.ndarray
    seconds: np.ndarray
    positions: np.ndarray
    velocities: np.ndarray
    ball: np.ndarray
    possession: np.ndarray
    in_play: np.ndarray
    home_attacks_right: np.ndarray
    broadcast: bool = False

    @classmethod
    def of(cls, match: TrackedMatch) -> "Tracks":
        match = as_seen(match)
        fixture, stretch = match.fixture, stretches(match.period, match.seconds)
        ball = bridged_ball(match.ball, match.seconds, stretch)
        possession, in_play = match.possession, match.in_play
        if possession is None or not possession.any():
            possession = infer_possession(match.positions, match.is_home, ball, match.period, match.seconds)
        if in_play is None:
            in_play = infer_in_play(ball, match.seconds, stretch, fixture.pitch)
        squad = Squad(
            np.array([player.player_id for player in match.players], object),
            np.where(match.is_home, fixture.home.team_id, fixture.away.team_id),
            match.is_home,
            match.is_keeper,
        )
        velocities = smoothed_velocities(match.positions, match.period, match.seconds)
        return cls(
            pitch=fixture.pitch,
            squad=squad,
            frame=match.frame,
            period=match.period,
            seconds=match.seconds,
            positions=match.positions,
            velocities=velocities,
            ball=match.ball,
            possession=possession.astype(np.int8),
            in_play=in_play,
            home_attacks_right=home_attacks_right(match),
            broadcast=is_broadcast(match.seen),
        )

    def __len__(self) -> int:
        return len(self.frame)

    def __getitem__(self, rows: slice | np.ndarray) -> "Tracks":
        arrays = {name: value[rows] for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        return replace(self, **arrays)  # type: ignore[arg-type]

    @property
    def seen(self) -> np.ndarray:
        return np.isfinite(self.positions[..., 0])

    @property
    def speeds(self) -> np.ndarray:
        squares = np.square(self.velocities)
        return np.sqrt(squares[..., 0] + squares[..., 1])

    @property
    def stretch(self) -> np.ndarray:
        return stretches(self.period, self.seconds)

    @property
    def live(self) -> np.ndarray:
        """The frames that count for space: in play, with the ball's place and its owner known."""
        return self.in_play & (self.possession != 0) & np.isfinite(self.ball[:, 0])

    @property
    def motion(self) -> tuple[np.ndarray, ...]:
        """Positions, velocities and ball, as the kernels take them."""
        return tuple(np.array(values, float, order="C") for values in (self.positions, self.velocities, self.ball))

    @property
    def view(self) -> View:
        """What a broadcast camera shows."""
        return View.around(np.concatenate([self.positions, self.ball[:, None]], axis=1))

    def shows(self, points: np.ndarray) -> np.ndarray:
        """Whether each of (frames or 1, points, 2) is in view."""
        return self.view.shows(points) if self.broadcast else np.ones((len(self), points.shape[1]), bool)

    def with_bridged_ball(self) -> "Tracks":
        return replace(self, ball=bridged_ball(self.ball, self.seconds, self.stretch))

    def attacks_right(self, side: np.ndarray | int) -> np.ndarray:
        return self.home_attacks_right == (side == 1)

    def surfaces(self, model: ControlModel, cells: tuple[int, int]) -> np.ndarray:
        """Home control, (frames, cells y, cells x)."""
        arrays = self.positions, self.velocities, self.squad.is_home, self.ball
        if model == "fernandez":
            return pitch_control(*arrays, pitch=self.pitch, cells=cells)
        return spearman_control(
            *arrays,
            possession=self.possession,
            home_attacks_right=self.home_attacks_right,
            is_keeper=self.squad.is_keeper,
            pitch=self.pitch,
            cells=cells,
        )

    def home_shares(self, model: ControlModel, cells: tuple[int, int]) -> np.ndarray:
        """The mean of each frame's surface. They are made a few at a time, which stay in the processor's cache."""

        def means(span: slice) -> np.ndarray:
            return np.einsum("frc->fr", self[span].surfaces(model, cells)).sum(axis=1, dtype=float)

        sums = np.concatenate(in_spans(means, len(self), max(1, CACHED_CELLS // (cells[0] * cells[1]))))
        return sums / (cells[0] * cells[1])

    def influence(self, points: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The sum of weight x influence at `points`, which is (frames or 1, points, 2)."""
        weights = np.array(np.broadcast_to(weights, self.positions.shape[:2]), np.float32, order="C")
        return sum_influence(in_lanes(points), weights, *self.motion)[:, : points.shape[1]]

    def control_at(self, model: ControlModel, points: np.ndarray) -> np.ndarray:
        """Home control at (frames, points, 2), and NaN where a point is."""
        known = np.nan_to_num(points)
        if model == "fernandez":
            control = expit(self.influence(known, self.squad.side))
        else:
            state = map(np.array, (self.squad.is_home, self.squad.is_keeper, self.possession, self.home_attacks_right))
            control = spearman_at(known, *self.motion, *state, length=self.pitch[0])
        return np.where(np.isnan(points[..., 0]), np.nan, control)
