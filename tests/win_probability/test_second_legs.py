import duckdb
import pandas as pd
import pytest

from footy_dagster.pressure import bands
from footy_dagster.pressure.win_probability.predict import win_probabilities
from footy_dagster.pressure.win_probability.second_legs import FIRST_LEG_LEADS
from tests.win_probability.conftest import match_tables, states_from
from tests.win_probability.test_predict import EXTRA_TIME, RESULTS, certain

PRESSURES = ["home_pressure", "home_defending_pressure", "away_pressure", "away_defending_pressure"]
CUP = {"competition": "Cup", "season": "2019/20", "is_cup": True, "stage": "semi_final"}


def fixtures(*results, **every):
    """A match a week, each written as "a 4-0 h"."""
    rows = []
    for week, result in enumerate(results):
        home, goals, away = result.split()
        score = dict(zip(("home_goals", "away_goals"), map(int, goals.split("-")), strict=True))
        kickoff = pd.Timestamp("2019-10-01") + pd.Timedelta(weeks=week)
        rows.append({"match_id": str(week), "kickoff": kickoff, "home_team_id": home, "away_team_id": away, **score})
    return pd.DataFrame(rows).assign(**CUP | every)


def leads(matches):
    return dict(duckdb.connect().register("matches", matches[::-1]).sql(FIRST_LEG_LEADS).fetchall())


def second_leg(first, goals=0, **match):
    """With that many early goals by "h", and a chance of 0.1 that a side scores in a time bin."""
    tables = match_tables(incidents=[(1, 60, "h", "goal")] * goals, **match)
    tables["matches"] = pd.concat([fixtures(first), tables["matches"].assign(kickoff=pd.Timestamp("2020"), **CUP)])
    return win_probabilities(certain(0.1), states_from(tables))


@pytest.mark.parametrize("stage", ["early_round", "semi_final", "final", None])
def test_a_second_leg_starts_from_the_first_legs_score(stage):
    matches = fixtures("a 4-1 b", "c 0-2 d", "b 9-0 a", "d 0-0 c", "b 1-1 d", "d 0-1 b", stage=stage)
    assert leads(matches) == {"2": -3, "3": 2, "5": 0}
    assert leads(matches[:3]) == {"2": -3}


@pytest.mark.parametrize(
    "matches",
    [
        fixtures("a 4-0 b", "b 0-0 a", is_cup=False, stage=None),
        fixtures("a 4-0 b", "b 0-0 a", stage="group"),
        fixtures("a 4-0 b", "b 0-0 a", stage=["group", "round_of_16"]),
        fixtures("a 4-0 b", "b 0-0 a", is_cup=[False, True], stage=None),
        fixtures("a 4-0 b", "b 0-0 a", season=["2018/19", "2019/20"]),
        fixtures("a 4-0 b", "b 0-0 a", competition=["Cup", "Shield"]),
        fixtures("a 4-0 b", "b 0-0 a", kickoff=pd.NaT),
        fixtures("a 4-0 b", "a 0-0 b"),
        fixtures("a 4-0 b", "a 1-0 c", "b 0-0 a", stage=None),
    ],
)
def test_other_return_matches_are_no_second_legs(matches):
    assert leads(matches) == {}


def test_a_third_meeting_is_no_second_leg():
    assert "2" not in leads(fixtures("a 1-0 b", "b 2-0 a", "a 0-0 b"))


def test_a_goalless_second_leg_of_a_settled_tie_is_calm(one_match):
    rows = second_leg("a 0-4 h")
    assert rows.loc[99, PRESSURES].tolist() == pytest.approx([0] * 4, abs=1e-9)
    assert rows.loc[99, RESULTS].tolist() == pytest.approx([0.09, 0.82, 0.09])
    alone = win_probabilities(certain(0.1), one_match())
    assert rows.filter(regex="^p_|goals").equals(alone.filter(regex="^p_|goals"))
    assert alone.first_leg_lead.isna().all()


@pytest.mark.parametrize(("lengths", "last"), [((2700, 2700), 99), (EXTRA_TIME, 133)])
def test_three_up_on_the_night_and_level_on_aggregate_is_tense(lengths, last):
    row = second_leg("a 3-0 h", goals=3, lengths=lengths).loc[last]
    assert row[RESULTS].tolist() == pytest.approx([1, 0, 0])
    assert row[PRESSURES].tolist() == pytest.approx([0.82] * 4)


def test_a_side_that_trails_on_the_night_protects_its_lead_on_aggregate():
    connection = duckdb.connect().register("win_probability", second_leg("a 2-0 h", goals=1))
    connection.execute("""
        create table matches as select 'm' as match_id, 'h' as home_team_id, 'a' as away_team_id;
        create table periods as select 'm' as match_id, unnest([1, 2]) as period, 0 as elapsed_before;
        create table pregame_pressure as select 'm' as match_id, unnest(['h', 'a']) as team_id, 1 as pressure""")
    rows = bands.time_bin_pressure(connection, "scoring_or_conceding", 0.1, 0.5).df().set_index(["time_bin", "team_id"])
    assert rows.goal_difference[[0, 99]].to_dict() == {(0, "a"): 2, (0, "h"): -2, (99, "a"): 1, (99, "h"): -1}
    # A goal for "h" would turn the chances of "a" from 0.91, 0.09, 0 into 0.09, 0.82, 0.09.
    assert rows.pressure[99].tolist() == pytest.approx([0.82, 0.82])
