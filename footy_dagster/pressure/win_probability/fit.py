"""Fits the Bayesian model with ADVI (Kucukelbir et al., 2017), on gradients that are worked out by hand.

Its variables are the parameters, in coordinates in which the posterior is nearly a standard normal, and then log sigma.
The map is linear, so the posterior is unchanged. Mean-field ADVI there keeps the correlations between weights, and
needs hundreds of steps, not tens of thousands.
"""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from footy_dagster.pressure.win_probability import design as priors
from footy_dagster.pressure.win_probability.design import Design, Start, laplace
from footy_dagster.pressure.win_probability.posterior import Posterior
from footy_dagster.pressure.win_probability.states import States

SEED = 0
LEARNING_RATE, LARGEST_GRADIENT = 0.02, 5
ROUNDS = (100, 200, 400, 800, 1600)
DRAWS = 4000
# ADVI has converged when no mean or standard deviation moves by this share of the latter in a round.
SETTLED = 0.2


@dataclass(frozen=True)
class Fit:
    posterior: Posterior
    sigma: float
    steps: int
    drift: float


def _parameters(start: Start, variables: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The parameters and sigma, for one draw of the variables or for rows of them."""
    parameters = start.mode + variables[..., :-1] @ start.root.T
    return parameters.reshape(*variables.shape[:-1], *priors.PRIOR_SD.shape), np.exp(variables[..., -1, None, None])


def _weights(parameters: np.ndarray, sigma: np.ndarray) -> np.ndarray:
    return parameters[..., :1, :] + priors.WALK @ (sigma * priors.WALKS * parameters[..., 1:, :])


def log_posterior_gradient(design: Design, start: Start, variables: np.ndarray) -> np.ndarray:
    parameters, sigma = _parameters(start, variables)
    by_weight = priors.ROW_WEIGHT * design.gradient(_weights(parameters, sigma)[priors.FITTED_BINS])[0]
    by_step = sigma * priors.WALKS * (priors.WALK[priors.FITTED_BINS].T @ by_weight)
    by_parameter = np.vstack([by_weight.sum(axis=0), by_step]) - parameters / priors.PRIOR_SD**2
    by_log_sigma = (by_step * parameters[1:]).sum() + 1 - (sigma / priors.SIGMA_PRIOR) ** 2
    return np.append(by_parameter.ravel() @ start.root, by_log_sigma)


def summarise(design: Design, start: Start, draws: np.ndarray) -> Posterior:
    """From rows of the variables."""
    return Posterior.from_draws(design.centre, design.scale, _weights(*_parameters(start, draws)))


def _advi(design: Design, start: Start) -> tuple[np.ndarray, int, float]:
    """Draws of the variables, the steps taken, and the last round's drift."""
    rng = np.random.default_rng(SEED)
    # Each variable's mean, and the log of its standard deviation.
    normal = np.column_stack([np.zeros((2, start.mode.size)), np.log([start.sigma, 0.5])])
    rounds: list[np.ndarray] = []
    drift = np.inf
    while drift > SETTLED and len(rounds) < len(ROUNDS):
        path = []
        for noise in rng.normal(size=(ROUNDS[len(rounds)], normal.shape[1])):
            mean, sd = normal[0], np.exp(normal[1])
            # The path gradient of Roeder, Wu and Duvenaud (2017), whose noise fades near the posterior.
            pull = log_posterior_gradient(design, start, mean + sd * noise) + noise / sd
            gradient = np.array([pull, pull * noise * sd / 2])
            normal = normal + LEARNING_RATE * gradient / np.maximum(1, np.linalg.norm(gradient) / LARGEST_GRADIENT)
            path.append([normal[0], np.exp(normal[1])])
        # The average of a round's steps is far steadier than its last step.
        rounds.append(np.mean(path, axis=0))
        if len(rounds) > 1:
            drift = np.abs((rounds[-1] - rounds[-2]) / rounds[-1][1]).max()
    mean, sd = rounds[-1]
    noise = rng.normal(size=(DRAWS // 2, mean.size))
    return mean + sd * np.concatenate([noise, -noise]), sum(ROUNDS[: len(rounds)]), float(drift)


def fit(training: States) -> Fit:
    """One thread keeps the sums, and so the fit, the same on any number of cores."""
    with threadpool_limits(1):
        design = Design.of(training)
        start = laplace(design)
        draws, steps, drift = _advi(design, start)
        return Fit(summarise(design, start, draws), float(np.exp(draws[:, -1]).mean()), steps, drift)
