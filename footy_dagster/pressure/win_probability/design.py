"""The model's data and priors as arrays, and the normal approximation that ADVI starts from.

    goals to come ~ Binomial(100 - t, theta)        logit theta = weights[t] . features
    weights[t]    = level + sigma * (a standard random walk, less its mean over the match)

`parameters` is (1 + steps, features): the levels, then each step of the walks. All have normal priors.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import logit

from footy_dagster.pressure.win_probability.states import CONSTANT, FEATURES, HOME, States
from footy_dagster.pressure.win_probability.time_bins import REGULATION_BINS, bins_left

# Neighbouring time bins hold nearly the same state and goals, so the middle one of every five stands for them.
STRIDE = 5
FITTED_BINS = np.arange(STRIDE // 2, REGULATION_BINS, STRIDE)
TRIALS = bins_left(FITTED_BINS)[:, None].astype(float)
# A goal is still to come in half of a match's rows, on average. This weight counts it once.
ROW_WEIGHT = REGULATION_BINS / TRIALS.sum()

STEPS = 10
SIGMA_PRIOR = 0.02
PRIOR_SD = np.ones((1 + STEPS, len(FEATURES)))
PRIOR_SD[0] = 0.2
PRIOR_SD[0, [CONSTANT, HOME]] = 10
# Home advantage is one number for the whole match.
WALKS = (np.arange(len(FEATURES)) != HOME).astype(float)
NEWTON_STEPS = 6


def _walk() -> np.ndarray:
    """(time bins, STEPS): a walk of unit variance a time bin, straight between evenly spaced knots."""
    length = (REGULATION_BINS - 1) / STEPS
    taken = (np.arange(REGULATION_BINS)[:, None] / length - np.arange(STEPS)).clip(0, 1)
    return np.sqrt(length) * (taken - taken.mean(axis=0))


WALK = _walk()


@dataclass(frozen=True)
class Design:
    """Standardised `features` (fitted time bins, team-matches, FEATURES), and the `goals` still to come."""

    features: np.ndarray
    goals: np.ndarray
    centre: np.ndarray
    scale: np.ndarray

    @classmethod
    def of(cls, training: States) -> "Design":
        """`training` is the regulation time of whole matches."""

        def by_bin(values: np.ndarray) -> np.ndarray:
            fitted = values.reshape(-1, REGULATION_BINS, *values.shape[1:])[:, FITTED_BINS]
            return fitted.swapaxes(0, 1).reshape(len(FITTED_BINS), -1, *values.shape[2:]).astype(float)

        features = by_bin(training.features())
        centre, scale = features.mean(axis=(0, 1)), features.std(axis=(0, 1))
        centre[[CONSTANT, HOME]], scale[HOME] = 0, 1
        scale[scale < 1e-6] = 1
        goals = np.minimum(by_bin(training.goals_to_come), TRIALS)
        return cls((features - centre) / scale, goals, centre, scale)

    def gradient(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """That of the log likelihood in the fitted time bins' weights, and each row's theta."""
        theta = 1 / (1 + np.exp(-(self.features @ weights[..., None])[..., 0]))
        return ((self.goals - TRIALS * theta)[:, None] @ self.features)[:, 0], theta


@dataclass(frozen=True)
class Start:
    """parameters = `mode` + `root` @ (a standard normal vector) is close to the posterior, given `sigma`."""

    sigma: float
    mode: np.ndarray
    root: np.ndarray


def _stretch(sigma: float) -> np.ndarray:
    """What each parameter is multiplied by on its way to the weights."""
    return np.vstack([np.ones(len(FEATURES)), np.tile(sigma * WALKS, (STEPS, 1))]).ravel()


def _quadratic(design: Design, stretched: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The log likelihood near the stretched parameters s, as pull . s - s . curvature . s / 2."""
    basis = np.column_stack([np.ones(REGULATION_BINS), WALK])[FITTED_BINS]
    by_weight, theta = design.gradient(basis @ stretched.reshape(PRIOR_SD.shape))
    features, gradient = design.features, basis.T @ by_weight
    by_bin = (features * (TRIALS * theta * (1 - theta))[..., None]).swapaxes(1, 2) @ features
    curvature = np.einsum("tk,tl,tfg->kflg", basis, basis, by_bin).reshape(stretched.size, -1)
    return ROW_WEIGHT * (gradient.ravel() + curvature @ stretched), ROW_WEIGHT * curvature


def _given_sigma(sigma: float, pull: np.ndarray, curvature: np.ndarray) -> tuple[Start, float]:
    """The normal posterior at this sigma, and the log posterior density of log sigma."""
    stretch = _stretch(sigma)
    precision = np.outer(stretch, stretch) * curvature + np.diag(PRIOR_SD.ravel() ** -2)
    root = np.linalg.inv(np.linalg.cholesky(precision)).T
    mode = root @ (root.T @ (stretch * pull))
    evidence = mode @ (stretch * pull) / 2 + np.log(root.diagonal()).sum()
    return Start(sigma, mode, root), evidence + np.log(sigma) - (sigma / SIGMA_PRIOR) ** 2 / 2


def laplace(design: Design) -> Start:
    """Newton's method for the mode, then the most probable sigma."""
    stretched = np.zeros(PRIOR_SD.size)
    stretched[CONSTANT] = logit((design.goals.mean() + 0.01) / TRIALS.mean())
    for _ in range(NEWTON_STEPS):
        pull, curvature = _quadratic(design, stretched)
        stretched = _stretch(SIGMA_PRIOR / 2) * _given_sigma(SIGMA_PRIOR / 2, pull, curvature)[0].mode
    best = minimize_scalar(
        lambda log_sigma: -_given_sigma(np.exp(log_sigma), pull, curvature)[1],
        bounds=np.log([SIGMA_PRIOR / 100, SIGMA_PRIOR * 5]),
        options={"xatol": 0.02},
    )
    return _given_sigma(np.exp(best.x), pull, curvature)[0]
