"""Two sets of models, each fitted on half of the matches and rating the other half.

A match's half follows from its id alone. So neither a saved nor a shipped model ever rates a match that it
was trained on, whichever home the match turns up in.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from footy_dagster.ratings.arrays import ActionArrays, match_key
from footy_dagster.ratings.rater import Rater
from footy_dagster.ratings.tables import ACTION_VALUES
from footy_dagster.ratings.values import Columns, action_values, corrected_values

FOLDS = (0, 1)
CORRECTED = {"p_success": "raw_p_success", "psxg": "raw_psxg"}

# The models learn from samples of rows, so more matches than this would cost memory and add nothing.
MOST_TRAINING_MATCHES = 2_400

# Where a home's own models start to beat the shipped ones: see benchmarks/own_or_reference.py.
FEWEST_MATCHES = 80
FEWEST_WYSCOUT_MATCHES = 1_200


def fewest_matches(match_ids: Sequence[str], simulated: bool) -> int:
    """The shipped models are hard to beat on the provider that they were fitted on."""
    mostly_wyscout = 2 * sum(match.startswith("wyscout-") for match in match_ids) > len(match_ids)
    return FEWEST_WYSCOUT_MATCHES if mostly_wyscout and not simulated else FEWEST_MATCHES


def training_matches(match_ids: Sequence[str]) -> list[str]:
    return sorted(match_ids, key=match_key)[:MOST_TRAINING_MATCHES]


def fold_of(actions: ActionArrays, folds: int = len(FOLDS)) -> np.ndarray:
    # Not the key's lowest bit, which would follow the digits of the id in a regular pattern.
    return (actions.match_key % 1009) % folds


def fit_folds(actions: ActionArrays, folder: Path) -> None:
    def fit(fold: int) -> None:
        Rater.fit(actions.only(fold_of(actions) != fold)).save(folder / f"fold-{fold}.zip")

    with ThreadPoolExecutor() as pool:
        list(pool.map(fit, FOLDS))


def load_folds(folder: Path) -> list[Rater]:
    return [Rater.load(folder / f"fold-{fold}.zip") for fold in FOLDS]


def predict(actions: ActionArrays, raters: Sequence[Rater]) -> Columns:
    folds = fold_of(actions)
    with ThreadPoolExecutor() as pool:
        parts = list(pool.map(lambda fold: raters[fold].predict(actions.only(folds == fold)), FOLDS))
    original_order = np.argsort(np.argsort(folds, kind="stable"))
    return {name: np.concatenate([part[name] for part in parts])[original_order] for name in parts[0]}


def rate_actions(table: duckdb.DuckDBPyRelation, raters: Sequence[Rater], known: pa.Table | None = None) -> pa.Table:
    """ACTION_VALUES, in the order of `table`, corrected for their provider's drift.

    `known` has an earlier result's rows of some of the matches, in the same order. Their predictions are used again.
    """
    actions = ActionArrays.of(table)
    keys = table.select("match_id, action_id").to_arrow_table()
    is_new = np.ones(len(actions), bool)
    if known is not None:
        is_new = ~pc.is_in(keys["match_id"], known["match_id"].unique()).to_numpy()
        if not keys.filter(~is_new).equals(known.select(keys.column_names)):
            raise ValueError("The known rows are not those of the same actions in the same order.")
    predicted = {}
    for name, column in predict(actions.only(is_new), raters).items():
        predicted[name] = np.empty(len(actions), np.float32)
        predicted[name][is_new] = column
        if known is not None:
            predicted[name][~is_new] = known[CORRECTED.get(name, name)].to_numpy()
    rated = (
        corrected_values(actions, predicted, keys["match_id"]) if len(actions) else action_values(actions, predicted)
    )
    rated |= {raw: predicted[name] for name, raw in CORRECTED.items()}
    columns = {name: pa.array(rated[name], from_pandas=True) for name in ACTION_VALUES.columns if name in rated}
    return pa.table({"match_id": keys["match_id"], "action_id": keys["action_id"], **columns})
