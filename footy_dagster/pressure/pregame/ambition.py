"""Four clusters of ambition in a league, from earlier seasons and any facts given about the clubs."""

from functools import lru_cache
from itertools import combinations

import numpy as np
import pandas as pd

CLUSTERS = 4
SEASON_WEIGHTS = (3, 2, 1)
# Points a game that stand for a season spent outside the league.
ABSENT = 0.9
FACT_WEIGHTS = {"squad_value": 1.0, "loan_spending": 0.25, "reputation": 1.0}


def record(clubs: list[str | None], earlier: list[dict[str, float]]) -> np.ndarray:
    """Weighted points a game over the earlier seasons, which come newest first."""
    rates = [[season.get(club or "", ABSENT) for club in clubs] for season in earlier]
    return np.average(rates, axis=0, weights=SEASON_WEIGHTS[: len(earlier)])


def known_facts(facts: dict[str, pd.DataFrame], clubs: list[str | None], day: np.datetime64) -> dict:
    """Each measure's latest value for each club, on a log scale, from frames of days by clubs."""
    values = {}
    for measure, by_day in facts.items():
        row = by_day.index.searchsorted(day, side="right") - 1
        if row >= 0:
            given = by_day.iloc[row].reindex(clubs).to_numpy(float)
            if (given > 0).sum() > 1:
                # A share of the mean keeps zeros finite and makes the unit irrelevant.
                values[measure] = np.log(given + np.nanmean(given) / 10)
    return values


def stature(results: np.ndarray, facts: dict[str, np.ndarray]) -> np.ndarray:
    """The weighted mean of each club's standard scores, over the measures that it has."""
    measures = np.array([results, *facts.values()])
    weights = np.array([1.0, *(FACT_WEIGHTS[measure] for measure in facts)])[:, None] * ~np.isnan(measures)
    spread = np.nanstd(measures, axis=1, keepdims=True)
    scores = (measures - np.nanmean(measures, axis=1, keepdims=True)) / np.maximum(spread, 1e-9)
    return np.nansum(scores * weights, axis=0) / weights.sum(axis=0)


def cluster(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each club's ambition, from 4 for the strongest to 1, and the mean rank of its cluster.

    This is k-means, solved exactly: in one dimension it only has to try every way to cut the sorted scores.
    """
    ranked = -np.sort(-scores)
    if len(np.unique(ranked)) < CLUSTERS:
        return np.full(len(scores), 2), np.full(len(scores), (len(scores) + 1) / 2)
    cuts, sums = _cuts(len(scores)), np.r_[0, ranked.cumsum()]
    best = cuts[(np.diff(sums[cuts]) ** 2 / np.diff(cuts)).sum(axis=1).argmax()]
    group = (scores[:, None] < ranked[best[1:-1] - 1]).sum(axis=1)
    return CLUSTERS - group, (best[group] + 1 + best[group + 1]) / 2


@lru_cache(maxsize=8)
def _cuts(clubs: int) -> np.ndarray:
    return np.array([(0, *inner, clubs) for inner in combinations(range(1, clubs), CLUSTERS - 1)])
