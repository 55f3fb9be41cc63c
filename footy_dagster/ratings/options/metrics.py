"""How good the models of options are, on matches that they did not train on."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.metrics import roc_auc_score

from footy_dagster.evaluation import TENTHS, calibration_bins, calibration_error
from footy_dagster.ratings.arrays import Floats
from footy_dagster.ratings.metrics import COLUMNS, FEWEST_CASES
from footy_dagster.ratings.options import physical
from footy_dagster.ratings.options.aims import Aims
from footy_dagster.ratings.options.models import (
    SHOTS_IN_PLAY,
    OptionModels,
    by_fold,
    open_play,
)
from footy_dagster.ratings.options.passes import OPEN_PLAY_PASSES, Passes
from footy_dagster.ratings.options.scenes import Scenes
from footy_dagster.ratings.options.shots import Shots
from footy_dagster.ratings.options.tables import OPTION_CALIBRATION
from footy_dagster.ratings.options.yardsticks import yardsticks
from footy_dagster.ratings.rater import Rater

PHYSICAL = "the physical model"
XG_EDGES = (0, 0.02, 0.04, 0.07, 0.1, 0.15, 0.25, 0.4, 0.6, 1)
# On fewer, the gap between two shares of receivers named is uncertain by over four points.
FEWEST_PASSES = 200


class Cases(NamedTuple):
    model: str
    happened: pd.Series
    chances: pd.Series
    baseline: pd.Series | None = None
    baseline_model: str | None = None
    edges: ArrayLike = TENTHS


def shot_predictions(scenes: Scenes, raters: Sequence[Rater], models: Sequence[OptionModels]) -> pd.DataFrame:
    """A row for each shot but penalties, under its action's row."""
    scenes, tables = open_play(scenes, SHOTS_IN_PLAY), []
    for rated, own in by_fold(scenes, models):
        shots = Shots.of(scenes[rated], raters)
        chances = {"own": own.xg(shots), "physical": OptionModels().xg(shots), "events": shots.event_xg}
        tables.append(pd.DataFrame(chances | {"happened": scenes.actions.goal[shots.scenes.rows]}, shots.scenes.rows))
    return pd.concat(tables) if tables else pd.DataFrame()


def _pass_rows(passes: Passes, own: OptionModels, aims: Aims, p_receiver: Floats) -> pd.DataFrame:
    everyone, (known, meant) = np.arange(len(passes)), passes.meant()
    unplayed, by_physics = own.p_success(passes, everyone[:0]), physical.p_success(passes)
    flagged = {
        "aimed_at": aims.sure,
        "best_in_line": passes.best(-passes.radians_off),
        "received": passes.receivers(),
        # Of a pass that is known to have arrived.
        "likeliest": passes.best(p_receiver * unplayed),
        "physically_likeliest": passes.best(physical.p_receiver(passes) * by_physics),
        "nearest": passes.best(-passes.lanes["length"]),
    }
    return pd.DataFrame(
        {name: np.isin(everyone, rows) for name, rows in flagged.items()}
        | {"known": known, "meant": meant, "radians_off": passes.radians_off, "p_receiver": p_receiver}
        | {"own": own.p_success(passes, everyone), "unplayed": unplayed, "physical": by_physics}
        | {"happened": passes.succeeded},
        passes.scenes.rows[passes.scene],
    )


def pass_predictions(scenes: Scenes, models: Sequence[OptionModels]) -> pd.DataFrame:
    """A row for each teammate in view at an open-play pass, under its action's row."""
    scenes, tables, folds = open_play(scenes, OPEN_PLAY_PASSES), [], []
    for rated, own in by_fold(scenes, models):
        passes = Passes.of(scenes[rated])
        p_receiver = own.p_receiver(passes)
        folds.append(own.aims(passes, p_receiver))
        tables.append(_pass_rows(passes, own, folds[-1], p_receiver))
    rows = pd.concat(tables) if tables else pd.DataFrame()
    if tables and all(own.forests for own in models):
        rows = rows.join(yardsticks(folds))
    return rows


def _cases(shots: pd.DataFrame, passes: pd.DataFrame) -> Iterator[Cases]:
    if len(shots):
        yield Cases(
            "xg_with_places", shots["happened"], shots["own"], shots["events"], "xG from events alone", XG_EDGES
        )
    if not len(passes):
        return
    aimed, in_line = passes[passes["aimed_at"]], passes[passes["best_in_line"]]
    if "recorded_end" not in passes:
        yield Cases("option_success", aimed["happened"], aimed["own"])
        yield Cases("success_best_in_line", in_line["happened"], in_line["own"])
        return
    yield Cases("option_success", aimed["happened"], aimed["own"], aimed["physical"], PHYSICAL)
    yield Cases("success_best_in_line", in_line["happened"], in_line["as_struck"], in_line["physical"], PHYSICAL)
    yield Cases("success_with_recorded_ends", in_line["happened"], in_line["recorded_end"])


def evaluate(
    scenes: Scenes, raters: Sequence[Rater], models: Sequence[OptionModels]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Metrics (without `trained_on`) and calibration bins."""
    shots, passes = shot_predictions(scenes, raters, models), pass_predictions(scenes, models)
    figures: list[tuple[Any, ...]] = []
    bins = {}
    for model, happened, chances, baseline, baseline_model, edges in _cases(shots, passes):
        if min(happened.sum(), (~happened).sum()) >= FEWEST_CASES and chances.notna().all():
            other = None if baseline is None else roc_auc_score(happened, baseline)
            auc, bins[model] = roc_auc_score(happened, chances), calibration_bins(chances, happened, edges)
            figures.append((model, "auc", auc, other, baseline_model, "higher", len(happened)))
    if len(passes) and len(received := passes[passes["received"]]) >= FEWEST_PASSES:
        shares = received["likeliest"].mean(), received["nearest"].mean()
        figures.append(("pass_receiver", "accuracy", *shares, "the nearest teammate", "higher", len(received)))
        in_view = passes[passes.index.isin(passes.index[passes["meant"]])]
        bins["pass_receiver"] = calibration_bins(in_view["p_receiver"], in_view["meant"])
    figures += [
        (model, "calibration_error", calibration_error(rows), None, None, "lower", rows["cases"].sum())
        for model, rows in bins.items()
    ]
    calibration = [rows.assign(model=model) for model, rows in bins.items()]
    return pd.DataFrame(figures, columns=COLUMNS), pd.concat(calibration) if bins else OPTION_CALIBRATION.empty()
