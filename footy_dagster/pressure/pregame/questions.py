"""Which pair of fixtures to put to a judge next."""

from collections.abc import Iterator
from itertools import count

import numpy as np
import pandas as pd
from scipy.special import expit

CANDIDATES = 2000
# One question in this many repeats another judge's, so that agreement between judges can be measured.
REPEAT_EVERY = 5


def questions(
    inputs: pd.DataFrame, scores: np.ndarray, pairs: pd.DataFrame, judge: str, rng: np.random.Generator
) -> Iterator[tuple[int, int]]:
    """Pairs of index labels of `inputs` that this judge has not answered, in random order within the pair.

    Each is the candidate with the largest expected information, p (1 - p) x' A^-1 x, for a linear stand-in
    for the ranker. So it is a close call, between fixtures that differ in ways that earlier pairs did not.
    x is the difference of the standardised inputs, and A is the precision that the earlier pairs leave.
    """
    points = ((inputs - inputs.mean()) / inputs.std()).fillna(0).clip(-3, 3).to_numpy()
    answered = inputs.index.get_indexer(pairs[["low", "high"]].to_numpy().ravel()).reshape(-1, 2)
    asked = {(low, high) for low, high in answered[pairs["judge"].eq(judge).to_numpy()]}
    repeats = sorted({(low, high) for low, high in answered} - asked)
    rng.shuffle(repeats)

    def evidence(rows: np.ndarray) -> np.ndarray:
        chance = expit(scores[rows[:, 0]] - scores[rows[:, 1]])
        return (points[rows[:, 0]] - points[rows[:, 1]]) * np.sqrt(chance * (1 - chance))[:, None]

    precision = np.eye(points.shape[1]) + evidence(answered).T @ evidence(answered)
    for number in count(1):
        drawn = np.sort(rng.integers(len(inputs), size=(CANDIDATES, 2)))
        fresh = [(low, high) for low, high in drawn if low != high and (low, high) not in asked]
        repeats = [pair for pair in repeats if pair not in asked]
        candidates = np.array(repeats[:1] if repeats and number % REPEAT_EVERY == 0 else fresh)
        if not len(candidates):
            return
        gains = evidence(candidates)
        best = np.einsum("ij,ji->i", gains, np.linalg.solve(precision, gains.T)).argmax()
        precision += np.outer(gains[best], gains[best])
        asked.add(tuple(candidates[best]))
        first, second = inputs.index[rng.permutation(candidates[best])]
        yield first, second
