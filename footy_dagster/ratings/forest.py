"""LightGBM boosters, compiled to arrays so that predictions use the CPU's vector units.

Every split of a tree is tested for a block of rows at once. A split that sends a row right rules out the leaves
to its left, one bit each, and the lowest bit that is left is the row's leaf (Lucchese et al., "QuickScorer", 2015).
"""

import re
from typing import TYPE_CHECKING, Any, NamedTuple

import numba
import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from scipy.special import expit

from footy_dagster.ratings.arrays import Flags, Floats, Integers

if TYPE_CHECKING:
    import lightgbm

MOST_LEAVES = 32
SPLITS_AT_ONCE = 4
BLOCK = 256
LARGEST = np.finfo(np.float32).max
ALL_LEAVES = 0xFFFFFFFF
# Bits of a split's `decision_type`.
NAN_GOES_LEFT, KNOWS_NAN = 2, 8

# One thread, so that the trees are the same on any machine. Callers fit several models side by side.
SETTINGS = {
    "objective": "cross_entropy",
    "num_leaves": MOST_LEAVES,
    "max_bin": 63,
    "feature_fraction": 0.4,
    "bin_construct_sample_cnt": 10_000,
    # Where goals are rare, an unchecked Newton step can throw a small leaf from 0 to 1.
    "max_delta_step": 2,
    "use_missing": False,
    "num_threads": 1,
    "deterministic": True,
    # The features are few and dense, for which this layout is the quickest.
    "force_row_wise": True,
    "is_enable_sparse": False,
    "enable_bundle": False,
    "verbose": -1,
}


# What LightGBM notes about the training rows. It is most of a saved booster, and no prediction needs it.
TRAINING_NOTES = re.compile(r"^(tree_sizes|split_gain|leaf_weight|leaf_count|internal_\w+)=.*\n", re.MULTILINE)


class FeatureMatrix(NamedTuple):
    names: list[str]
    values: Floats  # feature, case

    def only(self, cases: Flags) -> "FeatureMatrix":
        return FeatureMatrix(self.names, self.values.compress(cases, axis=1))


class Forest:
    """`booster` is text that `lightgbm.Booster(model_str=...)` reads too."""

    def __init__(self, booster: str) -> None:
        self.booster = booster
        self.feature_names = _fields(booster, "feature_names")[0].split()
        sizes = _numbers(booster, "num_leaves", int)
        shape = len(sizes), -(-sizes.max() // SPLITS_AT_ONCE) * SPLITS_AT_ONCE
        is_split = np.arange(shape[1]) < sizes[:, None] - 1

        def by_tree(values: np.ndarray, used: Flags = is_split) -> np.ndarray:
            padded = np.zeros(shape, values.dtype)
            padded[used] = values
            return padded

        exact = by_tree(_numbers(booster, "threshold", float))
        nearest = exact.clip(-LARGEST, LARGEST).astype(np.float32)
        self._thresholds = np.where(nearest > exact, np.nextafter(nearest, np.float32(-np.inf)), nearest)
        self._features = by_tree(_numbers(booster, "split_feature", np.uint8))
        # Where a split sends NaN: 0 with zero, 1 left and 2 right.
        kinds = by_tree(_numbers(booster, "decision_type", np.uint8))
        self._missing = np.where(kinds & KNOWS_NAN, np.where(kinds & NAN_GOES_LEFT, 1, 2), 0).astype(np.uint8)
        self._masks, self._leaves = _order_leaves(
            sizes,
            by_tree(_numbers(booster, "left_child", int)),
            by_tree(_numbers(booster, "right_child", int)),
            by_tree(_numbers(booster, "leaf_value", float), np.arange(shape[1]) < sizes[:, None]),
        )

    @classmethod
    def fit(
        cls, matrix: FeatureMatrix, target: np.ndarray, weight: Floats | None = None, /, **settings: Any
    ) -> "Forest":
        """`target` lies between 0 and 1."""
        import lightgbm

        settings = SETTINGS | settings
        rows = np.ascontiguousarray(matrix.values.T)
        data = lightgbm.Dataset(rows, target, weight=weight, feature_name=matrix.names, params=settings)
        return cls.of(lightgbm.train(settings, data, keep_training_booster=True))

    @classmethod
    def of(cls, booster: "lightgbm.Booster") -> "Forest":
        return cls(TRAINING_NOTES.sub("", booster.model_to_string()))

    def scores(self, matrix: FeatureMatrix) -> Floats:
        """The sums of the leaves. Features are found by name, in any order and among any others."""
        rows = np.array([matrix.names.index(name) for name in self.feature_names], np.uint8)
        values, features = matrix.values, rows[self._features]
        if self._missing.any():
            features += self._missing * np.uint8(len(values))
            values = np.vstack([np.where(np.isnan(values), fill, values) for fill in (0, -np.inf, np.inf)])
        return _sum_leaves(values, features, self._thresholds, self._masks, self._leaves)

    def predict(self, matrix: FeatureMatrix) -> Floats:
        """Probabilities."""
        return expit(self.scores(matrix))


def _fields(booster: str, key: str) -> list[str]:
    return re.findall(f"\n{key}=(.*)", booster)


def _numbers(booster: str, key: str, dtype: type) -> np.ndarray:
    """Those of all the trees, one after another."""
    return np.array(" ".join(_fields(booster, key)).split(), dtype)


@numba.njit(cache=True)
def _order_leaves(sizes: Integers, left: Integers, right: Integers, values: Floats) -> tuple[Integers, Floats]:
    """Each split's mask, and the leaves from left to right.

    LightGBM numbers a split after its parent, and writes leaf n as the child ~n.
    """
    masks, leaves = np.full(left.shape, ALL_LEAVES, np.uint32), values.astype(np.float32)
    for tree in range(len(sizes)):
        # Indexed by child, so the leaves fill these from the far end.
        width, first = np.ones(2 * MOST_LEAVES, np.int64), np.zeros(2 * MOST_LEAVES, np.int64)
        for split in range(sizes[tree] - 2, -1, -1):
            width[split] = width[left[tree, split]] + width[right[tree, split]]
        for split in range(sizes[tree] - 1):
            middle = first[split] + width[left[tree, split]]
            first[left[tree, split]], first[right[tree, split]] = first[split], middle
            masks[tree, split] = ALL_LEAVES ^ ((1 << middle) - (1 << first[split]))
        for leaf in range(sizes[tree]):
            leaves[tree, first[~leaf]] = values[tree, leaf]
    return masks, leaves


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
                # As in LightGBM without `use_missing`.
                block[feature, row] = 0 if np.isnan(source[row]) else source[row]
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
