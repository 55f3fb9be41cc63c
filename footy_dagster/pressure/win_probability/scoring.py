"""How good forecasts of the result are, and the simple forecasts that the model has to beat."""

import numpy as np
from scipy.stats import skellam
from sklearn.linear_model import PoissonRegressor

from footy_dagster.pressure.win_probability.states import FEATURES, States
from footy_dagster.pressure.win_probability.time_bins import bins_left

BASELINES = {
    "score and time": ("constant",),
    "Poisson with Elo and red cards": ("constant", "home", "elo_difference", "red_cards", "opponent_red_cards"),
}


def results(states: States) -> np.ndarray:
    """(rows, 3): whether regulation time ended in a home win, a draw and an away win."""
    final = states.goals + states.goals_to_come
    return np.sign(final[:, 0] - final[:, 1])[:, None] == [1, 0, -1]


def ranked_probability_scores(forecast: np.ndarray, happened: np.ndarray) -> np.ndarray:
    """For each row, the mean squared error of P(home win) and of P(home win or draw)."""
    return ((forecast - happened).cumsum(axis=1)[:, :2] ** 2).mean(axis=1)


def poisson_forecast(training: States, tested: States, features: tuple[str, ...]) -> np.ndarray:
    """Poisson goals to come, at a rate that is log-linear in the features and the same all match."""

    def inputs(states: States) -> tuple[np.ndarray, np.ndarray]:
        chosen = states.features()[..., [FEATURES.index(name) for name in features]]
        return chosen.reshape(-1, len(features)), bins_left(states.time_bins.time_bin.to_numpy()).repeat(2)

    rows, left = inputs(training)
    scale = np.abs(rows).max(axis=0).clip(min=1).astype(float)
    model = PoissonRegressor(alpha=1e-8, fit_intercept=False, solver="newton-cholesky", tol=1e-8)
    model.fit(rows / scale, training.goals_to_come.ravel() / left, sample_weight=left)
    rows, left = inputs(tested)
    home, away = (model.predict(rows / scale) * left).reshape(-1, 2).T
    level = -tested.lead[:, 0]
    draw, away_win = skellam.pmf(level, home, away), skellam.cdf(level - 1, home, away)
    return np.column_stack([1 - draw - away_win, draw, away_win])
