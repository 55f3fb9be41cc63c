import dagster as dg

from footy_dagster.actions.tables import MATCHES
from footy_dagster.defs import win_probability
from footy_dagster.defs.events import events
from footy_dagster.defs.pregame import pregame_features
from footy_dagster.demo.league import write_league
from footy_dagster.pressure.win_probability.tables import WIN_PROBABILITY, WIN_PROBABILITY_METRICS
from footy_dagster.sources.intake import add
from footy_dagster.storage.home import Home
from footy_dagster.storage.models import REFERENCE_DATA
from tests.steps import materialise


def test_a_small_home_takes_the_reference_model(tmp_path):
    home = Home.at(tmp_path / "home")
    write_league(tmp_path / "league", teams=4)
    add(home, [tmp_path / "league"])
    store = materialise(home, [events, pregame_features, *dg.load_assets_from_modules([win_probability])])
    assert store.read(WIN_PROBABILITY).groupby("match_id").size().to_dict() == dict.fromkeys(
        store.read(MATCHES).match_id, 100
    )
    assert set(store.read(WIN_PROBABILITY_METRICS).trained_on) == {REFERENCE_DATA}


def test_a_home_with_no_events_builds(tmp_path):
    assert materialise(Home.at(tmp_path), [win_probability.win_probability]).read(WIN_PROBABILITY).empty
