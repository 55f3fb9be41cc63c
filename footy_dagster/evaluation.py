"""Calibration, for every model that gives probabilities."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

TENTHS = np.linspace(0, 1, 11)


def calibration_bins(predicted: ArrayLike, happened: ArrayLike, edges: ArrayLike = TENTHS) -> pd.DataFrame:
    """For each bin that has cases: the mean prediction, how often it happened, and the number of cases."""
    predicted, happened = np.ravel(predicted), np.ravel(happened)
    bins = np.digitize(predicted, np.asarray(edges)[1:-1])
    cases = np.bincount(bins)
    used = cases > 0
    return pd.DataFrame(
        {
            "predicted": np.bincount(bins, predicted)[used] / cases[used],
            "observed": np.bincount(bins, happened)[used] / cases[used],
            "cases": cases[used],
        }
    )


def calibration_error(bins: pd.DataFrame) -> float:
    """The gap between prediction and outcome, averaged over the bins by their cases."""
    return float(np.average((bins["predicted"] - bins["observed"]).abs(), weights=bins["cases"]))
