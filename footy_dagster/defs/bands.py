"""From pre-game and in-game pressure to the band of every moment."""

from functools import partial

import dagster as dg
import pandas as pd

from footy_dagster.actions.tables import ACTIONS, MATCHES, PERIODS
from footy_dagster.defs.fitting import fit_when_due
from footy_dagster.defs.parts import Parts
from footy_dagster.defs.reporting import show
from footy_dagster.defs.resources import HomeResource
from footy_dagster.defs.specs import (
    model,
    model_spec,
    setting,
    table_specs,
)
from footy_dagster.defs.staleness import unless_fresh
from footy_dagster.pressure import bands
from footy_dagster.pressure.pregame.tables import PREGAME_PRESSURE
from footy_dagster.pressure.tables import ACTION_TIME_BINS, BAND_LIMITS, TIME_BIN_PRESSURE
from footy_dagster.pressure.win_probability.tables import WIN_PROBABILITY

PRESSURE = [MATCHES, PERIODS, PREGAME_PRESSURE, WIN_PROBABILITY]
MODEL = "bands"
PREGAME_OF_MATCHES = """
select match_id, list(round(pressure, 2) order by team_id) from pregame_pressure semi join periods using (match_id)
group by match_id"""


@dg.multi_asset(
    specs=table_specs(ACTION_TIME_BINS, deps=[ACTIONS, WIN_PROBABILITY]), code_version="2", group_name="pressure"
)
@unless_fresh
def action_time_bins(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Puts each action in its hundredth of the match."""
    for season in Parts(context, home, home.store.parts(ACTIONS)):
        with home.store.connect(ACTIONS, WIN_PROBABILITY, parts=[season]) as connection:
            home.store.write(ACTION_TIME_BINS, bands.action_time_bins(connection), season)


@dg.multi_asset(
    specs=[
        model_spec(
            MODEL,
            "The quantiles of pressure over all actions. They hold until the next refit, so no old match changes band.",
            deps=[*PRESSURE, ACTION_TIME_BINS, model("win_probability")],
        )
    ],
    code_version="2",
    group_name="pressure",
)
@unless_fresh
def pressure_scale(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Measures what high and low pressure are, when that is due."""
    with home.store.connect(*PRESSURE, ACTION_TIME_BINS) as connection:
        matches = dict(connection.sql(PREGAME_OF_MATCHES).fetchall())
        fit_when_due(context, home, matches, bands.FEWEST_MATCHES, partial(bands.save_scale, connection))


@dg.multi_asset(
    specs=table_specs(TIME_BIN_PRESSURE, BAND_LIMITS, deps=[*PRESSURE, model(MODEL), setting("bands")]),
    code_version="2",
    group_name="pressure",
)
@unless_fresh
def pressure_bands(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Multiplies pre-game by in-game pressure, and cuts the result into bands."""
    store, scale = home.store, home.model(MODEL)
    low, high = bands.band_limits(scale.folder, home.settings.bands)
    source = "reference: the actions of Wyscout's open data" if scale.is_reference else "this home's actions"
    store.write(BAND_LIMITS, pd.DataFrame([{"low_limit": low, "high_limit": high, "taken_from": source}]))
    seasons = Parts(context, home, store.parts(MATCHES), [TIME_BIN_PRESSURE])
    for season in seasons:
        with store.connect(*PRESSURE, parts=[season]) as connection:
            store.write(
                TIME_BIN_PRESSURE, bands.time_bin_pressure(connection, home.settings.bands.in_game, low, high), season
            )
    if seasons.stale == store.parts(MATCHES):
        from footy_dagster.reports.figures.assets import pressure_figure

        with store.connect(TIME_BIN_PRESSURE) as connection:
            show(context, BAND_LIMITS, pressure_figure(connection.table(TIME_BIN_PRESSURE.name), (low, high)))
