"""From results, club facts and judgments to the pressure on each team before kick-off."""

from pathlib import Path

import dagster as dg
import pandas as pd

from footy_dagster.actions.identities import Identities
from footy_dagster.actions.tables import EVENT_IDENTITIES, MATCHES, TEAMS
from footy_dagster.defs.fitting import fit_when_due
from footy_dagster.defs.parts import write_by_season
from footy_dagster.defs.resources import HomeResource
from footy_dagster.defs.specs import (
    JUDGMENTS,
    SPREADSHEETS,
    Deps,
    model,
    model_spec,
    setting,
    shipped,
    table_specs,
    version,
)
from footy_dagster.defs.staleness import fingerprint, unless_fresh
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
from footy_dagster.storage.freshness import code_digest
from footy_dagster.storage.home import Home

MODEL = "ranker"
JUDGED: Deps = [tables.PREGAME_FEATURES, MATCHES, TEAMS, EVENT_IDENTITIES, SPREADSHEETS, JUDGMENTS]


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
    from footy_dagster.pressure.pregame.league_cache import LeagueCache
    from footy_dagster.pressure.pregame.simulation import KNOWN_PLACES

    store, linked = home.store, Identities(home.store.read(EVENT_IDENTITIES))
    inputs, goes_by = read_own_facts(sheets(home.home)).renamed(linked.team_names()), linked.changed("competition")
    if len(games := store.read(RESULTS)):
        inputs |= Inputs({"results": games.astype({"date": "datetime64[s]"})})
    places = {goes_by[name]: known for name, known in KNOWN_PLACES.items() if name in goes_by}
    places |= {goes_by.get(name, name): given for name, given in home.settings.places.items()}
    cache = LeagueCache(home.home.built / "league_cache", fingerprint(home.home, context.assets_def, deps=[]))
    found = features.pregame_features(store.read(MATCHES), store.read(TEAMS), inputs, places, cache)
    cache.forget_others()
    write_by_season(store, tables.PREGAME_FEATURES, found.rows)
    store.write(tables.PREGAME_PROBLEMS, _problem_rows(home.home, found.problems))


def _fixtures_and_judgments(home: HomeResource) -> tuple[pd.DataFrame, Inputs]:
    from footy_dagster.pressure.pregame.judgments import fixtures_of

    fixtures = fixtures_of(*map(home.store.read, (tables.PREGAME_FEATURES, MATCHES, TEAMS)))
    names = Identities(home.store.read(EVENT_IDENTITIES)).team_names()
    return fixtures, read_own_judgments(judgment_files(home.home)).renamed(names)


@dg.multi_asset(
    specs=[
        model_spec(
            MODEL,
            "LightGBM's ranker of fixtures by pressure, from the model-labelled judgments and any of the home's own.",
            deps=[*JUDGED, shipped("pregame")],
        )
    ],
    code_version=version(1, "lightgbm"),
    group_name="pressure",
)
@unless_fresh
def pregame_ranker(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Fits the ranker, whenever a judgment or a judged fixture has changed."""
    from footy_dagster.pressure.pregame.rating import SHIPPED_RANKER, Judged

    judged = Judged.of(*_fixtures_and_judgments(home))
    state = judged.state, code_digest(SHIPPED_RANKER)
    fit_when_due(context, home, dict.fromkeys(judged.match_ids, state), 1, judged.fit)


@dg.multi_asset(
    specs=table_specs(
        tables.PREGAME_PRESSURE, tables.PREGAME_METRICS, tables.JUDGMENT_PROBLEMS, deps=[*JUDGED, model(MODEL)]
    ),
    code_version="2",
    group_name="pressure",
)
@unless_fresh
def pregame_pressure(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Gives each fixture its pressure, from the percentile of the ranker's score."""
    from footy_dagster.pressure.pregame import rating
    from footy_dagster.pressure.pregame.metrics import elo_rows
    from footy_dagster.pressure.pregame.ranker import load_ranker

    (fixtures, own), saved = _fixtures_and_judgments(home), home.model(MODEL)
    pressure = rating.pressure_of(load_ranker(saved.folder), fixtures)
    write_by_season(home.store, tables.PREGAME_PRESSURE, fixtures.assign(pressure=pressure))
    rows = rating.saved_metrics(saved.folder, is_shipped=saved.is_reference).to_dict("records") + elo_rows(fixtures)
    home.store.write(tables.PREGAME_METRICS, pd.DataFrame(rows if len(fixtures) else []))
    problems = [*own.problems, *rating.unknown_fixtures(rating.own_pairs(own, fixtures))]
    home.store.write(tables.JUDGMENT_PROBLEMS, _problem_rows(home.home, problems))
