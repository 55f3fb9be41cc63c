"""From rated actions to what can be believed about players and teams under pressure."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import dagster as dg
import pandas as pd
from threadpoolctl import threadpool_limits

from footy_dagster.actions.tables import ACTIONS, MATCHES, PERIODS, SEASON_ROLES
from footy_dagster.defs.fitting import action_digests, fit_when_due, two_at_a_time, when_outgrown
from footy_dagster.defs.parts import Parts
from footy_dagster.defs.resources import HomeResource
from footy_dagster.defs.specs import Deps, model, model_spec, setting, shipped, table_specs, version
from footy_dagster.defs.staleness import HELD, unless_fresh
from footy_dagster.estimates import tables
from footy_dagster.estimates.measures import steps_to_high
from footy_dagster.estimates.spells import READS, Panel, fold_of, read_panels
from footy_dagster.pressure.tables import TIME_BIN_PRESSURE
from footy_dagster.storage.freshness import input_digest
from footy_dagster.storage.home import Home
from footy_dagster.storage.models import REFERENCE
from footy_dagster.storage.settings import read_settings
from footy_dagster.storage.store import Store
from footy_dagster.storage.tables import Table

if TYPE_CHECKING:
    from footy_dagster.estimates.estimate import Estimator, Evidence

PRIORS, FORECAST = "effect_priors", "forecast"
# With fewer real matches the shipped models do better. They say nothing of simulated ones.
FEWEST_MATCHES, FEWEST_SIMULATED_MATCHES = {PRIORS: 300, FORECAST: 1000}, 30
SUBJECTS = ("player", "team")
EVIDENCE = [tables.SLOPE_SUMS, tables.FOLD_MINUTES, tables.FOLD_TOTALS]
FITTED_ON: Deps = [*EVIDENCE, SEASON_ROLES, ACTIONS, MATCHES, model("ratings"), model("bands"), setting("bands")]
APPLIED: Deps = [SEASON_ROLES, model(PRIORS), model(FORECAST), shipped(PRIORS), shipped(FORECAST), setting("bands")]
TIME_BINS = "select *, elapsed_end - elapsed_start as minutes, pressure_band = 'high' as is_high from time_bin_pressure"


def _stacked(table: Table, rows: dict[str, pd.DataFrame]) -> pd.DataFrame:
    found = [of_subject.assign(subject=subject) for subject, of_subject in rows.items() if len(of_subject)]
    return pd.concat(found).reindex(columns=table.columns) if found else pd.DataFrame()


def season_panels(store: Store, season: str) -> dict[str, Panel]:
    return _season_panels(store, season, input_digest([store.file(table, season) for table in READS]))


@lru_cache(maxsize=8)
def _season_panels(store: Store, season: str, state: str) -> dict[str, Panel]:
    """A first build needs each season again for the halves. `state` is only there to expire the cache."""
    with store.connect(*READS, parts=[season]) as connection:
        return read_panels(connection)


def roles_of(store: Store, subject: str) -> pd.Series:
    """From the seasons' roles, as a table stored whole would end a held asset's hold with every match day."""
    from footy_dagster.actions.roles import usual_roles

    if subject == "team":
        return pd.Series(dtype=str)
    return usual_roles(store.read(SEASON_ROLES)).set_index("player_id")["role"]


def stored_evidence(store: Store) -> dict[str, "Evidence"]:
    """Of the subjects that have any."""
    from footy_dagster.estimates.estimate import Evidence

    stored = [store.read(table) for table in EVIDENCE]
    found = {}
    for subject in SUBJECTS:
        sums, minutes, totals = (rows[rows["subject"] == subject] for rows in stored)
        if len(minutes):
            found[subject] = Evidence(sums, minutes, totals, roles_of(store, subject))
    return found


def stored_steps(store: Store) -> dict[str, list[float]]:
    with store.connect(TIME_BIN_PRESSURE) as connection:
        return steps_to_high(connection.sql(TIME_BINS).df())


def estimators_at(home: Home) -> dict[str, "Estimator"]:
    """Models that were fitted on matches without line-ups know no players, so the shipped ones stand in."""
    from footy_dagster.estimates.estimate import Estimator

    share = read_settings(home.settings_file).bands.high_share
    shipped, own = (Estimator.load(root / PRIORS, root / FORECAST, share) for root in (REFERENCE, home.models))
    return shipped | own


def _fit_when_due(context: dg.AssetExecutionContext, home: HomeResource, fit: Callable[[Path], None]) -> None:
    simulated = home.store.read(MATCHES, ["simulated"])["simulated"].mean() > 0.5
    fewest = FEWEST_SIMULATED_MATCHES if simulated else FEWEST_MATCHES[context.asset_key.path[-1]]
    fit_when_due(context, home, action_digests(home.store), fewest, fit)


@dg.multi_asset(
    specs=table_specs(*EVIDENCE, tables.COMMON_SLOPE_SUMS, deps=READS), code_version="2", group_name="estimates"
)
@unless_fresh
def season_sums(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Boils each season down to sums for each player and team."""
    from footy_dagster.estimates import forecast, slopes

    store, seasons = home.store, Parts(context, home, home.store.parts(ACTIONS))

    def write(season: str) -> str:
        rows: dict[Table, dict[str, pd.DataFrame]] = {}
        for subject, panel in season_panels(store, season).items():
            own, common = slopes.season_sums(panel, by_position=subject == "player")
            for table, found in zip(EVIDENCE, (own, *forecast.season_totals(panel)), strict=True):
                rows.setdefault(table, {})[subject] = found
            if subject == "player":
                store.write(tables.COMMON_SLOPE_SUMS, common, season)
        for table, found_by_subject in rows.items():
            store.write(table, _stacked(table, found_by_subject), season)
        return season

    for season in two_at_a_time(write, seasons.stale):
        seasons.finish(season)


@dg.multi_asset(
    specs=[
        model_spec(
            PRIORS,
            "How a typical player of each role, and a typical team, responds to pressure, and how much they differ.",
            deps=[*FITTED_ON, TIME_BIN_PRESSURE],
        )
    ],
    code_version="2",
    group_name="estimates",
)
@unless_fresh
def effect_priors(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Fits the hierarchical model of the effects, when that is due."""

    def fit(folder: Path) -> None:
        from footy_dagster.estimates.estimate import fit_priors, save_priors

        steps = stored_steps(home.store)
        with threadpool_limits(1):
            evidence = stored_evidence(home.store)
            save_priors({subject: fit_priors(own, steps) for subject, own in evidence.items()}, folder)

    _fit_when_due(context, home, fit)


@dg.multi_asset(
    specs=[model_spec(FORECAST, "The weights of the forecast of contribution, and of its error.", deps=FITTED_ON)],
    code_version=version(2, "scikit-learn"),
    group_name="estimates",
)
@unless_fresh
def forecast_model(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Fits the forecast, when that is due."""

    def fit(folder: Path) -> None:
        from footy_dagster.estimates.estimate import save_forecasters
        from footy_dagster.estimates.forecast import fit_forecaster

        with threadpool_limits(1):
            evidence = stored_evidence(home.store)
            save_forecasters({name: fit_forecaster(own.record, own.roles) for name, own in evidence.items()}, folder)

    _fit_when_due(context, home, fit)


@dg.multi_asset(
    specs=table_specs(
        tables.OWN_EFFECTS,
        tables.PRESSURE_FORECASTS,
        tables.COMMON_EFFECTS,
        deps=[*EVIDENCE, tables.COMMON_SLOPE_SUMS, *APPLIED],
    ),
    code_version="2",
    group_name="estimates",
)
@unless_fresh
def estimates(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Adds up the seasons, and applies the two models to each player and team."""
    from footy_dagster.estimates.common import common_effects

    store, evidence = home.store, stored_evidence(home.store)
    estimators = estimators_at(home.home)

    def write(subject: str) -> None:
        found = estimators[subject].estimate(evidence[subject]) if subject in evidence else [pd.DataFrame()] * 2
        for table, rows in zip((tables.OWN_EFFECTS, tables.PRESSURE_FORECASTS), found, strict=True):
            store.write(table, rows.assign(subject=subject), subject)

    list(two_at_a_time(write, SUBJECTS))
    store.write(tables.COMMON_EFFECTS, common_effects(store.read(tables.COMMON_SLOPE_SUMS), estimators["team"].steps))


@dg.multi_asset(
    specs=table_specs(tables.MATCH_HALVES, tables.HALF_ESTIMATES, deps=[*READS, PERIODS, *APPLIED]),
    code_version="2",
    group_name="estimates",
    op_tags=HELD,
)
@unless_fresh
def half_estimates(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Makes the estimates again from each half of the matches, whenever a refit would be due."""
    for _ in when_outgrown(context, home):
        _write_halves(home)
    _season_panels.cache_clear()


def _write_halves(home: HomeResource) -> None:
    from footy_dagster.estimates.estimate import Evidence

    store = home.store
    matches = store.read(PERIODS, ["match_id"]).drop_duplicates().sort_values("match_id")
    store.write(tables.MATCH_HALVES, matches.assign(half=[fold_of(match) % 2 for match in matches["match_id"]]))
    estimators = estimators_at(home.home)
    roles = {subject: roles_of(store, subject) for subject in SUBJECTS}

    def halve(season: str) -> dict[tuple[str, int], Evidence]:
        panels = season_panels(store, season).items()
        halves = {(subject, half): panel.in_half(half) for subject, panel in panels for half in (0, 1)}
        return {key: Evidence.of(panel, roles[key[0]]) for key, panel in halves.items() if len(panel.cells)}

    def estimate(key: tuple[str, int]) -> pd.DataFrame:
        evidence = Evidence.joined([season[key] for season in seasons if key in season])
        return estimators[key[0]].repeatable(evidence).assign(subject=key[0], half=key[1])

    seasons = list(two_at_a_time(halve, store.parts(ACTIONS)))
    rows = list(two_at_a_time(estimate, sorted({key for season in seasons for key in season})))
    store.write(tables.HALF_ESTIMATES, pd.concat(rows) if rows else pd.DataFrame())
