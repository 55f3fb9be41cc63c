"""From a posterior to each result's probability, and to in-game pressure.

in-game pressure   = max(0, rise in P(win)) + max(0, rise in P(draw)) if the team scored now
defending pressure = max(0, fall in P(win)) + max(0, fall in P(draw)) if it conceded now

In a second leg, the win and the draw are those on aggregate.
"""

import math

import numba
import numpy as np
import pandas as pd

from footy_dagster.pressure.win_probability.posterior import Posterior
from footy_dagster.pressure.win_probability.states import States
from footy_dagster.pressure.win_probability.time_bins import REGULATION_BINS, bins_left

RESULTS = ("home", "draw", "away")
WIN_AND_DRAW = {"home": [0, 1], "away": [2, 1]}
# Extra time goes on with the weights from the middle of the last ten time bins.
EXTRA_TIME_WEIGHTS = 95
MOST_GOALS_TO_COME = 20


@numba.njit(cache=True)
def _binomial(log_odds: float, time_bins: int, chances: np.ndarray) -> None:
    odds, chance, total = math.exp(min(log_odds, 5.0)), 1.0, 0.0
    for goals in range(len(chances)):
        chances[goals] = chance
        total += chance
        chance *= odds * max(time_bins - goals, 0) / (goals + 1)
    chances /= total


@numba.njit(cache=True)
def _result(home: np.ndarray, away: np.ndarray, lead: int) -> tuple[float, float, float]:
    """From each side's chances of 0, 1, 2... more goals."""
    win = draw = fewer = 0.0
    for goals in range(min(lead, len(away))):
        fewer += away[goals]
    for goals in range(len(home)):
        level = away[lead + goals] if 0 <= lead + goals < len(away) else 0.0
        win += home[goals] * fewer
        draw += home[goals] * level
        fewer += level
    return min(win, 1.0), draw, max(1 - win - draw, 0.0)


@numba.njit(cache=True)
def _results(
    features: np.ndarray,
    mean: np.ndarray,
    covariance: np.ndarray,
    weights_bin: np.ndarray,
    lead: np.ndarray,
    left: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The two sides' log odds are jointly normal, and four sigma points stand for that distribution."""
    rows, _, size = features.shape
    expected, spread = np.zeros((rows, 3)), np.zeros((rows, 3))
    home_goals, away_goals = np.empty(MOST_GOALS_TO_COME), np.empty(MOST_GOALS_TO_COME)
    for row in range(rows):
        time_bin = weights_bin[row]
        home = away = home_variance = away_variance = shared = 0.0
        for i in range(size):
            with_home = with_away = 0.0
            for j in range(size):
                with_home += covariance[time_bin, i, j] * features[row, 0, j]
                with_away += covariance[time_bin, i, j] * features[row, 1, j]
            home += mean[time_bin, i] * features[row, 0, i]
            away += mean[time_bin, i] * features[row, 1, i]
            home_variance += with_home * features[row, 0, i]
            away_variance += with_away * features[row, 1, i]
            shared += with_home * features[row, 1, i]
        # The symmetric square root of twice their covariance, which favours neither side.
        root = math.sqrt(max(home_variance * away_variance - shared**2, 0.0))
        unit = math.sqrt(2 / max(home_variance + away_variance + 2 * root, 1e-300))
        for home_step, away_step in ((home_variance + root, shared), (shared, away_variance + root)):
            for step in (-unit, unit):
                _binomial(home + step * home_step, left[row], home_goals)
                _binomial(away + step * away_step, left[row], away_goals)
                for result, chance in enumerate(_result(home_goals, away_goals, lead[row])):
                    expected[row, result] += chance / 4
                    spread[row, result] += chance**2 / 4
        for result in range(3):
            spread[row, result] = math.sqrt(max(spread[row, result] - expected[row, result] ** 2, 0.0))
    return expected, spread


def result_probabilities(
    posterior: Posterior, states: States, head_start: np.ndarray | int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """The posterior mean and standard deviation of each of RESULTS' probability, as (rows, 3).

    The result is that after 90 minutes or, once extra time has begun, after 120. The home team's `head_start`
    counts towards the result, and leaves the rates of scoring as they are.
    """
    time_bin = states.time_bins.time_bin.to_numpy()
    features = states.features()
    features -= posterior.centre
    features /= posterior.scale
    weights_bin = np.where(time_bin < REGULATION_BINS, time_bin, EXTRA_TIME_WEIGHTS)
    lead = states.lead[:, 0].astype(np.int64) + head_start
    return _results(features, posterior.mean, posterior.covariance, weights_bin, lead, bins_left(time_bin))


def win_probabilities(posterior: Posterior, states: States) -> pd.DataFrame:
    """The rows of the table `win_probability`."""
    now, spread = result_probabilities(posterior, states)
    columns: dict[str, np.ndarray | pd.Series] = {"home_goals": states.goals[:, 0], "away_goals": states.goals[:, 1]}
    for index, result in enumerate(RESULTS):
        columns |= {f"p_{result}": now[:, index], f"p_{result}_sd": spread[:, index]}
    columns["first_leg_lead"] = first_leg_lead = states.first_leg_lead
    head_start = first_leg_lead.to_numpy(np.int64, na_value=0)
    if head_start.any():
        now = result_probabilities(posterior, states, head_start)[0]
    for side, (scorer, conceder) in enumerate([("home", "away"), ("away", "home")]):
        rise = result_probabilities(posterior, states.after_goal(side), head_start)[0] - now
        columns[f"{scorer}_pressure"] = rise[:, WIN_AND_DRAW[scorer]].clip(min=0).sum(axis=1)
        columns[f"{conceder}_defending_pressure"] = (-rise[:, WIN_AND_DRAW[conceder]]).clip(min=0).sum(axis=1)
    rows = states.time_bins.assign(**columns).sort_values(["match_id", "time_bin"], ignore_index=True)
    return rows.rename(columns={"time_bin": "frame"})
