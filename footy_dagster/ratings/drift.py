"""Puts each provider and league on one scale, however it differs from those that the models learnt on.

Within a season, each match is corrected from its provider's other matches, and never from itself. Where those are few
and show no more drift than chance would, nothing changes.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import chdtri, expit, logit, stdtrit

from footy_dagster.ratings.arrays import ActionArrays, Flags, Floats, Integers

SIGNIFICANCE = 0.05
# Between these numbers of matches a season becomes its own yardstick, whether or not its drift could be chance.
YARDSTICK_MATCHES = 10, 30
# A team counts for at most this many times the median team's matches, or a club's own skill would pass for drift.
MOST_TEAM_SHARE = 2
# Gains and losses are stretched by at most this share.
MOST_STRETCH = 0.5

# Standard deviations in log-odds: of one provider's matches, and between providers of level, slope and bends.
MATCH_SD = 0.15
BENDS = np.arange(-3, 5)
PRIOR_PRECISION = np.diag(np.array([0.5, 0.2, *[0.15] * len(BENDS)]) ** -2)

# Chances are binned by their log-odds, so that a fit for each match costs next to nothing.
BIN_WIDTH, BINS_EACH_SIDE = 0.25, 24
BIN_ODDS = BIN_WIDTH * np.arange(-BINS_EACH_SIDE, BINS_EACH_SIDE + 1)
NEWTON_STEPS, SETTLED_STEP = 8, 1e-4


@dataclass(frozen=True)
class Season:
    """Each action's match and weight, and each match's provider."""

    match: Integers
    weight: Floats
    provider: Integers

    @classmethod
    def of(cls, actions: ActionArrays, match_ids: pa.ChunkedArray) -> "Season":
        coded = match_ids.combine_chunks().dictionary_encode()
        match, names = coded.indices.to_numpy().astype(int), coded.dictionary.to_pylist()
        provider = np.unique(["".join(re.findall("^[a-z]+-", name)) for name in names], return_inverse=True)[1]
        team = pd.factorize(actions.team)[0]
        played = np.bincount(pd.unique(team * len(names) + match) // len(names))
        return cls(match, np.minimum(1, MOST_TEAM_SHARE * np.median(played) / played)[team], provider)

    def totals(self, rows: Integers, cell: Integers, cells: int, values: Floats) -> Floats:
        """Sums by match and cell."""
        slot = self.match[rows] * cells + cell
        return np.bincount(slot, values, len(self.provider) * cells).astype(float).reshape(-1, cells)

    @property
    def yardstick(self) -> Floats:
        """For each match, from 0 to 1."""
        return np.interp(self.of_others(np.ones(len(self.provider))), YARDSTICK_MATCHES, [0, 1])

    def of_others(self, totals: Floats) -> Floats:
        """For each match along the first axis, the sum over its provider's other matches."""
        sums = np.array([totals[self.provider == provider].sum(axis=0) for provider in range(self.provider.max() + 1)])
        return sums[self.provider] - totals


def _beyond_chance(statistic: Floats, critical: Floats) -> Floats:
    """How much of a correction to make: none of one that chance explains, and soon all of a clearer one."""
    return 1 - (critical / np.maximum(statistic, critical)) ** 2


def _basis(odds: Floats) -> Floats:
    """(term, odds)"""
    return np.vstack([np.ones_like(odds), odds, np.exp(-0.5 * (odds - BENDS[:, None].astype(odds.dtype)) ** 2)])


def _fit_curves(tries: Floats, surplus: Floats) -> tuple[Floats, Floats]:
    """The most probable curve to add to the log-odds, and how far it is beyond chance.

    From each bin's tries, and its successes beyond those expected.
    """
    basis = _basis(BIN_ODDS).T
    products = basis[:, :, None] * basis[:, None]
    curves = np.zeros((*tries.shape[:-1], basis.shape[1]))
    for _ in range(NEWTON_STEPS):
        chances = expit(BIN_ODDS + curves @ basis.T)
        gradient = (surplus - tries * (chances - expit(BIN_ODDS))) @ basis - curves @ PRIOR_PRECISION
        information = np.tensordot(tries * chances * (1 - chances), products, 1) + PRIOR_PRECISION
        step = np.linalg.solve(information, gradient[..., None])[..., 0]
        curves += step / np.abs(step).max(axis=-1, keepdims=True).clip(1)
        if np.abs(step).max() < SETTLED_STEP:
            break
    # Wald's test, on the degrees of freedom that the prior leaves.
    dof = basis.shape[1] - np.einsum("...ij,ji", np.linalg.inv(information), PRIOR_PRECISION)
    wald = np.einsum("...i,...ij,...j", curves, information, curves)
    return curves, _beyond_chance(wald, chdtri(dof.clip(1), SIGNIFICANCE))


def recalibrated(
    season: Season, chances: Floats, happened: Flags, groups: Integers, *, own_yardstick: bool = False
) -> Floats:
    """Each group's log-odds get a new level and slope (Platt scaling), and bend where the data insists.

    What is certain or unknown stays so.
    """
    rows = np.flatnonzero((chances > 0) & (chances < 1))
    if not len(rows):
        return chances
    group, odds = pd.factorize(groups[rows])[0], logit(chances[rows])
    shape = len(season.provider), group.max() + 1, len(BIN_ODDS)
    bins = np.rint(odds / BIN_WIDTH).clip(-BINS_EACH_SIDE, BINS_EACH_SIDE).astype(int) + BINS_EACH_SIDE
    chance = chances[rows]
    tries, surplus = (
        season.totals(rows, group * shape[2] + bins, shape[1] * shape[2], season.weight[rows] * values).reshape(shape)
        for values in (1.0, happened[rows] - chance)
    )
    # A match's 800 passes share its teams and its weather, so they count for fewer.
    weight = 1 / (1 + MATCH_SD**2 * season.totals(rows, group, shape[1], chance * (1 - chance)))[..., None]
    curves, share = _fit_curves(season.of_others(tries * weight), season.of_others(surplus * weight))
    curves *= np.maximum(share, own_yardstick * season.yardstick[:, None])[..., None]
    terms = (
        curves.reshape(-1, curves.shape[-1]).T.astype(odds.dtype).take(season.match[rows] * shape[1] + group, axis=1)
    )
    shift = np.einsum("ji,ji->i", terms, _basis(odds))
    corrected = chances.copy()
    corrected[rows] = np.where(shift == 0, chance, expit(odds + shift))
    return corrected


def _ratio_of_others(season: Season, tops: Floats, bottoms: Floats, testable: Flags | bool = True) -> Floats:
    """For each match, the ratio of the other matches' sums, in a small season as far as a t-test tells it from zero."""
    bottom, matches = season.of_others(bottoms).clip(1e-9), season.of_others(1.0 * (bottoms > 0))
    ratio = season.of_others(tops) / bottom
    residuals = season.of_others(tops**2) - 2 * ratio * season.of_others(tops * bottoms)
    residuals += ratio**2 * season.of_others(bottoms**2)
    t_squared = (ratio * bottom) ** 2 / residuals.clip(1e-12) * (matches - 1) / matches.clip(1)
    share = _beyond_chance(t_squared, stdtrit((matches - 1).clip(1), SIGNIFICANCE / 2) ** 2)
    return ratio * np.maximum(share * testable, np.interp(matches, YARDSTICK_MATCHES, [0, 1]))


def centred(season: Season, values: Floats, groups: Integers, all_or_nothing: Sequence[int] = ()) -> Floats:
    """Less their group's mean. Those that are NaN or in a group below zero stay as they are.

    `all_or_nothing` groups wait for a large season: a few penalties that all went in would pass any t-test.
    """
    rows = np.flatnonzero((groups >= 0) & ~np.isnan(values))
    group, weight = groups[rows], season.weight[rows]
    sums, counts = (
        season.totals(rows, group, group.max(initial=0) + 1, own) for own in (weight * values[rows], weight)
    )
    corrected = values.copy()
    testable = ~np.isin(np.arange(sums.shape[1]), all_or_nothing)
    corrected[rows] -= _ratio_of_others(season, sums, counts, testable)[season.match[rows], group]
    return corrected


def stretched(season: Season, values: Floats, chosen: Flags, shortfall: Floats) -> Floats:
    """The chosen gains grow and losses shrink by one share, so that the season makes up its matches' `shortfall`."""
    size = np.abs(values) * chosen
    share = _ratio_of_others(season, shortfall, np.bincount(season.match, size).astype(float)).clip(
        -MOST_STRETCH, MOST_STRETCH
    )
    return values + share[season.match] * size
