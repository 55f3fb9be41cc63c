"""How good the rating models are, on actions that they did not train on."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

from footy_dagster.evaluation import TENTHS, calibration_bins, calibration_error
from footy_dagster.ratings.arrays import SUCCESS, TYPES, ActionArrays, Flags, Floats
from footy_dagster.ratings.decision import is_usual
from footy_dagster.ratings.tables import RATING_CALIBRATION

COLUMNS = ["model", "metric", "value", "baseline", "baseline_model", "better", "tested_rows"]
GOAL_EDGES = (0, 0.002, 0.005, 0.01, 0.02, 0.04, 0.08, 0.15, 0.3, 1)
LOCATION = "mean by location"

# With fewer of either outcome than this, a figure would be noise.
FEWEST_CASES = 50
# Chances this close in log-odds count as tied. That saves sorting millions of them.
TIED, WIDEST_ODDS = 0.0005, 16


def squared_error(actual: np.ndarray, predicted: Floats) -> float:
    return float(np.mean(np.square(actual - predicted), dtype=np.float64))


def _ranking(score: Callable[..., float], happened: Flags, predicted: Floats) -> float:
    with np.errstate(divide="ignore"):
        odds = np.log(predicted / (1 - predicted)).clip(-WIDEST_ODDS, WIDEST_ODDS)
    counts = np.bincount(2 * ((odds + WIDEST_ODDS) / TIED).astype(int) + happened)
    rank, outcome = np.divmod(np.flatnonzero(counts), 2)
    return score(outcome, rank, sample_weight=counts[counts > 0])


auc, auc_pr = partial(_ranking, roc_auc_score), partial(_ranking, average_precision_score)


def _enough(happened: Flags) -> bool:
    return min(happened.sum(), (~happened).sum()) >= FEWEST_CASES


def _figures(actions: ActionArrays, rated: Mapping[str, np.ndarray]) -> Iterator[tuple[Any, ...]]:
    no_goal, usual = ~(actions.goal | actions.own_goal), is_usual(actions)
    for side in ("scores", "concedes"):
        happened, predicted, location = rated[side], rated[f"p_{side}"], rated[f"location_{side}"]
        for metric, measure, better, rows in (
            ("auc", auc, "higher", slice(None)),
            ("auc_without_goal_rows", auc, "higher", no_goal),
            ("brier", squared_error, "lower", slice(None)),
        ):
            if _enough(happened[rows]):
                pair = map(measure, [happened[rows]] * 2, (predicted[rows], location[rows]))
                yield f"p_{side}", metric, *pair, LOCATION, better, len(happened[rows])
        if usual.any():
            own, other = (squared_error(predicted[usual], each[usual]) for each in (rated[f"usual_{side}"], location))
            yield f"next_state_{side}", "mse_ratio", own / other, 1.0, LOCATION, "lower", usual.sum()
    on_target = np.flatnonzero(np.ma.filled(rated["psxg"], np.nan) > 0)
    if _enough(goal := actions.goal[on_target]):
        pair = map(auc, [goal] * 2, (rated[name][on_target] for name in ("psxg", "p_success")))
        yield "post_shot_xg", "auc", *pair, "xG", "higher", len(goal)
    for code, name in enumerate(TYPES):
        typed = np.flatnonzero(actions.type == code)
        succeeded, predicted = actions.result[typed] == SUCCESS, rated["p_success"][typed]
        if _enough(succeeded) and (predicted != rated["base_success"][typed]).any():
            score = auc_pr(succeeded, predicted)
            yield f"success_{name}", "auc_pr", score, succeeded.mean(), "base rate", "higher", len(typed)


def evaluate(actions: ActionArrays, rated: Mapping[str, np.ndarray]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Metrics (without `trained_on`) and calibration bins, from the columns of ACTION_VALUES."""
    if not len(actions):
        return pd.DataFrame(columns=COLUMNS), RATING_CALIBRATION.empty()
    no_goal, succeeded = ~(actions.goal | actions.own_goal), actions.result == SUCCESS
    either_way = (rated["base_success"] > 0) & (rated["base_success"] < 1)
    bins = {
        "p_scores": calibration_bins(rated["p_scores"][no_goal], rated["scores"][no_goal], GOAL_EDGES),
        "p_concedes": calibration_bins(rated["p_concedes"][no_goal], rated["concedes"][no_goal], GOAL_EDGES),
        "success": calibration_bins(rated["p_success"][either_way], succeeded[either_way], TENTHS),
    }
    errors = [
        (model, "calibration_error", calibration_error(rows), None, None, "lower", rows["cases"].sum())
        for model, rows in bins.items()
        if len(rows)
    ]
    metrics = pd.DataFrame([*_figures(actions, rated), *errors], columns=COLUMNS)
    return metrics, pd.concat(rows.assign(model=model) for model, rows in bins.items())
