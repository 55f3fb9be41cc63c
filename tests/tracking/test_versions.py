"""Corrections, cut-off copies, duplicates, and files that come one at a time under last week's names."""

import shutil
from itertools import permutations

import numpy as np
import pytest

from footy_dagster.demo.tracking import write_tracked_match
from footy_dagster.sources import intake
from footy_dagster.sources.events import find_sources
from footy_dagster.sources.library import raw_files
from footy_dagster.sources.tracking import newest
from footy_dagster.sources.tracking.catalogue import find_matches
from footy_dagster.sources.tracking.newest import read_newest
from footy_dagster.storage.home import Home
from tests.providers.homes import SAMPLES
from tests.tracking.scripted import seen, write_metrica, write_skillcorner

NAMES = ("home.csv", "away.csv", "events.csv")


@pytest.fixture
def home(tmp_path):
    return Home.at(tmp_path / "home")


@pytest.fixture(scope="module")
def weeks(tmp_path_factory):
    """Each week's files by name."""
    folder = tmp_path_factory.mktemp("weeks")
    games = (write_tracked_match(folder, seed=seed, minutes=0.6, frame_rate=5) for seed in range(3))
    return [{name: file.read_bytes() for name, file in zip(NAMES, files, strict=True)} for files in games]


def drop(home, files, *names):
    for name in names or files:
        file = home.root.parent / "drop" / name
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(files[name])
        intake.add(home, [file])


def built(home):
    """The sums of each match's positions and of its events' frames, by id; and all faults."""
    matches, faults = find_matches(raw_files(home))
    found = {}
    for files in matches:
        match, passed_over = read_newest(files)
        events = None if match.events is None else match.events["row"].sum()
        found[files.match_id] = match.positions[match.seen].sum(), events
        faults += passed_over
    return found, [f"{fault.file.name} {fault.problem}" for fault in faults]


@pytest.fixture(scope="module")
def alone(weeks, tmp_path_factory):
    homes = [Home.at(tmp_path_factory.mktemp("alone") / "home") for _ in weeks]
    return [drop(home, week) or built(home)[0] for home, week in zip(homes, weeks, strict=True)]


def without_events(matches):
    return {match_id: (positions, None) for match_id, (positions, _) in matches.items()}


@pytest.mark.parametrize("order", list(permutations(NAMES)), ids=" ".join)
def test_each_week_is_a_match_of_its_own_at_every_step(home, weeks, alone, order):
    drop(home, weeks[0], *order)
    for name in order:
        drop(home, weeks[1], name)
        assert built(home)[0].items() >= alone[0].items()
    drop(home, weeks[2], *order[::-1])
    assert built(home) == (alone[0] | alone[1] | alone[2], [])
    assert len(find_sources(raw_files(home))) == 3


def test_a_week_without_events_is_given_neither_last_weeks_nor_next_weeks(home, weeks, alone):
    drop(home, weeks[0])
    drop(home, weeks[1], "away.csv", "home.csv")
    assert built(home) == (alone[0] | without_events(alone[1]), [])
    drop(home, weeks[2], *NAMES[::-1])
    assert built(home) == (alone[0] | without_events(alone[1]) | alone[2], [])


def test_where_the_ball_says_nothing_the_order_of_arrival_pairs_the_files(home, tmp_path):
    for frames in (4, 6):
        files = write_metrica(tmp_path, home_x=frames / 20, frames=frames, events=[f"Home,PASS,,{frames},9,,,0,0,0,0"])
        drop(home, {file.name: file.read_bytes() for file in files[::-1]})
    matches, faults = built(home)
    assert (sorted(row for _, row in matches.values()), faults) == ([3, 5], [])


@pytest.mark.parametrize("corrected", [False, True])
@pytest.mark.parametrize("cut", ["in a line", "after a line"])
@pytest.mark.parametrize("name", NAMES)
def test_a_cut_off_file_of_lines_is_named_and_replaces_nothing(home, weeks, alone, name, cut, corrected):
    drop(home, weeks[0])
    lines = weeks[0][name].splitlines(keepends=True)
    part = b"".join(lines[: len(lines) * 2 // 3])[: -3 if cut == "in a line" else None]
    drop(home, {name: part.replace(b"\n", b"\r\n") if corrected else part})
    matches, (fault,) = built(home)
    assert matches == alone[0]
    assert fault.startswith(name)
    drop(home, weeks[0], name)
    assert built(home) == (alone[0], [])


def skillcorner(folder, number, x=0):
    files = write_skillcorner(folder, [[seen(1, x, 0), seen(2, number, 5)]] * 3, match_id=number)
    return {name: file.read_bytes() for name, file in zip(("match.json", "data.json"), files, strict=True)}


@pytest.mark.parametrize("name", ["match.json", "data.json"])
def test_a_cut_off_json_file_replaces_nothing_and_a_correction_does(home, tmp_path, name):
    files = skillcorner(tmp_path, 1)
    drop(home, files)
    before, _ = built(home)
    drop(home, {name: files[name][:-30]})
    matches, (fault,) = built(home)
    assert (matches, fault.partition(" ")[0]) == (before, name)
    drop(home, skillcorner(tmp_path, 1, x=10))
    assert built(home) == ({"skillcorner-1": (before["skillcorner-1"][0] + 30, None)}, [])


def test_a_cut_off_copy_of_a_shared_file_leaves_the_match(home):
    files, venue = (
        {file.name: file.read_bytes() for file in SAMPLES.glob("signality*")},
        "signality_venue_information.json",
    )
    drop(home, files)
    before, _ = built(home)
    drop(home, {venue: files[venue][:-30]})
    matches, (fault,) = built(home)
    assert (matches, fault.partition(" ")[0]) == (before, venue)


@pytest.mark.parametrize("order", list(permutations(["match.json", "data.json"])), ids=" ".join)
def test_metadata_and_tracking_come_week_after_week(home, tmp_path, order):
    for number in (1, 2, 3):
        drop(home, skillcorner(tmp_path, number), *order)
    # Three frames of two players, from the corner of a pitch of 100 x 60.
    assert built(home) == ({f"skillcorner-{n}": (3 * (165 + n), None) for n in (1, 2, 3)}, [])


@pytest.mark.parametrize("first", ["whole", "cut off"])
def test_a_correction_is_not_taken_for_the_tracking_of_next_weeks_metadata(home, tmp_path, monkeypatch, first):
    def week(number, x):
        ball = np.random.default_rng(number).uniform(-25, 25, 30).repeat(10)
        frames = [[seen(1, x, 0), seen(2, 0, 0), seen(55, place, 0)] for place in ball]
        files = write_skillcorner(tmp_path, frames, match_id=number)
        return {name: file.read_bytes() for name, file in zip(("match.json", "data.json"), files, strict=True)}

    (stale := home.built / "answers" / "another-version").mkdir(parents=True)
    drop(home, week(1, x=0) | ({"data.json": week(1, x=10)["data.json"][:-30]} if first == "cut off" else {}))
    drop(home, week(1, x=10), "data.json")
    drop(home, week(2, x=20), "match.json")
    # 300 frames of two players, from the corner of a pitch of 100 x 60.
    corrected = {"skillcorner-1": (300 * 170, None)}
    assert built(home)[0] == corrected
    drop(home, week(2, x=20), "data.json")
    assert built(home) == (corrected | {"skillcorner-2": (300 * 180, None)}, [])
    assert not stale.exists()
    monkeypatch.delattr(newest, "_plays_alike")
    assert len(built(home)[0]) == 2


def test_next_weeks_tracking_is_no_correction_but_a_turned_pitch_is(home, tmp_path):
    def tracking(seed, turn=1):
        ball = np.random.default_rng(seed).uniform(-25, 25, (310, 1)).repeat(10) * turn
        files = write_skillcorner(tmp_path, [[seen(1, turn, 0), seen(2, 5, 5), seen(55, x, 0)] for x in ball])
        return {file.name: file.read_bytes() for file in files}

    drop(home, tracking(1))
    before, _ = built(home)
    drop(home, tracking(2, turn=-1))
    matches, (fault,) = built(home)
    assert (matches, "has the ball elsewhere" in fault) == (before, True)
    drop(home, tracking(1, turn=-1))
    assert built(home) == ({"skillcorner-7": (before["skillcorner-7"][0] - 2 * 3100, None)}, [])


@pytest.mark.parametrize("folder", ["first", "second"])
def test_a_duplicate_of_the_tracking_is_no_second_match_under_other_metadata(home, tmp_path, folder):
    for number, place in ((1, "first"), (2, folder)):
        write_skillcorner(tmp_path / place, [[seen(1, 0, 0), seen(2, 5, 5)]], match_id=number)
        intake.add(home, [tmp_path / place])
    matches, (fault,) = built(home)
    assert list(matches) == ["skillcorner-1"]
    assert fault.startswith("2_match_data.json comes with the positions of")


def test_a_copy_of_the_home_pairs_the_files_as_the_home_does(home, weeks, tmp_path):
    for week in weeks[:2]:
        drop(home, week, *NAMES[::-1])
    assert built(Home.at(shutil.copytree(home.root, tmp_path / "copy"))) == built(home)
