"""Faults that were reported of real files, each for every layout that can have it."""

import copy
import gzip
import re
from dataclasses import replace

import pytest

from footy_dagster.errors import FootyError
from footy_dagster.sources import intake
from footy_dagster.sources.events import match
from footy_dagster.sources.events.feeds import impect as impect_reader
from tests.providers import writers
from tests.providers.homes import save
from tests.providers.script import EVENTS, LENGTHS, Event
from tests.providers.test_fields import read
from tests.providers.writers import WRITERS
from tests.providers.writers.shapes import element

PLAYER = "split_part(player_id, '-', 2)::int"


def with_events(*more, events=EVENTS):
    return sorted([*events, *more], key=lambda event: (event.period, event.seconds))


def rows(folder, files, table="events"):
    """A table as the files give it, whichever way their events are converted."""
    tables = read(folder, files)
    found = tables.get(table) or tables["recorded_actions"]
    return [
        row | {"play_order": None} for row in sorted(found, key=lambda row: (row["period"], row.get("play_order", 0)))
    ]


def contents(folder, files):
    return {name: sorted(map(str, found)) for name, found in read(folder, files).items()}


def edited(files, pattern, replacement):
    """XML files, with the first match of the pattern in each replaced."""
    changed = {name: re.sub(pattern, replacement, text, count=1) for name, text in files.items()}
    assert changed != files
    return changed


def each_event_twice(files):
    files = copy.deepcopy(files)
    for name, content in files.items():
        if isinstance(content, str):
            files[name] = re.sub(r"<Event .*?</Event>", r"\g<0>\g<0>", content)
        elif isinstance(content, dict):
            holder = content.get("liveData", content)
            holder |= {key: holder[key] * 2 for key in ("event", "events") if key in holder}
        elif "events" in name:
            files[name] = content * 2
    return files


@pytest.mark.parametrize("layout", WRITERS)
def test_a_repeated_event_counts_once_with_its_own_id_or_a_new_one(tmp_path, layout):
    write = WRITERS[layout]
    once = rows(tmp_path, write())
    assert rows(tmp_path / "same", each_event_twice(write())) == once
    assert rows(tmp_path / "new", write(with_events(EVENTS[4]))) == once


@pytest.mark.parametrize(
    ("layout", "pattern", "deletion"),
    [
        ("opta", r'(<Event \S+ )type_id="16"(.*?</Event>)', r'\g<0>\1type_id="43"\2'),
        ("sportec", r"(<Event [^>]*>)<ShotAtGoal[^>]*><SuccessfulShot/>.*?</Event>", r"\g<0>\1<Delete/></Event>"),
    ],
)
def test_a_goal_that_is_deleted_later_counts_for_nothing(tmp_path, layout, pattern, deletion):
    found = rows(tmp_path, edited(WRITERS[layout](), pattern, deletion))
    assert [row["period"] for row in found if row["kind"] == "shot" and row["result"] == "success"] == [3, 4]


@pytest.mark.parametrize("layout", WRITERS)
def test_players_without_an_id_are_nobody(tmp_path, layout):
    def blank(value):
        if isinstance(value, dict):
            return {key: blank(child) for key, child in value.items()}
        return (
            list(map(blank, value)) if isinstance(value, list) else None if value in (103, 111, "103", "111") else value
        )

    files = {
        name: re.sub(r'="p?1(03|11)"', '=""', content) if isinstance(content, str) else blank(content)
        for name, content in WRITERS[layout]().items()
    }
    tables = read(tmp_path, files)
    assert len(rows(tmp_path, files)) == len(rows(tmp_path / "whole", WRITERS[layout]()))
    ids = {
        value for found in tables.values() for row in found for key, value in row.items() if key.startswith("player_")
    }
    assert [own for own in ids if own and not re.search(r"-[12]\d\d$", own)] == []


@pytest.mark.parametrize("layout", ["statsbomb", "opta", "sportec", "impect", "wyscout_open"])
def test_minutes_add_up_when_a_player_is_replaced_and_comes_back(club, layout):
    away = Event(2, 270, 106, "substitution", other=114), Event(2, 2070, 114, "substitution", other=106)
    club.add(WRITERS[layout](with_events(*away))).build()
    played = dict(club.rows(f"select {PLAYER}, sum(elapsed_off - elapsed_on) from appearances group by all"))
    assert (played[106], played[114]) == (sum(LENGTHS.values()) - 1800, 1800)
    assert [finding for finding in club.unusual if "minutes" in finding or "pitch" in finding] == []


def opta_event(kind, player, minute, second=0, stamp=None, **more):
    row = {"type_id": kind, "period_id": 1, "min": minute, "sec": second, "team_id": player // 100, "x": 50, "y": 50}
    return element("Event", **row, player_id=player, timestamp=f"2021-03-06T15:{minute:02}:{stamp or '00'}", **more)


def opta_with(*events):
    return edited(writers.opta(), "</Game>", "".join(events) + "</Game>")


def test_optas_changes_count_in_any_order_and_an_injured_player_returns(club):
    changes = [(18, 205, 10), (18, 206, 10), (19, 212, 10), (19, 213, 10), (21, 207, 22), (20, 207, 20)]
    club.add(opta_with(*(opta_event(*change) for change in changes))).build()
    played = dict(club.rows(f"select {PLAYER}, sum(elapsed_off - elapsed_on) / 60 from appearances group by all"))
    assert [played[player] for player in (205, 206, 212, 213, 207)] == [10, 10, 113, 113, 121]


def test_within_a_second_of_optas_clock_the_files_order_rules(tmp_path):
    shot, save_, late = (
        opta_event(15, 109, 30, 0, "00.400"),
        opta_event(10, 201, 30, 0, "00.200"),
        opta_event(12, 202, 29, 58, "20"),
    )
    found = [(row["kind"], row["seconds"]) for row in rows(tmp_path, opta_with(shot, save_, late))]
    assert [row for row in found if 1790 < row[1] < 1810] == [
        ("clearance", 1798),
        ("shot", 1800.4),
        ("keeper_save", 1800.2),
    ]


def test_a_known_name_is_the_short_name(tmp_path):
    files = edited(writers.opta(), "<Last>Player101", r"<Known>Sammy</Known>\g<0>")
    [player] = [row for row in read(tmp_path, files)["players"] if row["player_id"] == "opta-101"]
    assert (player["player"], player["full_name"]) == ("Sammy", "Sam Player101")


def test_an_ma1_may_list_several_matches(tmp_path):
    files = writers.statsperform()
    other = {"matchInfo": {"id": "xyz"}, "liveData": {"lineUp": []}}
    listed = files | {"ma1.json": {"match": [files["ma1.json"], other]}}
    assert read(tmp_path / "listed", listed) == read(tmp_path, files)


def test_an_ma3_alone_has_its_line_ups_in_its_events(tmp_path):
    ma3 = writers.statsperform()["ma3.json"]
    lists = {30: "101, 102, 112", 44: "1, 2, 5", 131: "1, 2, 0"}
    qualifiers = [{"qualifierId": number, "value": value} for number, value in lists.items()]
    ma3["liveData"]["event"].append({"typeId": 34, "periodId": 16, "contestantId": "1", "qualifier": qualifiers})
    starters = [row["player_on"] for row in read(tmp_path, {"ma3.json": ma3})["lineup_changes"] if row["seconds"] == 0]
    assert starters == ["statsperform-101", "statsperform-102"]


def test_an_infraction_that_is_neither_a_foul_nor_a_card_is_nothing(tmp_path):
    files = writers.wyscout_v3()
    events = files["77.json"]["events"]
    events.insert(6, events[5] | {"id": 999, "type": {"primary": "infraction", "secondary": []}, "shot": None})
    assert rows(tmp_path, files) == rows(tmp_path / "whole", writers.wyscout_v3())


def test_a_sportec_touch_is_an_interception_after_an_opponents_pass_and_a_bad_touch_after_a_teammates(club):
    def touch(player, second):
        time = f"2021-03-06T15:00:{second:02}+00:00"
        action = element("OtherBallAction", Team=player // 100, Player=player)
        return element("Event", action, EventId=f"t{second}", EventTime=time, **{"X-Position": 40, "Y-Position": 30})

    club.add(edited(writers.sportec(), "<Event ", touch(203, 1) + touch(105, 4) + touch(206, 8) + r"\g<0>")).build()
    assert club.rows(
        f"select {PLAYER}, action_type, result from actions where period = 1 and seconds in (1, 4, 8)"
    ) == [
        (203, "interception", "fail"),
        (105, "bad_touch", "fail"),
    ]


@pytest.mark.parametrize(
    ("touched", "expected"), [("01.4", ["tackle"]), ("02.6", ["tackle"]), ("00.5", ["interception", "tackle"])]
)
def test_a_sportec_tackle_counts_once_whether_its_touch_comes_before_or_after(club, touched, expected):
    def event(second, action):
        time = f"2021-03-06T15:00:{second}+00:00"
        return element("Event", action, EventId=f"t{second}", EventTime=time, **{"X-Position": 40, "Y-Position": 30})

    duel = element("TacklingGame", WinnerTeam=2, Winner=203, LoserTeam=1, Loser=105, WinnerRole="withoutBallControl")
    added = event(touched, element("OtherBallAction", Team=2, Player=203)) + event("02.0", duel)
    club.add(edited(writers.sportec(), "<Event ", added + r"\g<0>")).build()
    found = club.rows(f"select action_type from actions where period = 1 and seconds < 3 and {PLAYER} = 203")
    assert [kind for (kind,) in found] == expected


def test_two_tackles_beside_one_take_on_keep_their_order(club):
    files = writers.statsbomb()
    events = files["events/7298.json"]
    [first] = [event for event in events if event["type"]["name"] == "Dribbled Past"]
    events.insert(first["index"] + 1, first | {"id": "second", "index": first["index"] + 1, "player": {"id": 201}})
    found = (
        club.add(files).build().rows(f"select action_type, {PLAYER} from actions where seconds = 9 order by action_id")
    )
    assert found == [("take_on", 111), ("tackle", 202), ("tackle", 201)]


def test_statsbombs_events_keep_their_order_without_an_index(club):
    files = writers.statsbomb()
    before = club.add(files).build().rows("from actions")
    files["events/7298.json"][5]["index"] = None
    assert club.add(files).build().rows("from actions") == before


def test_a_red_card_at_half_time_ends_a_players_minutes(club):
    card = element("Event", element("Q", qualifier_id=33), type_id=17, period_id=10, min=45, team_id=1, player_id=106)
    club.add(opta_with(card)).build()
    assert club.column("select elapsed_off from appearances where player_id = 'opta-106'") == [LENGTHS[1]]


@pytest.mark.parametrize("layout", ["wyscout_v2", "wyscout_v3"])
def test_wyscouts_placeholders_for_nothing_are_nothing(tmp_path, layout):
    files = WRITERS[layout]()
    whole = contents(tmp_path / "whole", files)
    files["77.json"]["coaches"] = []
    files["77.json"]["players"][1][0]["player"]["birthDate"] = "0000-00-00"
    assert contents(tmp_path, files) == whole

    files["77.json"]["match"]["teamsData"][1]["score"] = None
    assert [row["match_id"] for row in read(tmp_path / "bare", files)["bare_matches"]] == ["wyscout-77"]


def test_wyscouts_lists_may_come_under_their_names(tmp_path):
    files = writers.wyscout_open()
    wrapped = {f"{kind}.json": {kind: files[f"{kind}.json"]} for kind in ("competitions", "teams", "players")}
    assert contents(tmp_path / "wrapped", files | wrapped) == contents(tmp_path, files)


def test_a_mirrored_pass_of_wyscouts_v3_is_turned(tmp_path):
    def played(keeper_at, received_at):
        back, on = Event(1, 104, 203, "pass", (40, 20), keeper_at), Event(1, 110, 205, "pass", (30, 50), (40, 50))
        files = writers.wyscout_v3(with_events(back, Event(1, 107, 201, "pass", keeper_at, received_at), on))
        return [(row["start_x"], row["end_x"]) for row in rows(tmp_path, files) if 103 < row["seconds"] < 111]

    assert played((94.5, 34), (30, 50)) == played((10.5, 34), (30, 50)) == [(40, 10.5), (10.5, 30), (30, 40)]


@pytest.mark.parametrize("fault", [KeyError, AttributeError, ValueError])
def test_a_fault_of_our_own_fails_the_build_and_is_not_held_against_the_file(club, monkeypatch, fault):
    def broken(*arguments, **named):
        raise fault("ours")

    club.add(writers.impect())
    with monkeypatch.context() as patch:
        patch.setattr(*((impect_reader, "_event") if fault is KeyError else (match, "match_row")), broken)
        with pytest.raises(fault, match="ours"):
            club.build()
    assert not list(club.home.built.glob("*/ledger/*.parquet"))


@pytest.mark.parametrize("layout", ["statsbomb", "sportec", "wyscout_open"])
def test_cut_off_newer_copies_leave_the_match_and_are_named(club, layout):
    files = WRITERS[layout]()
    before = club.add(files).build().rows("from actions")
    changed = save(club.root / "changed", WRITERS[layout]([replace(EVENTS[0], player=110), *EVENTS[1:]]))
    [name] = [name for name in files if "events" in name]
    club.add({name: (changed / name).read_bytes()[:-300]}).build()
    assert club.rows("from actions") == before
    assert ["cut off" in problem for problem in club.problems] == [True]


def test_wyscout_files_without_their_teams_or_competitions_are_named(club):
    files = {name: content for name, content in writers.wyscout_open().items() if "Coast" in name}
    assert [problem[:56] for problem in club.add(files).build().problems] == [
        "events_Coast.json: No file names 2 of its teams, so ids ",
        "events_Coast.json: No file names Wyscout competition 5, ",
    ]


@pytest.mark.parametrize("layout", ["statsbomb", "opta"])
def test_gzipped_files_give_the_match(club, layout):
    folder = save(club.root / "whole", files := WRITERS[layout]())
    club.add({f"{name}.gz": gzip.compress((folder / name).read_bytes()) for name in files}).build()
    assert (club.problems, club.column("select count(*) from incidents where kind = 'goal'")) == ([], [3])


def test_optas_json_is_refused_by_its_name(club):
    folder = save(club.root / "drop", {"f24.json": [{"data": {"Games": {"Game": {"Event": []}}}}]})
    with pytest.raises(FootyError, match=r"f24\.json: is Opta's F24 or F9 as JSON"):
        intake.add(club.home, [folder])
