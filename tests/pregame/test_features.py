import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from footy_dagster.pressure.pregame.rating import Judged, pressure_of
from footy_dagster.sources.club_inputs import Inputs
from footy_dagster.storage.settings import Places
from tests.pregame.leagues import build, club_names, season

CLUBS = club_names(10)
EARLIER = [season(CLUBS, 2018), season(CLUBS, 2019)]
NOW = season([*CLUBS[:9], "Newtown"], 2020)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return build(tmp_path_factory.mktemp("whole"), NOW, [*EARLIER, NOW, season(CLUBS, 2021)])[0]


def with_pressure(fixtures):
    return fixtures.assign(pressure=pressure_of(Judged.of(fixtures, Inputs()).ranker()[0], fixtures))


@pytest.mark.parametrize("earlier", [EARLIER, []], ids=["with earlier results", "without"])
@pytest.mark.parametrize("last_day", ["2020-08-05", "2020-08-12", "2020-10-21"])
def test_later_results_never_change_an_earlier_match(tmp_path, earlier, last_day):
    finished = with_pressure(build(tmp_path, NOW, [*earlier, NOW, season(CLUBS, 2021)])[0])
    so_far = NOW[NOW["date"] <= last_day].copy()
    so_far.loc[so_far["date"] == last_day, "away_goals"] += 5
    in_progress = with_pressure(build(tmp_path, so_far, [*earlier, so_far])[0]).drop(columns="away_goals")
    assert_frame_equal(in_progress, finished[in_progress.columns].head(len(in_progress)), check_dtype=False)


def test_the_table_and_form_are_those_before_kick_off(tmp_path):
    games = season(club_names(4), 2020).assign(home_goals=1, away_goals=0)
    own = build(tmp_path, games)[0].query("team == 'Town 00'")
    assert own["is_home"].tolist() == [True, False, True, False, True, False]
    assert own["points"].tolist() == [0, 3, 3, 6, 6, 9]
    assert own["last_five"].tolist() == ["", "W", "WL", "WLW", "WLWL", "WLWLW"]
    assert own["winless_run"].tolist() == [0, 0, 1, 0, 1, 0]
    assert own["form_points"].iloc[-1] == pytest.approx(9 / 5)
    assert own["matches_left"].tolist()[2:] == [4, 3, 2, 1]


@pytest.mark.parametrize(("size", "legs"), [(18, 1), (20, 1), (6, 2)])
def test_the_remaining_fixtures_are_inferred(tmp_path, size, legs):
    last, now = (season(club_names(size), year, legs) for year in (2019, 2020))
    fixtures, _ = build(tmp_path, now, [last])
    assert set(fixtures["played"] + fixtures["matches_left"]) == {2 * legs * (size - 1)}


def test_a_promoted_team_starts_among_the_weakest(whole):
    first = whole[whole["played"] == 0].set_index("team")
    assert first.index[first["promoted"].eq(True)].tolist() == ["Newtown"]
    assert first["elo"].rank()["Newtown"] <= 3
    assert first["ambition"]["Newtown"] < first["ambition"]["Town 00"]


def test_clubs_that_change_division_take_the_level_of_their_new_one(tmp_path):
    lower = club_names(10, "Village")
    files = [season(CLUBS, 2019), season(lower, 2019), season([*CLUBS[:9], lower[0]], 2020)]
    second = season([CLUBS[9], *lower[1:]], 2020)
    down = build(tmp_path, second, files)[0].query("played == 0").set_index("team")
    up = build(tmp_path, files[2], [*files[:2], second])[0].query("played == 0").set_index("team")
    assert down["elo"][CLUBS[9]] > 1500 > up["elo"][lower[0]]
    assert set(up["league_size"]) == {10}


def test_one_club_s_matches_with_full_results_equal_the_whole_league_s(tmp_path, whole):
    own = NOW[(NOW["home_team"] == "Town 03") | (NOW["away_team"] == "Town 03")]
    alone = build(tmp_path, own, [*EARLIER, NOW])[0].query("team == 'Town 03' and played > 1")
    expected = whole.query("team == 'Town 03' and played > 1")
    assert_frame_equal(alone.reset_index(drop=True), expected.reset_index(drop=True), check_dtype=False)


@pytest.mark.parametrize(
    "files",
    [
        [pd.concat([*EARLIER, NOW])],
        [*EARLIER, NOW.head(30).assign(home_goals=9), NOW],
        [EARLIER[0], EARLIER[1].assign(home_goals=9), EARLIER[1], EARLIER[1], NOW.head(20)],
        [EARLIER[0], *(month for _, month in EARLIER[1].groupby(EARLIER[1]["date"].dt.month)), NOW],
    ],
    ids=["one file", "a newer version", "a corrected and a repeated file", "monthly files"],
)
def test_it_does_not_matter_how_the_results_are_filed(tmp_path, whole, files):
    assert_frame_equal(build(tmp_path, NOW, files)[0], whole, check_dtype=False)


def test_a_long_break_does_not_end_a_season(tmp_path):
    paused = NOW.assign(date=NOW["date"].mask(NOW["date"] > "2020-10-20", NOW["date"] + pd.Timedelta(days=100)))
    assert set(build(tmp_path, paused.tail(5), [paused])[0]["played"]) == {17}


def test_a_lone_match_gets_the_median(tmp_path):
    fixtures = with_pressure(build(tmp_path, NOW.head(1))[0])
    assert fixtures[["pressure", "elo", "opponent_elo"]].to_numpy().tolist() == [[0.625, 1500, 1500]] * 2


def test_a_cup_s_pressure_follows_the_stage(tmp_path):
    stages = ["third_place", "group", "round_of_16", "semi_final", "final"]
    fixtures = with_pressure(build(tmp_path, NOW.head(5).assign(stage=stages), is_cup=True, neutral=True)[0])
    pressure = fixtures.groupby("stage")["pressure"].mean()[stages]
    assert pressure.is_monotonic_increasing
    assert pressure["final"] > 0.9


def test_places_are_settings_of_a_competition(tmp_path, whole):
    fixtures, problems = build(tmp_path, NOW, EARLIER, {"League": Places(relegated=0), "Lige": Places()})
    assert whole["survival_importance"].max() > 0.2
    assert fixtures["survival_importance"].max() == 0
    assert problems[-1] == "The settings give places for 'Lige', which is no competition here"


def test_a_stand_in_does_not_restart_the_coach_s_time(tmp_path):
    games = season(club_names(4), 2020)
    coach = games["date"].dt.isocalendar().week.rank(method="dense").map({1: "A", 2: "B", 4: "C", 5: "B", 6: "B"})
    own = build(tmp_path, games, home_coach=coach, away_coach=coach)[0].query("team == 'Town 00'")
    assert own["coach"].tolist() == list("ABBCBB")
    assert own["new_coach"].tolist() == [False, True, False, True, False, False]
    assert own["coach_days"].fillna(-1).tolist() == [-1, 0, 7, 0, 21, 28]


def test_club_facts_are_used_from_their_date(tmp_path, whole):
    values = "".join(f"{club},,{50 - number},{50 - number}\n" for number, club in enumerate(CLUBS))
    files = [
        f"team,date,squad_value,reputation\n{values}Newtown,2020-10-01,900,900\n",
        "team,rival\ntown 01,Town 02\nTown 01,Nowhere\n",
        "date,home_team,attendance\n2020-08-05,Town 00,31000\n",
        "team,coach,appointed\nTown 00,Old,2019-08-06\nTown 00,New,2020-08-10\n",
    ]
    fixtures, problems = build(tmp_path, NOW, [*EARLIER, NOW, *files])
    rich = fixtures[fixtures["team"] == "Newtown"]
    assert rich["ambition"].eq(4).tolist() == (rich["date"] >= "2020-10-01").tolist()
    assert sorted(fixtures.loc[fixtures["rivalry"], "team"]) == ["Town 01"] * 2 + ["Town 02"] * 2
    assert fixtures["attendance"].dropna().tolist() == [31000] * 2
    coaches = fixtures.loc[fixtures["team"] == "Town 00", ["coach", "coach_days", "new_coach"]].head(3)
    assert coaches.to_numpy().tolist() == [["Old", 365, False], ["New", 2, True], ["New", 9, False]]
    assert problems == ["No team is called Nowhere"]


def test_a_bad_file_is_a_problem_and_the_rest_builds(tmp_path, whole):
    fixtures, problems = build(tmp_path, NOW, [*EARLIER, NOW, "date,home,away,hg,ag\nsoon,A,B,1,0\n"])
    assert problems == ["line 2: date 'soon' is not a date. Write dates like 2024-01-31"]
    assert fixtures["elo"].equals(whole["elo"])


TABLE = ["position", "points", "played", "title_margin", "importance", "relegation_chance", "season_against_elo"]


def games_of(club, games):
    return games[games[["home_team", "away_team"]].eq(club).any(axis=1)]


def test_one_club_s_matches_without_results_leave_the_table_and_its_opponents_form_unknown(tmp_path):
    fixtures = build(tmp_path, games_of("Town 03", pd.concat([EARLIER[1], NOW])))[0]
    assert fixtures[[*TABLE, "ambition", "last_season_position", "promoted"]].isna().all(axis=None)
    assert not fixtures["has_context"].any()
    assert set(with_pressure(fixtures)["pressure"]) == {0.625}
    own = fixtures["team"] == "Town 03"
    assert fixtures.loc[own, "last_five"].str.len().tolist()[1:7] == [1, 2, 3, 4, 5, 5]
    assert fixtures.loc[~own, "form_points"].isna().all()


def test_earlier_results_give_one_club_s_home_its_ambition_but_no_table(tmp_path, whole):
    fixtures = build(tmp_path, games_of("Town 03", NOW), EARLIER)[0]
    assert fixtures[TABLE].isna().all(axis=None)
    last_season = [rows.query("team == 'Town 03'")["last_season_position"].tolist() for rows in (fixtures, whole)]
    assert last_season[0] == last_season[1]


def test_a_season_that_the_home_joins_late_has_no_table(tmp_path):
    late = NOW.assign(gameweek=NOW.index // 5 + 1).tail(30)
    assert build(tmp_path, late)[0][TABLE].isna().all(axis=None)
    assert build(tmp_path, late, [NOW])[0][TABLE].notna().all(axis=None)


def test_a_cup_round_that_cannot_be_told_gets_the_median(tmp_path):
    fixtures = with_pressure(build(tmp_path, NOW.head(2).assign(stage=[None, "final"]), is_cup=True)[0])
    assert (
        fixtures.loc[fixtures["stage"].isna(), ["has_context", "pressure"]].to_numpy().tolist() == [[False, 0.625]] * 2
    )


def test_the_order_of_the_matches_changes_nothing(tmp_path, whole):
    assert_frame_equal(
        build(tmp_path, NOW.sample(frac=1, random_state=0), [*EARLIER, NOW])[0], whole, check_dtype=False
    )
