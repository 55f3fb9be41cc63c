"""Weighted samples of the rows that a model learns most from.

A row whose target is far from what is usual in its place moves the trees most, so it is kept most often, after
Fithian and Hastie's local case-control sampling (2014). The weights undo the preference.
"""

import numpy as np

from footy_dagster.ratings.arrays import Flags, Floats, Integers

# Each cell's mean is steadied by this many rows at the mean of all.
PRIOR_ROWS = 20
# Together, these keep the rows with no surprise from becoming so few that each has a great weight.
LEAST_SURPRISE, POWER = 0.3, 0.8
# Edges of cells, in metres from the team's own goal line and from the middle.
LENGTHWAYS, SIDEWAYS = (7, 14, 22, 35, 50, 65, 75, 83, 89, 94, 99), (10, 21)


def sample(interest: Floats, size: int, uniform: Floats) -> tuple[Flags, Floats]:
    """Which rows are kept, about `size` of them, and their weights. Chances go by `interest`, as far as 1."""
    if size >= len(interest):
        return np.ones(len(interest), bool), np.ones(len(interest))
    chance = interest * size / interest.sum()
    for _ in range(3):
        chance = np.minimum(1, chance * size / np.minimum(1, chance).sum())
    kept = uniform < chance
    return kept, 1 / chance[kept]


def surprise(target: Floats | Flags, cell: Integers) -> Floats:
    """The interest of each row. Targets lie between 0 and 1."""
    usual = ((np.bincount(cell, target) + PRIOR_ROWS * target.mean()) / (np.bincount(cell) + PRIOR_ROWS))[cell]
    return (np.abs(target - usual) + LEAST_SURPRISE * usual * (1 - usual) + 1e-9) ** POWER


def cells(*columns: tuple[np.ndarray, tuple[float, ...]]) -> Integers:
    """A number for each combination of the columns' bins. Each column comes with its edges."""
    cell = np.zeros(len(columns[0][0]), np.int16)
    for values, edges in columns:
        cell *= len(edges) + 1
        for edge in edges:
            cell += values > edge
    return cell
