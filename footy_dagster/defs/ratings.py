"""From actions to their ratings."""

from collections.abc import Sequence
from pathlib import Path

import dagster as dg
import duckdb
import pandas as pd

from footy_dagster.actions.tables import ACTIONS, APPEARANCES, MATCHES, PERIODS, PLAYERS
from footy_dagster.defs.fitting import action_digests, fit_when_due, two_at_a_time, when_outgrown
from footy_dagster.defs.parts import Parts
from footy_dagster.defs.reporting import show
from footy_dagster.defs.resources import HomeResource
from footy_dagster.defs.specs import (
    model,
    model_spec,
    table_specs,
    version,
)
from footy_dagster.defs.staleness import HELD, unless_fresh
from footy_dagster.ratings.tables import ACTION_VALUES, RATING_CALIBRATION, RATING_METRICS, SHOTS_FACED
from footy_dagster.storage.store import Store

MODEL = "ratings"
WHO_WAS_IN_GOAL = [ACTIONS, ACTION_VALUES, APPEARANCES, MATCHES, PERIODS, PLAYERS]


def _sample(store: Store) -> list[str]:
    from footy_dagster.ratings.folds import training_matches

    return training_matches(list(store.read(PERIODS, ["match_id"])["match_id"].unique()))


def _rows_of(connection: duckdb.DuckDBPyConnection, table: str, matches: Sequence[str]) -> duckdb.DuckDBPyRelation:
    """The rows of a `_sample`, each match's together and in order."""
    from footy_dagster.ratings.folds import MOST_TRAINING_MATCHES

    if len(matches) < MOST_TRAINING_MATCHES:
        return connection.table(table)
    chosen = duckdb.ColumnExpression("match_id").isin(*map(duckdb.ConstantExpression, matches))
    return connection.table(table).filter(chosen).order("match_id, action_id")


@dg.multi_asset(
    specs=[
        model_spec(
            MODEL,
            "LightGBM's boosters for VAEP, success, xG and the rest: two sets, each fitted on half of the matches.",
            deps=[ACTIONS, MATCHES, PERIODS],
        )
    ],
    code_version=version(3, "lightgbm"),
    group_name="ratings",
)
@unless_fresh
def rating_models(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Fits the models, when that is due."""
    from footy_dagster.ratings import folds
    from footy_dagster.ratings.arrays import ActionArrays

    store, matches = home.store, _sample(home.store)

    def fit(folder: Path) -> None:
        with store.connect(ACTIONS) as connection:
            actions = ActionArrays.of(_rows_of(connection, "actions", matches))
        folds.fit_folds(actions, folder)

    fewest = folds.fewest_matches(matches, store.read(MATCHES, ["simulated"])["simulated"].any())
    digests = action_digests(store)
    fit_when_due(context, home, {match: digests.get(match) for match in matches}, fewest, fit)


@dg.multi_asset(specs=table_specs(ACTION_VALUES, deps=[ACTIONS, model(MODEL)]), code_version="3", group_name="ratings")
@unless_fresh
def action_values(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Rates the actions of each season."""
    from footy_dagster.ratings import folds

    store, seasons = home.store, Parts(context, home, home.store.parts(ACTIONS))
    raters = folds.load_folds(home.model(MODEL).folder) if seasons.stale else []

    def rate(season: str) -> str:
        kept = seasons.unchanged_matches(season, action_digests(store, season))
        known = store.of_matches(ACTION_VALUES, season, kept) if kept else None
        with store.connect(ACTIONS, parts=[season]) as connection:
            actions = connection.table("actions")
            rated = folds.rate_actions(actions, raters, known) if len(actions) else pd.DataFrame()
        store.write(ACTION_VALUES, rated, season)
        return season

    for season in two_at_a_time(rate, seasons.stale):
        context.log.info(f"Rated {season}")
        seasons.finish(season)


@dg.multi_asset(specs=table_specs(SHOTS_FACED, deps=WHO_WAS_IN_GOAL), code_version="2", group_name="ratings")
@unless_fresh
def shots_faced(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Finds the keeper who faced each shot on target."""
    from footy_dagster.ratings import keepers

    for season in Parts(context, home, home.store.parts(ACTIONS)):
        with home.store.connect(*WHO_WAS_IN_GOAL, parts=[season]) as connection:
            home.store.write(SHOTS_FACED, keepers.shots_faced(connection), season)


@dg.multi_asset(
    specs=table_specs(RATING_METRICS, RATING_CALIBRATION, deps=[ACTIONS, PERIODS, ACTION_VALUES, model(MODEL)]),
    code_version="3",
    op_tags=HELD,
    group_name="ratings",
)
@unless_fresh
def rating_metrics(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Scores the rating models on this home's matches, each rated by models that did not train on it."""
    for _ in when_outgrown(context, home):
        from footy_dagster.ratings.arrays import ActionArrays
        from footy_dagster.ratings.metrics import evaluate
        from footy_dagster.reports.figures.assets import calibration_figure

        store, matches = home.store, _sample(home.store)
        with store.connect(ACTIONS, ACTION_VALUES) as connection:
            actions = ActionArrays.of(_rows_of(connection, "actions", matches))
            rated = _rows_of(connection, "action_values", matches).select("* exclude (match_id)").fetchnumpy()
        metrics, calibration = evaluate(actions, rated)
        store.write(RATING_METRICS, metrics.assign(trained_on=home.model(MODEL).trained_on))
        store.write(RATING_CALIBRATION, calibration)
        show(context, RATING_CALIBRATION, calibration_figure(calibration))
