"""Pass success as others publish it, from the line that the ball took or from where it stopped. No rating uses these.

The line would excuse a ball that was hit at an opponent, and the end gives the result away.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from footy_dagster.ratings.arrays import Flags, Floats, Integers
from footy_dagster.ratings.features import Features, as_matrix
from footy_dagster.ratings.options.aims import Aims
from footy_dagster.ratings.options.models import fit_success, for_each_fold, only
from footy_dagster.ratings.options.network import Network, Training
from footy_dagster.ratings.options.struck import end_features, struck_features, threat_features

TRAINING = {"success": Training((128,), 12, 3e-3, 1), "cut_out": Training((64, 32), 14, 1e-2, 0.2)}
# Against 1 for each network, in a mean of log odds.
FOREST_WEIGHT = 3


def _joined(parts: Sequence[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _by_networks_and_forest(
    features: Features, context: Features, succeeded: Flags, seen: Flags, *others: Floats
) -> Floats:
    """For the rows that are not `seen`. The models err differently, so their mean beats each of them.

    Only the network gains by the `context`.
    """
    known, unknown = only(context | features, seen), only(context | features, ~seen)
    network = Network.fit(known, np.flatnonzero(seen), succeeded[seen], TRAINING["success"])
    forest = fit_success(only(features, seen), succeeded[seen], ordered=False)
    chances = [
        forest.predict(as_matrix(only(features, ~seen))),
        network.predict(unknown, np.flatnonzero(~seen)),
        *others,
    ]
    weights = [FOREST_WEIGHT] + [1] * (len(chances) - 1)
    return expit(np.average(logit(np.clip(chances, 1e-5, 1 - 1e-5)), axis=0, weights=weights))


def _not_cut_out(threats: Features, number: Integers, culprit: Flags, seen: Flags) -> Floats:
    """By a softmax over each pass's opponents and nobody, which learns from who it was that cut a pass out."""
    known = seen[number]
    network = Network.fit(only(threats, known), number[known], culprit[known], TRAINING["cut_out"])
    chance = network.predict(only(threats, ~known), number[~known])
    return 1.0 - np.bincount(number[~known], chance, len(seen))[~seen]


def yardsticks(folds: Sequence[Aims]) -> pd.DataFrame:
    """Each pass's chance `as_struck` and with its `recorded_end`, from the other folds, under its action's row."""
    parts = [struck_features(aims) for aims in folds]
    scenes = [aims.passes.scene[aims.likeliest] for aims in folds]
    ends = [
        end_features(aims.passes, scene, own["mean_along"])
        for aims, scene, own in zip(folds, scenes, parts, strict=True)
    ]
    numbers, metres, each = zip(*map(threat_features, folds, parts), strict=True)
    sizes = [len(scene) for scene in scenes]
    number = np.concatenate([own + sum(sizes[:fold]) for fold, own in enumerate(numbers)])
    succeeded = np.concatenate([aims.passes.succeeded[aims.likeliest] for aims in folds])
    nearest = np.lexsort((np.concatenate(metres), number))[np.diff(number, prepend=-1) != 0]
    culprit = np.isin(np.arange(len(number)), nearest) & ~succeeded[number]
    struck, threats, stopped = _joined(parts), _joined(each), _joined(ends)
    context = _joined([only(aims.passes.features, aims.likeliest) for aims in folds])
    fold_of, chances = np.repeat(np.arange(len(folds)), sizes), np.full((len(succeeded), 2), np.nan)

    def predict(fold: int) -> None:
        if (seen := fold_of != fold).any() and not seen.all():
            uncut = _not_cut_out(threats, number, culprit, seen)
            chances[~seen, 0] = _by_networks_and_forest(struck, context, succeeded, seen, uncut)
            chances[~seen, 1] = _by_networks_and_forest(struck | stopped, {}, succeeded, seen)

    for_each_fold(predict)
    rows = np.concatenate([aims.passes.scenes.rows[scene] for aims, scene in zip(folds, scenes, strict=True)])
    return pd.DataFrame(chances, rows, ["as_struck", "recorded_end"])
