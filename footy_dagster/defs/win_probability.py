"""Win probability and in-game pressure through each match."""

from pathlib import Path

import dagster as dg
import pandas as pd

from footy_dagster.actions.tables import ACTIONS, INCIDENTS, MATCHES, PERIODS
from footy_dagster.defs.fitting import action_digests, fit_when_due
from footy_dagster.defs.parts import Parts
from footy_dagster.defs.reporting import show
from footy_dagster.defs.resources import HomeResource
from footy_dagster.defs.specs import (
    model,
    model_spec,
    table_specs,
)
from footy_dagster.defs.staleness import unless_fresh
from footy_dagster.pressure.pregame.tables import PREGAME_FEATURES
from footy_dagster.pressure.win_probability import tables

READS = [MATCHES, PERIODS, INCIDENTS, ACTIONS, PREGAME_FEATURES]
MODEL = "win_probability"


@dg.multi_asset(
    specs=[model_spec(MODEL, "The Bayesian model of the goals still to come.", deps=READS)],
    code_version="2",
    group_name="pressure",
)
@unless_fresh
def win_probability_model(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Fits the model with ADVI, when that is due."""
    from footy_dagster.pressure.win_probability.posterior import FEWEST_MATCHES
    from footy_dagster.pressure.win_probability.states import read_matches, read_states

    def fit(folder: Path) -> None:
        from footy_dagster.pressure.win_probability.training import train

        train(read_states(connection), folder)

    with home.store.connect(*READS) as connection:
        actions = action_digests(home.store)
        # Elo counts as part of a match, as adding earlier results calls for a new fit.
        matches = {
            row.match_id: (row.home_goals, row.away_goals, round(row.elo_difference), actions.get(row.match_id))
            for row in read_matches(connection).query("whole").itertuples()
        }
        fit_when_due(context, home, matches, FEWEST_MATCHES, fit)


@dg.multi_asset(
    specs=table_specs(
        tables.WIN_PROBABILITY_WEIGHTS,
        tables.WIN_PROBABILITY_METRICS,
        tables.WIN_PROBABILITY_CALIBRATION,
        deps=[model(MODEL)],
    ),
    code_version="2",
    group_name="pressure",
)
@unless_fresh
def win_probability_metrics(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """The model's weights, and its figures on the matches that it held out."""
    from footy_dagster.pressure.win_probability.posterior import CALIBRATION_FILE, METRICS_FILE, Posterior
    from footy_dagster.reports.figures.assets import calibration_figure, weights_figure

    fitted = home.model(MODEL)
    weights, calibration = Posterior.load(fitted.folder).weights(), pd.read_csv(fitted.folder / CALIBRATION_FILE)
    metrics = pd.read_csv(fitted.folder / METRICS_FILE).assign(trained_on=fitted.trained_on)
    home.store.write(tables.WIN_PROBABILITY_WEIGHTS, weights)
    home.store.write(tables.WIN_PROBABILITY_METRICS, metrics)
    home.store.write(tables.WIN_PROBABILITY_CALIBRATION, calibration)
    show(context, tables.WIN_PROBABILITY_WEIGHTS, weights_figure(weights))
    show(context, tables.WIN_PROBABILITY_CALIBRATION, calibration_figure(calibration))


@dg.multi_asset(
    specs=table_specs(tables.WIN_PROBABILITY, deps=[*READS, model(MODEL)]), code_version="2", group_name="pressure"
)
@unless_fresh
def win_probability(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Each result's probability through each match, and the in-game pressure that follows from it."""
    from footy_dagster.pressure.win_probability.posterior import Posterior
    from footy_dagster.pressure.win_probability.predict import win_probabilities
    from footy_dagster.pressure.win_probability.states import read_states

    for season in Parts(context, home, home.store.parts(MATCHES)):
        with home.store.connect(*READS, parts=[season]) as connection:
            states = read_states(connection)
        posterior = Posterior.load(home.model(MODEL).folder)
        rows = win_probabilities(posterior, states) if len(states.time_bins) else pd.DataFrame()
        home.store.write(tables.WIN_PROBABILITY, rows, season)
