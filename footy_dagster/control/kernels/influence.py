"""Fernández and Bornn's pitch control: each player's influence is a Gaussian, stretched along his run.

I(x) = N(x; p + v / 2, Sigma) / N(p; p + v / 2, Sigma)      control = logistic(home I - away I)
"""

import math
from typing import Any, NamedTuple

import numpy as np

from footy_dagster.control.kernels import lanes
from footy_dagster.control.kernels.lanes import WIDTH, compiled, inlined

TOP_SPEED = 12.5


class Gaussian(NamedTuple):
    """ln I = peak - (u^2 + w^2) / 2, where u and w are standard deviations along and across the run."""

    x: float
    y: float
    peak: float
    u_per_x: float
    u_per_y: float
    w_per_x: float
    w_per_y: float


@inlined
def gaussian(positions: np.ndarray, velocities: np.ndarray, ball: np.ndarray, frame: int, i: int) -> Gaussian:
    x, y = np.float64(positions[frame, i, 0]), np.float64(positions[frame, i, 1])
    vx, vy = np.float64(velocities[frame, i, 0]), np.float64(velocities[frame, i, 1])
    speed = math.sqrt(vx * vx + vy * vy)
    if 1e-9 < speed < np.inf:
        cos, sin, speed = float(vx / speed), float(vy / speed), min(speed, TOP_SPEED)
    else:
        cos, sin, speed = 1.0, 0.0, 0.0
    distance = math.sqrt((x - ball[frame, 0]) ** 2 + (y - ball[frame, 1]) ** 2)
    radius = 4 + distance**3 * (1 / 972) if distance < 18 else 10.0
    ratio = (speed * (1 / 13)) ** 2
    along, across = 2 / (radius * (1 + ratio)), 2 / (radius * (1 - ratio))
    lead = speed / 2
    peak = (lead * along) ** 2 / 2
    return Gaussian(x + lead * cos, y + lead * sin, peak, cos * along, sin * along, -sin * across, cos * across)


@inlined
def log_influence(g: Gaussian, x: Any, y: Any) -> Any:
    """ln I at a point, or at lanes of points."""
    u = (x - g.x) * g.u_per_x + (y - g.y) * g.u_per_y
    w = (x - g.x) * g.w_per_x + (y - g.y) * g.w_per_y
    return g.peak - (u * u + w * w) * 0.5


@inlined
def is_present(positions: np.ndarray, frame: int, i: int) -> bool:
    return math.isfinite(positions[frame, i, 0] + positions[frame, i, 1])


@compiled
def sum_influence(
    points: np.ndarray, weights: np.ndarray, positions: np.ndarray, velocities: np.ndarray, ball: np.ndarray
) -> np.ndarray:
    """The sum of weight x I over the players, (frames, padded points). `weights` is (frames, players).

    `points` is as `in_lanes` lays them out, for each frame or once for all.
    """
    out = np.zeros((len(positions), points.shape[2]), np.float32)
    for frame in range(len(positions)):
        xs, ys, row = points[frame % len(points), 0], points[frame % len(points), 1], out[frame]
        for i in range(positions.shape[1]):
            if weights[frame, i] and is_present(positions, frame, i):
                g = gaussian(positions, velocities, ball, frame, i)
                for at in range(0, len(xs), WIDTH):
                    value = lanes.exp(log_influence(g, lanes.load(xs, at), lanes.load(ys, at)))
                    lanes.store(row, at, lanes.load(row, at) + value * weights[frame, i])
    return out


@compiled
def weigh_influence(
    points: np.ndarray, worth: np.ndarray, chosen: np.ndarray, positions: np.ndarray, velocities: np.ndarray,
    ball: np.ndarray,
) -> np.ndarray:  # fmt: skip
    """For each chosen player, the sum of worth x I over the points. `worth` is (frames, padded points)."""
    out, spare = np.zeros(chosen.shape, np.float32), np.zeros(WIDTH, np.float32)
    xs, ys = points[0, 0], points[0, 1]
    for frame, i in np.argwhere(chosen):
        g, total = gaussian(positions, velocities, ball, frame, i), lanes.fill(0)
        for at in range(0, len(xs), WIDTH):
            value = lanes.exp(log_influence(g, lanes.load(xs, at), lanes.load(ys, at)))
            total += value * lanes.load(worth, frame * len(xs) + at)
        lanes.store(spare, 0, total)
        out[frame, i] = spare.sum()
    return out
