"""Spearman's pitch control: who would first bring a ball played to each point under control.

Once the ball is there, player j takes it at the rate lambda_j logistic(k (T - t_j)), t_j being his arrival.
That rate integrates to (lambda_j / k) ln(1 + e^(k (T - t_j))), so a team's total over a step is exact and
costs one logarithm. Each step takes 1 - exp(-total) of what remains, which allows long steps.
"""

import math
from typing import Any

import numpy as np

from footy_dagster.control.kernels import lanes
from footy_dagster.control.kernels.influence import TOP_SPEED, is_present
from footy_dagster.control.kernels.lanes import WIDTH, compiled, inlined

REACTION_SECONDS = 0.7
RUNNING_SPEED = 5.0
BALL_SPEED = 15.0
STEEPNESS = math.pi / math.sqrt(3) / 0.45
CONTROL_RATE = 4.3
KEEPER_RATE_MULTIPLE = 3
UNASSIGNED = 0.01

# Until this long before the first arrival the rates keep their proportions, so one step covers it.
LEAD_SECONDS = 0.5
# Steps start short, since the shares change fastest just after the ball arrives.
STEP_SECONDS = (0.08, 0.2, 0.25, 0.3, 0.4, 0.6)
# A player who is this much later than the first takes under a thousandth.
HOPELESS_SECONDS = 2.3

_GROWTH = np.exp(STEEPNESS * np.cumsum((0, *STEP_SECONDS))).astype(np.float32)


@inlined
def _offside_line(depths: np.ndarray, defending: np.ndarray, is_keeper: np.ndarray, ball: float) -> float:
    """How far into the defenders' half the line is. A keeper who is not seen is taken to be in his goal."""
    last, second, has_keeper, keeper_seen = -np.inf, -np.inf, False, False
    for i in np.flatnonzero(defending):
        has_keeper |= is_keeper[i]
        if math.isfinite(depths[i]):
            last, second = max(last, depths[i]), max(second, min(last, depths[i]))
            keeper_seen |= is_keeper[i]
    return max(last if has_keeper and not keeper_seen else second, ball, 0.0)


@inlined
def _reacted(position: np.ndarray, velocity: np.ndarray) -> tuple[float, float]:
    speed = math.sqrt(velocity[0] ** 2 + velocity[1] ** 2)
    if not 0 < speed < np.inf:
        return position[0], position[1]
    seconds = REACTION_SECONDS * min(1.0, TOP_SPEED / speed)
    return position[0] + velocity[0] * seconds, position[1] + velocity[1] * seconds


@inlined
def _integrated_rate(terms: np.ndarray, first: int, last: int, growth: float) -> Any:
    product = lanes.fill(1)
    for j in range(first, last):
        product *= lanes.load(terms, 2 * j * WIDTH) + lanes.load(terms, (2 * j + 1) * WIDTH) * growth
    return lanes.log(lanes.minimum(product, 1e37)) * (CONTROL_RATE / STEEPNESS)


@inlined
def _race(x: Any, y: Any, runners: np.ndarray, home_runners: int, ball: np.ndarray, terms: np.ndarray) -> Any:
    """Home control at lanes of points. The first `home_runners` are the home team's."""
    nearest = lanes.fill(np.inf)
    for j in range(len(runners)):
        dx, dy = x - runners[j, 0], y - runners[j, 1]
        lanes.store(terms, 2 * j * WIDTH, dx * dx + dy * dy)
        nearest = lanes.minimum(nearest, dx * dx + dy * dy)
    flight = lanes.fill(0)
    if math.isfinite(ball[0] + ball[1]):
        flight = lanes.sqrt((x - ball[0]) * (x - ball[0]) + (y - ball[1]) * (y - ball[1])) * (1 / BALL_SPEED)
    first = lanes.sqrt(nearest) * (1 / RUNNING_SPEED) + REACTION_SECONDS
    start = lanes.maximum(flight, first - LEAD_SECONDS)
    at_flight = lanes.exp(lanes.maximum((flight - start) * STEEPNESS, -30))
    horizon = (lanes.maximum(flight, first) + (HOPELESS_SECONDS - REACTION_SECONDS)) * RUNNING_SPEED

    # Since the ball came, a player's integrated rate is lambda / k ln(a + b e^(k (T - start))).
    kept = home_kept = 0
    for j in range(len(runners)):
        squared = lanes.load(terms, 2 * j * WIDTH)
        if lanes.any_below(squared, horizon * horizon):
            early = start - REACTION_SECONDS - lanes.sqrt(squared) * (1 / RUNNING_SPEED)
            odds = lanes.exp(lanes.minimum(early * STEEPNESS, 30))
            a = 1 / (1 + odds * at_flight)
            lanes.store(terms, 2 * kept * WIDTH, a)
            lanes.store(terms, (2 * kept + 1) * WIDTH, a * odds)
            kept += 1
            home_kept += j < home_runners

    home, remaining = lanes.fill(UNASSIGNED / 2), lanes.fill(1)
    home_before = total_before = share_before = step_before = lanes.fill(0)
    for index in range(len(_GROWTH)):
        home_total = _integrated_rate(terms, 0, home_kept, _GROWTH[index])
        total = home_total + _integrated_rate(terms, home_kept, kept, _GROWTH[index])
        left = lanes.maximum(lanes.exp(0 - total), UNASSIGNED)
        step = lanes.maximum(total - total_before, 1e-9)
        share = lanes.minimum(lanes.maximum((home_total - home_before) / step, 0), 1)
        # More is taken early in a step than late, when the share has drifted on. The last step shows how far.
        trusted = lanes.minimum(step_before * 100, 1)
        drift = (share - share_before) * trusted * step / (step + step_before)
        home += (remaining - left) * (share - drift * lanes.minimum(step * (1 / 6), 0.5))
        if not lanes.any_below(UNASSIGNED, left):
            break
        remaining, home_before, total_before, share_before, step_before = left, home_total, total, share, step
    return home


@compiled
def fill_spearman(
    out: np.ndarray,
    points: np.ndarray,
    places: np.ndarray,
    positions: np.ndarray,
    velocities: np.ndarray,
    ball: np.ndarray,
    is_home: np.ndarray,
    is_keeper: np.ndarray,
    possession: np.ndarray,
    home_attacks_right: np.ndarray,
    length: float,
) -> None:
    """`points` is as `in_lanes` lays them out, and `places` says where in a row of `out` each belongs."""
    most = len(is_home) * KEEPER_RATE_MULTIPLE
    runners = np.empty((most, 2), np.float32)
    terms, result = lanes.aligned_zeros(2 * most * WIDTH), lanes.aligned_zeros(WIDTH)
    for frame in range(len(out)):
        count = home_count = 0
        for side in (1, -1):
            team = is_home == (side == 1)
            forward = side if home_attacks_right[frame] else -side
            depths, line = (positions[frame, :, 0] - length / 2) * forward, np.inf
            if possession[frame] == side and math.isfinite(ball[frame, 0]):
                line = _offside_line(depths, ~team, is_keeper, (ball[frame, 0] - length / 2) * forward)
            for i in np.flatnonzero(team):
                if is_present(positions, frame, i) and depths[i] <= line:
                    # A keeper who takes the ball three times as fast is three players in one place.
                    for _ in range(KEEPER_RATE_MULTIPLE if is_keeper[i] and possession[frame] == -side else 1):
                        runners[count, 0], runners[count, 1] = _reacted(positions[frame, i], velocities[frame, i])
                        count += 1
            home_count = count if side == 1 else home_count
        xs, ys = points[frame % len(points), 0], points[frame % len(points), 1]
        racing, ball_now, row = runners[:count], ball[frame], out[frame]
        for at in range(0, len(xs), WIDTH):
            home = lanes.fill(0.5)
            if count:
                home = _race(lanes.load(xs, at), lanes.load(ys, at), racing, home_count, ball_now, terms)
            lanes.store(result, 0, home)
            for lane in range(min(WIDTH, len(places) - at)):
                row[np.uintp(places[at + lane])] = result[lane]
