"""How much each moment of the tracking looks like a player's touch of the ball.

A last touch has the ball at his feet, a sudden change in its velocity, and the ball going away from then on and
not before. A first touch is a last touch with time run backwards.

A noisy ball shows in two ways, both measured without the actions. It jitters from frame to frame, and is then
smoothed. And it turns where no player is, so the signs of a touch are looser and count for less.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from footy_dagster.control.motion.velocity import frame_step

SHORTEST_STEP_SECONDS = 0.02
VELOCITY_SECONDS = 0.16
# The change of velocity, in m/s, that stands in where the ball is seen on one side of a frame only.
USUAL_CHANGE = 4.0
REACH_METRES, GONE_METRES, FAR_METRES = 1.0, 3.0, 10.0
GONE_WITHIN_SECONDS = (0.3, 0.6, 0.9, 1.2)

# Lower quartiles, in m/s and metres, that clean tracking stays under: of the ball's change of velocity in play, and
# of its distance from the nearest player when it turns sharply.
CLEAN_CHANGE, CLEAN_DISTANCE = 1.0, 0.2
SHARP_TURN, BETWEEN_TURNS_SECONDS, FEWEST_FOR_QUARTILE = 6.0, 0.3, 10
# Fitted on the simulator, Metrica's clip and a Bundesliga match's own clean links, each with a disturbed ball.
SMOOTHING_SECONDS, GONE_PER_ERROR, TEMPERATURE_PER_ERROR = 0.05, 3.0, 0.6


@dataclass(frozen=True)
class Period:
    """One period's tracking. `distances` to the ball is (tracks + 2, frames): the last two are each team's least.

    `ball_error` is about how many metres the ball is off each way, and 0 for clean tracking.
    """

    seconds: np.ndarray
    step: float
    ball: np.ndarray
    in_play: np.ndarray
    change: np.ndarray
    distances: np.ndarray
    ball_error: float

    @classmethod
    def of(
        cls, seconds: np.ndarray, positions: np.ndarray, is_home: np.ndarray, ball: np.ndarray, in_play: np.ndarray
    ) -> "Period":
        step = max(frame_step(np.ones(len(seconds)), seconds), SHORTEST_STEP_SECONDS)
        change = _velocity_change(seconds, ball, step)
        if jitter := _excess(change[in_play], CLEAN_CHANGE):
            ball = _smoothed(seconds, ball, step, SMOOTHING_SECONDS * jitter**0.5)
            change = _velocity_change(seconds, ball, step)
        change = np.nan_to_num(change, nan=USUAL_CHANGE)
        squared = (positions[..., 0] - ball[:, :1]) ** 2 + (positions[..., 1] - ball[:, 1:]) ** 2
        distances = np.sqrt(squared.T, order="C", dtype=np.float32)
        teams = [np.fmin.reduce(distances[team], initial=np.nan) for team in (is_home, ~is_home)]
        sharpest = change == maximum_filter1d(change, 2 * round(BETWEEN_TURNS_SECONDS / step) + 1)
        error = _excess(np.fmin(*teams)[in_play & sharpest & (change > SHARP_TURN)], CLEAN_DISTANCE)
        return cls(seconds, step, ball, in_play, change, np.vstack([distances, *teams]), error)

    @property
    def temperature(self) -> float:
        """What the log odds of a touch are divided by, so that a noisy ball leaves more in doubt."""
        return 1 + TEMPERATURE_PER_ERROR * self.ball_error

    def rows_at(self, moments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The row nearest each moment, and whether it is near enough to show it."""
        rows = np.searchsorted((self.seconds[1:] + self.seconds[:-1]) / 2, moments)
        return rows, np.abs(self.seconds[rows] - moments) <= 1.5 * self.step

    def touch_odds(self, moments: np.ndarray, track: np.ndarray, first: np.ndarray) -> np.ndarray:
        """Log odds, at most 0, that each track touches the ball at its (tracks, moments), which are a step apart.

        It is his first touch where `first` is true, and otherwise his last. Unseen moments have minus infinity.
        """
        rows, shown = self.rows_at(moments)
        rows[first], shown[first] = rows[first, ::-1], shown[first, ::-1]
        distance = np.where(shown, self.distances[track[:, None], rows], np.nan)
        odds = _last_touch(distance, self.change[rows], self.step, self.ball_error)
        odds[first] = odds[first, ::-1]
        return np.where(np.isnan(odds), -np.inf, odds)


def team_track(side: np.ndarray) -> np.ndarray:
    """The row of `distances` for whichever of the team (1 for home) is nearest the ball."""
    return np.where(side == 1, -2, -1)


def _excess(values: np.ndarray, clean: float) -> float:
    """How far their lower quartile is above that of clean tracking."""
    known = values[np.isfinite(values)]
    return max(float(np.quantile(known, 0.25)) - clean, 0) if len(known) >= FEWEST_FOR_QUARTILE else 0.0


def _smoothed(seconds: np.ndarray, ball: np.ndarray, step: float, sigma_seconds: float) -> np.ndarray:
    """A Gaussian mean in time over the frames that show the ball. The others still do not."""
    seen, slot = np.isfinite(ball[:, 0]), np.rint(np.r_[0, np.diff(seconds).clip(max=1).cumsum()] / step).astype(int)
    sums = np.zeros((slot[-1] + 1, 3))
    sums[slot[seen]] = np.column_stack([ball[seen], np.ones(seen.sum())])
    sums = gaussian_filter1d(sums, sigma_seconds / step, axis=0, mode="constant")[slot]
    return np.divide(sums[:, :2], sums[:, 2:], out=np.full_like(ball, np.nan), where=seen[:, None])


def _velocity_change(seconds: np.ndarray, ball: np.ndarray, step: float) -> np.ndarray:
    """The size of the difference between the ball's velocities just after and just before each frame."""
    rows, frames = np.arange(len(seconds)), max(1, round(VELOCITY_SECONDS / step))
    velocities = []
    for other in ((rows + frames).clip(max=rows[-1]), (rows - frames).clip(min=0)):
        lasted = seconds[other] - seconds
        lasted[(lasted == 0) | (np.abs(lasted) > 2.5 * frames * step)] = np.nan
        velocities.append((ball[other] - ball) / lasted[:, None])
    return np.hypot(*(velocities[0] - velocities[1]).T).astype(np.float32)


def _last_touch(distance: np.ndarray, change: np.ndarray, step: float, ball_error: float) -> np.ndarray:
    """Log odds against a perfect touch. Each sign runs from 0 to 1."""

    def frames(seconds: float) -> int:
        return max(1, round(seconds / step))

    def gain(seconds: float) -> np.ndarray:
        """How fast the ball draws away from him over the time after each moment or, if negative, before it."""
        shift = frames(abs(seconds)) * int(np.sign(seconds))
        other = distance[:, (np.arange(distance.shape[1]) + shift).clip(0, distance.shape[1] - 1)]
        return (other - distance) / np.float32(shift * step)

    far = GONE_METRES + GONE_PER_ERROR * ball_error
    away, gone = np.nan_to_num(distance).clip(max=far), np.zeros_like(distance)
    for size in map(frames, GONE_WITHIN_SECONDS):
        gone += maximum_filter1d(away, size + 1, mode="nearest", origin=-((size + 1) // 2))
    gone /= far * len(GONE_WITHIN_SECONDS)
    struck = np.log1p(change.clip(max=15) / 2) / np.float32(np.log1p(15 / 2))
    sharpest = (change + 1) / (maximum_filter1d(change, 2 * frames(0.12) + 1) + 1)
    leaves = np.nan_to_num(gain(0.2)).clip(0, 6) / 6
    was_leaving = np.nan_to_num(gain(-0.12)).clip(0, 6) / 6
    out_of_reach = (distance - REACH_METRES - ball_error).clip(min=0)
    return 8 * (gone - 1) + 4 * (struck + sharpest + leaves - 3) - 3 * was_leaving - 2.5 * out_of_reach
