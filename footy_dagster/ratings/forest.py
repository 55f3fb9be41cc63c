"""LightGBM models as plain arrays: a file that runs no code, and predictions that use the CPU's vector units.

Every split of a tree is tested for a block of rows at once. A split that sends a row right rules out the leaves
to its left, one bit each, and the lowest bit that is left is the row's leaf (Lucchese et al., "QuickScorer", 2015).
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numba
import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from scipy.special import expit

from footy_dagster.ratings.play import Floats, Integers

if TYPE_CHECKING:
    import lightgbm

MOST_LEAVES = 32
SPLITS_AT_ONCE = 4
BLOCK = 256
ALL_LEAVES = 0xFFFFFFFF

# One thread, so that the trees are the same on any machine. Callers fit several models side by side.
SETTINGS = {
    "objective": "cross_entropy",
    "num_leaves": MOST_LEAVES,
    "max_bin": 63,
    "feature_fraction": 0.4,
    "bin_construct_sample_cnt": 30_000,
    # Where goals are rare, an unchecked Newton step can throw a small leaf from 0 to 1.
    "max_delta_step": 2,
    "use_missing": False,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


@dataclass(frozen=True)
class Forest:
    """One row for each tree. Its predictions are probabilities."""

    features: Integers
    thresholds: Floats
    masks: Integers
    leaves: Floats

    @classmethod
    def fit(cls, matrix: Floats, target: np.ndarray, weight: Floats | None = None, **settings: Any) -> "Forest":
        """`matrix` has a row for each feature, and `target` lies between 0 and 1."""
        import lightgbm

        settings = SETTINGS | settings
        data = lightgbm.Dataset(matrix.T, target, weight=weight, params=settings)
        return cls.of(lightgbm.train(settings, data, keep_training_booster=True))

    @classmethod
    def of(cls, booster: "lightgbm.Booster") -> "Forest":
        trees = booster.dump_model()["tree_info"]
        width = -(-max(tree["num_leaves"] for tree in trees) // SPLITS_AT_ONCE) * SPLITS_AT_ONCE
        shape = len(trees), width
        forest = cls(
            np.zeros(shape, np.uint8),
            np.zeros(shape, np.float32),
            np.full(shape, ALL_LEAVES, np.uint32),
            np.zeros(shape, np.float32),
        )
        for index, tree in enumerate(trees):
            forest._take(index, tree["tree_structure"], 0)
        return forest

    def _take(self, tree: int, node: dict[str, Any], first_leaf: int) -> int:
        """Copy the branch whose leaves are numbered from `first_leaf`, and return the next free number."""
        if "leaf_value" in node:
            self.leaves[tree, first_leaf] = node["leaf_value"]
            return first_leaf + 1
        middle = self._take(tree, node["left_child"], first_leaf)
        split = tree, node["split_index"]
        threshold = np.float32(node["threshold"])
        if float(threshold) > node["threshold"]:
            threshold = np.nextafter(threshold, np.float32(-np.inf))
        self.features[split], self.thresholds[split] = node["split_feature"], threshold
        self.masks[split] = ALL_LEAVES ^ ((1 << middle) - (1 << first_leaf))
        return self._take(tree, node["right_child"], middle)

    def predict(self, matrix: Floats) -> Floats:
        return expit(_sum_leaves(matrix, self.features, self.thresholds, self.masks, self.leaves))


@numba.njit(cache=True, nogil=True)
def _sum_leaves(matrix: Floats, features: Integers, thresholds: Floats, masks: Integers, leaves: Floats) -> Floats:
    count = matrix.shape[1]
    totals = np.empty(count, np.float32)
    block = np.zeros((len(matrix), BLOCK), np.float32)
    possible = np.empty(BLOCK, np.uint32)
    total = np.empty(BLOCK, np.float32)
    everything = np.uint32(ALL_LEAVES)
    for first in range(0, count, BLOCK):
        size = min(BLOCK, count - first)
        for feature in range(len(matrix)):
            source = matrix[feature, first : first + size]
            for row in range(size):
                block[feature, row] = source[row]
        total[:] = 0
        for tree in range(len(features)):
            possible[:] = everything
            for split in range(0, features.shape[1], SPLITS_AT_ONCE):
                f0, f1, f2, f3 = features[tree, split : split + SPLITS_AT_ONCE]
                t0, t1, t2, t3 = thresholds[tree, split : split + SPLITS_AT_ONCE]
                m0, m1, m2, m3 = masks[tree, split : split + SPLITS_AT_ONCE]
                for row in range(BLOCK):
                    possible[row] &= (
                        (m0 if block[f0, row] > t0 else everything)
                        & (m1 if block[f1, row] > t1 else everything)
                        & (m2 if block[f2, row] > t2 else everything)
                        & (m3 if block[f3, row] > t3 else everything)
                    )
            for row in range(BLOCK):
                total[row] += leaves[tree, trailing_zeros(possible[row])]  # type: ignore[index, call-arg]
        totals[first : first + size] = total[:size]
    return totals
