"""From results, club facts and judgments to the pressure on each team before kick-off."""

from pathlib import Path

import dagster as dg
import pandas as pd

from footy_dagster.actions.identities import Identities
from footy_dagster.actions.tables import EVENT_IDENTITIES, MATCHES, TEAMS
from footy_dagster.defs.parts import write_by_season
from footy_dagster.defs.resources import HomeResource
from footy_dagster.defs.specs import (
    JUDGMENTS,
    SPREADSHEETS,
    setting,
    shipped,
    table_specs,
    version,
)
from footy_dagster.defs.staleness import unless_fresh
from footy_dagster.pressure.pregame import tables
from footy_dagster.sources.club_inputs import (
    Inputs,
    Problem,
    judgment_files,
    read_own_facts,
    read_own_judgments,
    read_own_results,
    sheets,
)
from footy_dagster.sources.tables import RESULT_PROBLEMS, RESULTS
from footy_dagster.storage.home import Home


def _problem_rows(home: Home, problems: list[Problem]) -> pd.DataFrame:
    def name(file: Path) -> str:
        return file.relative_to(home.raw).as_posix() if home.raw in file.parents else file.name

    rows = [(file and name(file), None, problem) for file, problem in dict.fromkeys(problems)]
    return pd.DataFrame(rows, columns=tables.PREGAME_PROBLEMS.columns)


@dg.multi_asset(specs=table_specs(RESULTS, RESULT_PROBLEMS, deps=[SPREADSHEETS]), code_version="1", group_name="files")
@unless_fresh
def results(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Reads the spreadsheets of results."""
    found = read_own_results(sheets(home.home))
    home.store.write(RESULTS, found.rows.get("results", pd.DataFrame()))
    home.store.write(RESULT_PROBLEMS, _problem_rows(home.home, found.problems))


@dg.multi_asset(
    specs=table_specs(
        tables.PREGAME_FEATURES,
        tables.PREGAME_PROBLEMS,
        deps=[MATCHES, TEAMS, EVENT_IDENTITIES, RESULTS, SPREADSHEETS, setting("places"), shipped("pregame")],
    ),
    code_version="1",
    group_name="pressure",
)
@unless_fresh
def pregame_features(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Links the teams to the results, and works out Elo, ambition, importance, form and context."""
    from footy_dagster.pressure.pregame import features
    from footy_dagster.pressure.pregame.simulation import KNOWN_PLACES

    store, linked = home.store, Identities(home.store.read(EVENT_IDENTITIES))
    inputs, goes_by = read_own_facts(sheets(home.home)).renamed(linked.team_names()), linked.changed("competition")
    if len(games := store.read(RESULTS)):
        inputs |= Inputs({"results": games.astype({"date": "datetime64[s]"})})
    places = {goes_by[name]: known for name, known in KNOWN_PLACES.items() if name in goes_by}
    places |= {goes_by.get(name, name): given for name, given in home.settings.places.items()}
    found = features.pregame_features(store.read(MATCHES), store.read(TEAMS), inputs, places)
    write_by_season(store, tables.PREGAME_FEATURES, found.rows)
    store.write(tables.PREGAME_PROBLEMS, _problem_rows(home.home, found.problems))


@dg.multi_asset(
    specs=table_specs(
        tables.PREGAME_PRESSURE,
        tables.PREGAME_METRICS,
        tables.JUDGMENT_PROBLEMS,
        deps=[tables.PREGAME_FEATURES, MATCHES, TEAMS, EVENT_IDENTITIES, SPREADSHEETS, JUDGMENTS, shipped("pregame")],
    ),
    code_version=version(1, "lightgbm"),
    group_name="pressure",
)
@unless_fresh
def pregame_pressure(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Ranks the fixtures by pressure, from the model-labelled judgments and any of the home's own."""
    from footy_dagster.pressure.pregame.judgments import fixtures_of
    from footy_dagster.pressure.pregame.rating import rate_fixtures

    fixtures = fixtures_of(*map(home.store.read, (tables.PREGAME_FEATURES, MATCHES, TEAMS)))
    names = Identities(home.store.read(EVENT_IDENTITIES)).team_names()
    rating = rate_fixtures(fixtures, read_own_judgments(judgment_files(home.home)).renamed(names))
    write_by_season(home.store, tables.PREGAME_PRESSURE, fixtures.assign(pressure=rating.pressure))
    home.store.write(tables.PREGAME_METRICS, rating.metrics)
    home.store.write(tables.JUDGMENT_PROBLEMS, _problem_rows(home.home, rating.problems))
