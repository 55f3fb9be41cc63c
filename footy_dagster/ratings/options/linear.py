"""Models of a handful of constants: a weight for each named term, in log odds."""

from collections.abc import Callable, Mapping

import numpy as np
from scipy.special import expit

from footy_dagster.ratings.arrays import Floats, Integers
from footy_dagster.ratings.features import Features

Weights = Mapping[str, float]
LEVEL = "level"


def log_odds(weights: Weights, terms: Features) -> Floats:
    return np.asarray(sum(weight * (1 if name == LEVEL else terms[name]) for name, weight in weights.items()))


def shares(odds: Floats, group: Integers, nobody: float = 0) -> Floats:
    """The softmax within each group, where it has the weight `nobody` that none of its rows is the one."""
    weight = np.exp(np.clip(odds, -30, 30), dtype=float)
    return weight / (nobody + np.bincount(group, weight)[group])


def fit_weights(
    terms: Features,
    happened: np.ndarray,
    ridge: float,
    offset: Floats | float = 0.0,
    group: Integers | None = None,
) -> dict[str, float]:
    """Logistic regression, or a conditional logit if one row of each `group` happened.

    `ridge` is the precision of a normal prior on the weight of a standardised term.
    """
    from scipy.optimize import minimize

    matrix = np.array(list(terms.values()), float)
    mean, spread = matrix.mean(axis=1), matrix.std(axis=1).clip(1e-6)
    design = np.vstack([(matrix - mean[:, None]) / spread[:, None], np.ones(len(happened))])
    prior = np.append(np.full(len(terms), ridge), 1e-3)
    link: Callable[[Floats], Floats] = expit if group is None else lambda odds: shares(odds, group)

    def loss(weights: Floats) -> tuple[float, Floats]:
        chance = link(offset + weights @ design).clip(1e-12, 1 - 1e-12)
        likelihood = np.where(happened, chance, 1 - chance if group is None else 1)
        return prior @ weights**2 / 2 - np.log(likelihood).sum(), prior * weights + design @ (chance - happened)

    *slopes, level = minimize(loss, np.zeros(len(design)), jac=True, method="L-BFGS-B").x
    weights = dict(zip(terms, (slopes / spread).tolist(), strict=True))
    return weights | ({LEVEL: float(level - (slopes / spread) @ mean)} if group is None else {})
