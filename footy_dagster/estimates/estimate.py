"""From the sums of any seasons to the fitted models, and with those to the stored tables' rows."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from footy_dagster.estimates.effects import effects, has_evidence, moderate, posterior
from footy_dagster.estimates.forecast import Forecaster, Record, fit_forecaster, season_totals
from footy_dagster.estimates.measures import COMPLETION, COUNTED, KINDS, SHARES
from footy_dagster.estimates.priors import EVERYONE, GROUPS, Prior
from footy_dagster.estimates.slopes import Columns, Slopes, all_slopes, season_sums
from footy_dagster.estimates.spells import Panel

# Priors are in the steps of this share of high pressure, so that they serve for any other.
USUAL_SHARE = 0.2
Z90 = 1.645
PRIORS_FILE, FORECAST_FILE = "priors.json", "forecast.json"
AllSlopes = dict[tuple[str, str], Slopes]


@dataclass(frozen=True)
class Evidence:
    """All that is kept of the players, or of the teams: `season_sums`, `season_totals`, and each id's role."""

    sums: pd.DataFrame
    minutes: pd.DataFrame
    totals: pd.DataFrame
    role_of: pd.Series

    @classmethod
    def of(cls, panel: Panel, role_of: pd.Series) -> "Evidence":
        return cls(season_sums(panel)[0], *season_totals(panel), role_of)

    @classmethod
    def joined(cls, seasons: Sequence["Evidence"]) -> "Evidence":
        parts = zip(*((season.sums, season.minutes, season.totals) for season in seasons), strict=True)
        sums, minutes, totals = map(pd.concat, parts)
        return cls(sums, minutes, totals, seasons[0].role_of)

    @cached_property
    def ids(self) -> pd.Index:
        return pd.Index(self.minutes["id"].unique()).sort_values()

    @cached_property
    def roles(self) -> np.ndarray:
        """Places in GROUPS."""
        places = pd.Index(GROUPS).get_indexer(self.role_of.reindex(self.ids))
        return np.where(places < 0, EVERYONE, places)

    @cached_property
    def record(self) -> Record:
        return Record.of(self.minutes, self.totals, self.ids)


@dataclass(frozen=True)
class Priors:
    """The units of pressure (`steps_to_high`), and what a `Prior` has learnt for each measure and kind."""

    steps: dict[str, list[float]]
    learnt: dict[str, dict[str, list[float]]] = field(default_factory=dict)

    def steps_at(self, high_share: float) -> dict[str, float]:
        return {kind: float(np.interp(high_share, SHARES, steps)) for kind, steps in self.steps.items()}

    def slopes(self, evidence: Evidence) -> AllSlopes:
        return all_slopes(evidence.sums, evidence.ids, self.steps_at(USUAL_SHARE))

    def prior(self, evidence: Evidence, slopes: AllSlopes, measure: str, kind: str) -> Prior:
        own = slopes[measure, kind]
        learnt = self.learnt.setdefault(f"{measure} {kind}", {})
        return Prior.of(evidence.roles[own.subject], has_evidence(own), learnt)


def _published(slopes: AllSlopes) -> list[tuple[str, str]]:
    return [(measure, kind) for measure, kind in slopes if measure != COMPLETION]


def fit_priors(evidence: Evidence, steps: dict[str, list[float]]) -> Priors:
    priors = Priors(steps)
    slopes = priors.slopes(evidence)
    for key in _published(slopes):
        posterior(slopes, *key, priors.prior(evidence, slopes, *key))
    return priors


def save_priors(priors: dict[str, Priors], folder: Path) -> None:
    _save({subject: vars(fitted) for subject, fitted in priors.items()}, folder / PRIORS_FILE)


def save_forecasters(forecasters: dict[str, Forecaster], folder: Path) -> None:
    _save({subject: vars(fitted) for subject, fitted in forecasters.items()}, folder / FORECAST_FILE)


def _save(fitted: dict[str, Any], file: Path) -> None:
    """To seven digits, which halves the file."""
    text = json.dumps(fitted, default=np.ndarray.tolist)
    file.write_text(json.dumps(json.loads(text, parse_float=lambda number: float(f"{float(number):.7g}"))))


def _stacked(evidence: Evidence, blocks: dict[tuple[str, str], Columns], names: Sequence[str]) -> pd.DataFrame:
    """One frame, in which `names` are the columns of the blocks' keys."""
    found = list(blocks.values())
    rows = pd.DataFrame({name: np.concatenate([block[name] for block in found]) for name in found[0]})
    block = np.repeat(np.arange(len(found)), [len(block["subject"]) for block in found])
    keys = {name: pd.array(key).take(block) for name, key in zip(names, zip(*blocks, strict=True), strict=True)}
    return rows.assign(id=evidence.ids.array.take(rows.pop("subject").to_numpy()), **keys)


@dataclass(frozen=True)
class Estimator:
    """The fitted models of players or of teams. What it says of one rests on them and on his own evidence alone."""

    priors: Priors
    forecaster: Forecaster
    high_share: float = USUAL_SHARE

    @classmethod
    def fit(cls, evidence: Evidence, steps: dict[str, list[float]]) -> "Estimator":
        return cls(fit_priors(evidence, steps), fit_forecaster(evidence.record, evidence.roles))

    @classmethod
    def load(cls, priors: Path, forecast: Path, high_share: float) -> dict[str, "Estimator"]:
        """From the models' folders, for each subject that they know."""
        learnt = json.loads((priors / PRIORS_FILE).read_text())
        return {
            subject: cls(
                Priors(**learnt[subject]), Forecaster(**{k: np.array(v) for k, v in saved.items()}), high_share
            )
            for subject, saved in json.loads((forecast / FORECAST_FILE).read_text()).items()
            if subject in learnt
        }

    @cached_property
    def steps(self) -> dict[str, float]:
        return self.priors.steps_at(self.high_share)

    def _unit(self, kind: str) -> float:
        return self.steps[kind] / self.priors.steps_at(USUAL_SHARE)[kind]

    def estimate(self, evidence: Evidence) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The effects and the forecasts."""
        slopes, units = self.priors.slopes(evidence), {kind: self._unit(kind) for kind in KINDS}

        def of(key: tuple[str, str]) -> Columns:
            return effects(slopes, *key, self.priors.prior(evidence, slopes, *key), units[key[1]])

        with ThreadPoolExecutor(2) as pool:
            found = dict(zip(_published(slopes), pool.map(of, _published(slopes)), strict=True))
        return _stacked(evidence, found, ["measure", "pressure_kind"]), self.forecasts(evidence, slopes)

    def repeatable(self, evidence: Evidence) -> pd.DataFrame:
        """The forecast and the unshrunk effects, to hold against those from other matches."""
        slopes, found = self.priors.slopes(evidence), {}
        for measure, kind in _published(slopes):
            # What is typical comes from these matches alone. A mistake shared with the others would seem to repeat.
            own, prior = slopes[measure, kind], Priors({}).prior(evidence, slopes, measure, kind)
            moderated = moderate(own, prior, measure in COUNTED)
            kept = moderated.measured
            found[measure, kind] = {"subject": own.subject[kept], "value": moderated.estimate[kept]}
        forecasts = self.forecasts(evidence, slopes).rename(columns={"expected_high_p90": "value"})
        unshrunk = _stacked(evidence, found, ["detail", "pressure_kind"]).merge(forecasts[["id", "minutes"]])
        forecasts = forecasts[["id", "minutes", "value"]].assign(rating="expected_high_p90", detail="all")
        return pd.concat([forecasts, unshrunk.assign(rating="effect")])

    def forecasts(self, evidence: Evidence, slopes: AllSlopes | None = None) -> pd.DataFrame:
        slopes = slopes or self.priors.slopes(evidence)
        sums, time, roles = evidence.record.sums.sum(axis=0), evidence.record.time.sum(axis=0), evidence.roles
        expected = self.forecaster.expected(sums, time, roles)
        high, variance = self.forecaster.expected_high(expected, roles), self.forecaster.variance(expected, time, roles)
        for kind, step in (("total", self._unit("total")), ("score", self.steps["lead"])):
            own = posterior(slopes, "contribution", kind, self.priors.prior(evidence, slopes, "contribution", kind))[1]
            high, variance = high + step * own.mean, variance + step**2 * own.variance
        return pd.DataFrame(
            {
                "id": evidence.ids,
                "minutes": 90 * time,
                "expected_p90": expected,
                "expected_high_p90": high,
                "expected_high_low": high - Z90 * np.sqrt(variance),
                "expected_high_high": high + Z90 * np.sqrt(variance),
            }
        )
