"""Many sources in one home: duplicates, corrections, bad files, and what a new file touches."""

import os
import shutil
from pathlib import Path

import pytest

from footy_dagster.sources import removal
from tests.providers import writers
from tests.providers.homes import save
from tests.providers.script import EVENTS
from tests.providers.writers.for_statsbomb import statsbomb, statsbomb_match
from tests.tracking.scripted import write_metrica

MATCHES = "select match_id from matches order by 1"
EVENTS_FILE = "events/7298.json"


def test_a_lone_events_file_builds_and_its_matches_file_completes_it(club):
    files = statsbomb()
    club.add({EVENTS_FILE: files.pop(EVENTS_FILE)}).build()
    assert club.rows("select competition, kickoff, home_goals, away_goals from matches") == [
        ("Unknown competition", None, 2, 2)
    ]
    assert club.column("select player from players where player_id = 'statsbomb-101'") == ["Sam Player101"]
    assert "No file gives the competition or the date" in club.problems[0]

    club.add(files).build()
    assert club.rows("select competition, stage from matches") == [("Coast Cup", "semi_final")]
    assert club.column("select player from players where player_id = 'statsbomb-101'") == ["Player101"]
    assert club.problems == []


def test_a_match_from_several_providers_counts_once_and_the_fuller_season_keeps_it(club):
    club.add(statsbomb() | statsbomb(number=7299, day="2021-03-13"), "one")
    for layout in ("opta", "impect", "wyscout_v2"):
        club.add(writers.WRITERS[layout](), layout)
    club.build()
    assert club.column(MATCHES) == club.column("select distinct match_id from actions order by 1")
    assert club.column(MATCHES) == ["statsbomb-7298", "statsbomb-7299"]
    assert ["same match as statsbomb-7298" in problem for problem in club.problems] == [True] * 3


def test_namesakes_with_the_same_score_on_the_same_day_are_two_matches(club):
    women = {name: text.replace("<Last>Player", "<Last>Other") for name, text in writers.opta().items()}
    assert len(club.add(statsbomb()).add(women, "women").build().column(MATCHES)) == 2


def test_a_renamed_copy_of_an_events_file_counts_once(club):
    files = statsbomb()
    club.add(files | {"events/cup tie [old].json": files[EVENTS_FILE]}).build()
    assert club.column(MATCHES) == ["statsbomb-7298"]
    assert club.problems[0].startswith("cup tie [old].json: This is the same match as statsbomb-7298")


def test_undated_clips_of_the_same_teams_and_length_are_two_matches(club, tmp_path):
    for game, x in ((1, 0.25), (2, 0.3)):
        events = [f"Reds,PASS,,5,10,Player1,Player1,{x},0.5,0.6,0.25"]
        files = write_metrica(tmp_path / "made", f"Game_{game}", home_x=x, frames=100, events=events)
        texts = {file.name: file.read_text().replace("0.75", str(1 - x)) for file in files}
        club.add({name: text.replace("Home", "Reds").replace("Away", "Blues") for name, text in texts.items()})
    assert club.build().rows("select home_team_id, count(*) from matches group by 1") == [("metrica-reds", 2)]


def test_a_duplicate_is_reported_and_a_file_that_is_carried_over_is_not(club):
    club.add(writers.opta()).build()
    [folder] = club.home.raw.glob("0*")
    shutil.copytree(
        folder,
        club.home.raw / "0002-drop",
        copy_function=lambda old, new: new.endswith(".xml") and os.link(old, new),
    )
    assert club.build().problems == []

    club.add(writers.opta(), "elsewhere").build()
    [problem] = club.problems
    assert "The match is in 0003-elsewhere/f24-8-2020-55-eventdetails.xml too" in problem
    assert club.column(MATCHES) == ["opta-55"]


@pytest.mark.parametrize("layout", ["statsbomb", "opta"])
def test_a_corrected_file_replaces_the_old_one(club, layout):
    write = writers.WRITERS[layout]
    assert len(club.add(write([event for event in EVENTS if event.seconds != 400])).build().problems) == 1
    assert club.add(write()).build().problems == []
    assert club.column("select count(*) from incidents where kind = 'goal'") == [3]


def test_a_new_match_day_reads_its_own_files_and_touches_its_own_season(club):
    def written():
        """The problems are one table for the whole home, and name each tiny match as unusual."""
        files = (file for file in club.home.tables.glob("*/*.parquet") if file.parent.name != "event_problems")
        return {file: file.stat().st_mtime_ns for file in files}

    club.add(statsbomb() | statsbomb(number=5, day="2019-09-01", season="2019/2020")).add(
        writers.impect([*EVENTS[:4]]), "other"
    )
    before = club.build() and written()
    club.add(statsbomb(number=7299, day="2021-03-13")).build()
    assert club.log == ["Read 3 of 3 event files", "Converting Coast Cup 2020/21"]
    assert {file.stem for file, time in written().items() if before.get(file) != time} == {"Coast%20Cup%202020%2F21"}
    assert club.build().log == []


def test_removing_a_source_takes_its_rows_and_its_cache(club):
    club.add(statsbomb()).build()
    removal.remove(club.home, removal.select(club.home, [str(club.root / "drop")]))
    assert club.build().column(MATCHES) == []
    assert not list((club.home.built / "event_cache").rglob("*.parquet"))


@pytest.mark.parametrize("layout", writers.WRITERS)
def test_a_cut_off_file_is_named_as_such_and_the_rest_builds(club, layout):
    club.add(statsbomb(number=1, day="2020-10-01"), "sound")
    files = writers.WRITERS[layout]()
    name = next(name for name in files if "event" in name or name in ("ma3.json", "77.json"))
    whole = (save(club.root / "whole", files) / name).read_bytes()
    club.add(files | {name: whole[: len(whole) // 2]}, "cut").build()
    assert club.column("select distinct match_id from actions") == ["statsbomb-1"]
    assert [problem.partition(":")[0] for problem in club.problems if "cut off" in problem] == [Path(name).name]


def test_a_cut_off_sheet_is_named_and_events_wait_for_a_missing_one(club):
    (events, f24), (sheet, f7) = writers.opta().items()
    assert club.add({events: f24}).build().problems == [f"{events}: waits for the match's F7 file"]
    [problem] = club.add({sheet: f7[:-200]}).build().problems
    assert f"needs {sheet}, which is empty, cut off or not XML" in problem
    assert club.add({sheet: f7}).build().problems == []


def test_a_bad_match_leaves_the_others_in_its_file(club):
    listed = [statsbomb_match(), statsbomb_match(2, score=(-1, 0)), statsbomb_match(3, day="never")]
    club.add(statsbomb() | {"matches/7298/1.json": listed}, "statsbomb")
    wyscout = writers.wyscout_open(score=(2, 2))
    wyscout["matches_Coast.json"][0]["dateutc"] = "2020-01-01 12:00:00"
    wyscout["events_Coast.json"].append(wyscout["events_Coast.json"][0] | {"matchId": 78, "eventSec": None})
    club.add(wyscout, "wyscout").build()
    assert club.column("select distinct match_id from actions order by 1") == ["statsbomb-7298", "wyscout-77"]
    assert club.column("select match_id from event_problems where problem not like 'Unusual: %' order by 1") == [
        "statsbomb-2",
        "statsbomb-3",
        "wyscout-78",
    ]


def test_the_events_of_another_match_are_left_out(club):
    listed = statsbomb_match() | {"away_team": {"away_team_id": 3, "away_team_name": "Others"}}
    club.add(statsbomb() | {"matches/7298/1.json": [listed]}).build()
    assert club.column("from actions") == []
    assert club.problems == [
        "7298.json: The events are left out, as Valley Rovers (statsbomb-2) has some and is not in the match."
    ]


def test_a_file_forced_on_a_provider_is_reported(club):
    [problem] = club.add({"notes.json": {"a": 1}}, provider="opta").build().problems
    assert problem == "notes.json: was added as a file of opta, but is empty or in none of its layouts"
