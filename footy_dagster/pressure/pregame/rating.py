"""Pre-game pressure for a home's fixtures: which ranker it gets, and how good that ranker is."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from footy_dagster.pressure.pregame import metrics
from footy_dagster.pressure.pregame.judgments import locate
from footy_dagster.pressure.pregame.ranker import (
    MEDIAN_PRESSURE,
    Ranker,
    adapt_ranker,
    fit_ranker,
    load_ranker,
    ranker_inputs,
    save_ranker,
)
from footy_dagster.sources.club_inputs import Inputs, Problem
from footy_dagster.sources.judgments import COLUMNS, read_judgments
from footy_dagster.storage import models

SHIPPED_JUDGMENTS, SHIPPED_RANKER = models.REFERENCE / "pregame", models.REFERENCE / "ranker"
METRICS_FILE = "metrics.csv"
FEWEST_OWN_JUDGMENTS = 10


def shipped_pairs(name: str, fixtures: pd.DataFrame) -> pd.DataFrame:
    return locate(read_judgments(SHIPPED_JUDGMENTS / f"{name}.csv"), fixtures)


def own_pairs(own: Inputs, fixtures: pd.DataFrame) -> pd.DataFrame:
    judgments = own.get("judgments")
    return locate(pd.DataFrame(columns=[*COLUMNS, "path", "line"]) if judgments is None else judgments, fixtures)


def usable(pairs: pd.DataFrame, fixtures: pd.DataFrame) -> pd.DataFrame:
    """The pairs whose two fixtures are here, with something known about them."""
    known = fixtures.index[fixtures["has_context"].eq(True)]
    return pairs[pairs["found"] & pairs["more"].isin(known) & pairs["less"].isin(known)]


def unknown_fixtures(pairs: pd.DataFrame) -> list[Problem]:
    return [
        (file, f"Judgments left out for naming no two fixtures here: {len(lines)}, from line {lines.min()}")
        for file, lines in pairs[~pairs["found"]].groupby("path")["line"]
    ]


def with_own(default: Ranker, inputs: pd.DataFrame, pairs: pd.DataFrame) -> Ranker:
    return adapt_ranker(default, inputs, pairs) if _are_enough(inputs, pairs) else default


def _are_enough(inputs: pd.DataFrame, pairs: pd.DataFrame) -> bool:
    return len(pairs) >= FEWEST_OWN_JUDGMENTS and len(inputs.iloc[pairs["more"]].drop_duplicates()) > 1


def saved_metrics(folder: Path, *, is_shipped: bool) -> pd.DataFrame:
    rows = pd.read_csv(folder / METRICS_FILE)
    return rows.assign(trained_on="reference ranker: " + rows["trained_on"]) if is_shipped else rows


def pressure_of(ranker: Ranker, fixtures: pd.DataFrame) -> np.ndarray:
    return np.where(fixtures["has_context"], ranker.pressure(ranker_inputs(fixtures)), MEDIAN_PRESSURE)


@dataclass(frozen=True)
class Judged:
    """A home's fixtures, and the pairs of them that a ranker can learn from.

    The model-labelled `training` and `validation` pairs are empty unless all their fixtures are here.
    """

    fixtures: pd.DataFrame
    inputs: pd.DataFrame
    training: pd.DataFrame
    validation: pd.DataFrame
    own: pd.DataFrame

    @classmethod
    def of(cls, fixtures: pd.DataFrame, own: Inputs) -> "Judged":
        shipped = [shipped_pairs(name, fixtures) for name in ("judgments", "validation")]
        are_here = all(pairs["found"].all() for pairs in shipped)
        training, validation = (usable(pairs if are_here else pairs[:0], fixtures) for pairs in shipped)
        return cls(fixtures, ranker_inputs(fixtures), training, validation, usable(own_pairs(own, fixtures), fixtures))

    @property
    def _pairs(self) -> list[pd.DataFrame]:
        return [self.training, self.validation, *[self.own] * _are_enough(self.inputs, self.own)]

    @property
    def _scale_inputs(self) -> pd.DataFrame:
        """Judges are shown hard cases, so the scale takes in every fixture up to the last one judged."""
        return self.inputs[self.fixtures["has_context"].eq(True)].loc[: max(self.own["high"], default=-1)]

    @property
    def match_ids(self) -> list[str]:
        """With none, the shipped ranker serves as it is."""
        return list(self.fixtures["match_id"].iloc[pd.concat(self._pairs)[["more", "less"]].stack()].unique())

    @property
    def state(self) -> list[int]:
        """It changes with anything that a fit reads."""
        pairs = pd.concat(self._pairs)
        read = pairs["judge"], self.inputs.iloc[pairs["more"]], self.inputs.iloc[pairs["less"]], self._scale_inputs
        return [int(pd.util.hash_pandas_object(rows.reset_index(drop=True)).sum()) for rows in read]

    def default_ranker(self) -> tuple[Ranker, pd.DataFrame]:
        """A ranker of the model-labelled judgments, with its metrics."""
        if self.training.empty:
            return load_ranker(SHIPPED_RANKER), saved_metrics(SHIPPED_RANKER, is_shipped=True)
        inputs, validation, ranker = self.inputs, self.validation, fit_ranker(self.inputs, self.training)
        rows = [
            metrics.agreement_row("model-labelled validation pairs", ranker.scores(inputs), inputs, validation),
            *metrics.between_rows("model-labelled validation passes", validation),
        ]
        trained_on = f"{len(self.training)} model-labelled pairs from Wyscout's open data"
        return ranker, pd.DataFrame(rows).assign(trained_on=trained_on)

    def ranker(self) -> tuple[Ranker, pd.DataFrame]:
        """The default one, adapted to the home's own judgments."""
        inputs, (default, default_metrics) = self.inputs, self.default_ranker()
        if (ranker := with_own(default, inputs, self.own)) is default:
            return default, default_metrics
        scores = metrics.held_out_scores(inputs, self.own, lambda others: with_own(default, inputs, others))
        trained_on = f"this home's {len(self.own):,} judgments, on top of the model-labelled ones"
        rows = pd.DataFrame(metrics.judge_rows(scores, inputs, self.own)).assign(trained_on=trained_on)
        return ranker.scaled_on(self._scale_inputs), pd.concat([default_metrics, rows], ignore_index=True)

    def fit(self, folder: Path) -> None:
        ranker, figures = self.ranker()
        save_ranker(ranker, folder)
        figures.to_csv(folder / METRICS_FILE, index=False)
