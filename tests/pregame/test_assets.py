import pandas as pd

from footy_dagster.actions.tables import MATCHES, TEAMS
from footy_dagster.defs import pregame
from footy_dagster.pressure.pregame import tables
from footy_dagster.sources.club_inputs import read_own_results
from footy_dagster.sources.tables import RESULT_PROBLEMS
from footy_dagster.storage.home import Home
from footy_dagster.storage.store import Store
from tests.pregame.leagues import build, club_names, event_tables, season
from tests.steps import materialise


def test_the_steps_build_around_bad_files_with_or_without_matches(tmp_path):
    home, store = Home.at(tmp_path), Store(Home.at(tmp_path).tables)
    batch = home.raw / "0001-results"
    batch.mkdir(parents=True)
    season(club_names(6), 2019).to_csv(batch / "good.csv", index=False)
    (batch / "bad.csv").write_text("date,home,away,hg,ag\n")
    home.judgments_file.write_text("not judgments\n")

    def pressures():
        steps = [pregame.results, pregame.pregame_features, pregame.pregame_ranker, pregame.pregame_pressure]
        return materialise(home, steps).read(tables.PREGAME_PRESSURE)

    assert pressures().empty
    for table, rows in zip((MATCHES, TEAMS), event_tables(season(club_names(6), 2020), simulated=True), strict=True):
        store.write(table, rows)
    rated = pressures()
    assert len(rated) == 60
    assert rated["pressure"].between(0.25, 1).all()
    assert rated["last_season_position"].notna().all()
    assert store.read(RESULT_PROBLEMS)["file"].tolist() == ["0001-results/bad.csv"]
    assert store.read(tables.JUDGMENT_PROBLEMS)["file"].tolist() == ["judgments.csv"]


def test_a_real_last_day(tmp_path, shared_data):
    """In 2011/12 the two Manchester clubs went into the last round level, and Wolves were already down."""
    results = read_own_results(sorted((shared_data / "results" / "premier-league").glob("*.csv"))).get("results")
    results = results.drop(columns=["path", "source", "line"])
    last_day = results[results["date"] == pd.Timestamp("2012-05-13")]
    teams = build(tmp_path, last_day, [results])[0].set_index("team")
    assert teams.loc["Man City", ["position", "points", "matches_left"]].tolist() == [1, 86, 1]
    assert set(teams.index[teams["title_importance"] > 0.1]) == {"Man City", "Man United"}
    assert teams.loc["Wolves", ["importance", "relegation_chance"]].tolist() == [0, 1]
