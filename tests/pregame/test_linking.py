import pandas as pd

from tests.pregame.leagues import build, club_names, season

NAMES = {
    "Man City": "Manchester City FC",
    "Man United": "Manchester United",
    "Alaves": "Deportivo Alavés",
    "Inter": "Internazionale",
    "Paris SG": "PSG",
    "Wolves": "Wolverhampton Wanderers",
}
LAST, NOW = season(list(NAMES), 2019), season(list(NAMES), 2020)


def linked(fixtures):
    return set(fixtures.dropna(subset="last_season_position")["team"])


def test_fixtures_link_teams_whose_names_have_nothing_in_common(tmp_path):
    aliases = dict(zip(NAMES, club_names(6), strict=True))
    next_day = NOW.assign(date=NOW["date"] + pd.Timedelta(days=1))
    fixtures, problems = build(tmp_path, next_day, [LAST, NOW], rename=aliases.get)
    assert linked(fixtures) == set(aliases.values())
    assert fixtures["played"].max() == 9
    assert not problems


def test_without_shared_fixtures_names_link_and_the_rest_are_reported(tmp_path):
    fixtures, problems = build(tmp_path, NOW, [LAST], rename=NAMES.get)
    assert linked(fixtures) == set(NAMES.values()) - {"Wolverhampton Wanderers"}
    assert [problem.split(" (")[0] for problem in problems] == ["Wolverhampton Wanderers"]


def test_the_user_can_link_the_rest(tmp_path):
    names = "team,results_name\nwolverhampton wanderers,Wolves\n"
    assert linked(build(tmp_path, NOW, [LAST, names], rename=NAMES.get)[0]) == set(NAMES.values())


def test_one_linked_team_gives_away_its_opponent(tmp_path):
    match = NOW.query("home_team == 'Wolves' and away_team == 'Inter'")
    assert linked(build(tmp_path, match, [LAST, NOW], rename=NAMES.get)[0]) == {
        NAMES["Wolves"],
        NAMES["Inter"],
    }


def test_teams_with_the_same_names_and_other_scores_are_not_linked(tmp_path):
    women = NOW.assign(home_goals=NOW["home_goals"] + 6)
    fixtures, problems = build(tmp_path, women, [LAST, NOW])
    assert not linked(fixtures)
    assert len(problems) == len(NAMES)


def test_shipped_rivalries_need_no_results_files(tmp_path):
    fixtures, _ = build(tmp_path, NOW, rename=NAMES.get)
    assert set(fixtures.loc[fixtures["rivalry"], "team"]) == {"Manchester City FC", "Manchester United"}
