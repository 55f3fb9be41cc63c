"""Spreadsheets that are added again under one name: corrections replace mistakes, and nothing else is lost."""

import pytest

from footy_dagster.sources import club_inputs, intake
from footy_dagster.storage.home import Home
from tests.pregame.leagues import club_names, season

HEADERS = {
    "results": "date,home_team,away_team,home_goals,away_goals",
    "rivalries": "team,rival",
    "coaches": "appointed,team,coach",
    "squad_value": "date,team,squad_value",
    "attendance": "date,home_team,attendance",
}
GAMES = ["2017-08-11,Ash,Elm,4,3", "2017-08-12,Oak,Yew,0,2", "2017-08-13,Fir,Box,2,3"]


@pytest.fixture
def add(tmp_path):
    """Adds each list of lines, or text, as the same file. Gives the rows that stand as lines, and the problems."""
    home = Home.at(tmp_path / "home")
    home.create()

    def add_versions(kind, *versions, folder="drop"):
        file = tmp_path / folder / "sheet.csv"
        file.parent.mkdir(exist_ok=True)
        for lines in versions:
            body = lines if isinstance(lines, str) else "".join(f"{line}\n" for line in lines)
            file.write_text(f"{HEADERS[kind]}\n{body}")
            intake.add(home, [file])
        files = club_inputs.sheets(home)
        inputs = club_inputs.read_own_results(files) | club_inputs.read_own_facts(files)
        rows = inputs.get(kind).drop(columns=["line", "path", "source"])
        return rows.to_csv(index=False, header=False, float_format="%g").split(), [why for _, why in inputs.problems]

    return add_versions


@pytest.mark.parametrize(
    ("kind", "wrong", "right"),
    [
        ("results", ["2017-08-11,Ash,Elk,4,3", "2017-08-12,Yew,Oak,2,0", "2071-08-13,Fir,Box,2,3"], GAMES),
        ("results", [*GAMES[:2], "2017-08-13,Fur,Fox,2,3"], GAMES),
        ("results", [game.replace("2017", "2016") for game in GAMES], GAMES),
        ("results", ["soon,Ash,Elm,4,3"], GAMES),
        ("rivalries", ["Ash,Elm", "Oak,Fir", "Box,Yew"], ["Ash,Elm", "Oak,Yew"]),
        ("rivalries", ["Ash,Elm"], ["Oak,Yew"]),
        ("coaches", ["2016-11-30,Ash,Sam"], ["2017-11-30,Ash,Sam"]),
        ("squad_value", ["2017-07-01,Ash,5", "2017-07-01,Elk,7"], ["2017-07-01,Ash,50", "2017-07-01,Elm,7"]),
        ("attendance", ["2017-08-11,Elk,900"], ["2017-08-11,Elm,900"]),
    ],
)
def test_a_corrected_file_keeps_none_of_its_mistakes(add, kind, wrong, right):
    assert add(kind, wrong, right) == (right, [])


def test_weekly_and_yearly_files_that_share_a_name_lose_nothing(add):
    last, now = (season(club_names(6, "T"), year).replace(" ", "", regex=True) for year in (2018, 2019))
    lines = [games.to_csv(index=False, header=False).split() for games in (last, now)]
    # Each weekly file repeats the round before.
    weeks = [lines[1][max(start - 3, 0) : start + 3] for start in range(0, 30, 3)]
    assert add("results", lines[0], *weeks) == (lines[0] + lines[1], [])


@pytest.mark.parametrize(
    ("kind", "first", "second"),
    [
        ("results", GAMES, ["2017-08-11,Lyon,Metz,4,3", "2017-08-12,Nice,Caen,0,2"]),
        ("squad_value", ["2017-07-01,Ash,5"], ["2018-07-01,Ash,5"]),
        ("attendance", ["2017-08-11,Ash,900"], ["2017-08-25,Ash,900"]),
        ("rivalries", ["Ash,Elm", "Oak,Yew", "Fir,Box"], ["Lyon,Metz"]),
    ],
)
def test_a_file_about_other_things_replaces_nothing(add, kind, first, second):
    assert add(kind, first, second) == (first + second, [])


def test_a_file_from_another_folder_is_no_newer_version(add):
    add("rivalries", ["Ash,Elm"])
    assert add("rivalries", ["Ash,Oak"], folder="other") == (["Ash,Elm", "Ash,Oak"], [])


@pytest.mark.parametrize(
    ("kind", "whole", "cut"),
    [
        ("rivalries", ["Ash,Elm", "Oak,Yew", "Fir,Box"], "Ash,Box\nOak,Y"),
        ("results", ["2017-08-11,Ash,Elm,4,10"], "2017-08-11,Ash,Elm,4,1"),
        ("results", GAMES, "2017-08-11,Ash,Elm,0,0\n2017-08-12,Oa"),
    ],
)
def test_a_cut_off_file_replaces_nothing(add, kind, whole, cut):
    rows, [problem] = add(kind, whole, cut)
    assert rows == whole
    assert "cut off" in problem


def test_a_result_in_the_future_is_named_and_left_out(add):
    problem = "Results left out for a date in the future: 1, from line 3, 2171-08-13"
    assert add("results", [GAMES[0], "2171-08-13,Fir,Box,2,3"]) == (GAMES[:1], [problem])
