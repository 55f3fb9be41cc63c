"""A home as release 0.1 stored it. The records are written out here, so that they cannot change with the code."""

import json
import os
import sys

import pytest

from footy_dagster.control.tables import TRACKED_MATCHES
from footy_dagster.defs.pitch_value import pitch_value_model
from footy_dagster.defs.tracking import tracking
from footy_dagster.sources import inbox, intake, removal
from footy_dagster.sources.inventory import inventory
from footy_dagster.sources.library import batches, raw_files
from footy_dagster.sources.tracking.catalogue import find_matches
from footy_dagster.storage.home import Home
from tests.steps import materialise
from tests.tracking.scripted import write_metrica

RESULTS = "Date,HomeTeam,AwayTeam,FTHG,FTAG\n2020-09-12,Ayton,Beeford,{},0\n"


def store(folder, origin, kind, simulated=False, refused=()):
    kinds = {file.name: kind for file in sorted(folder.iterdir())}
    refused = dict.fromkeys(refused, "is empty")
    sources = {name: f"{origin}/{name}" for name in kinds | refused}
    record = {"origin": origin, "simulated": simulated, "kinds": kinds, "refused": refused, "sources": sources}
    (folder / ".added.json").write_text(json.dumps(record, indent=1))


def store_results(folder, name, origin, **more):
    folder.mkdir(parents=True)
    (folder / name).write_text(RESULTS.format(int(folder.name[:4])))
    store(folder, origin, "results", **more)


@pytest.fixture
def home(tmp_path):
    raw, dropped = tmp_path / "raw", tmp_path / "inbox" / "season.csv"
    (tmp_path / "format-version").write_text("1\n")
    store_results(raw / "0001-simulated-league-1", "simulated-season-2020-2021.csv", "built/demo", simulated=True)
    store_results(raw / "0002-inbox", "season.csv", "inbox", refused=["empty.csv"])
    # Adding a match's files one by one left its earlier folders empty.
    (raw / "0003-game").mkdir()
    store(raw / "0003-game", "/data/game", "metrica tracking")
    write_metrica(raw / "0004-game")
    store(raw / "0004-game", "/data/game", "metrica tracking")
    dropped.parent.mkdir()
    dropped.write_text(RESULTS.format(2))
    dropped.with_name("empty.csv").touch()
    taken = {file.name: [file.stat().st_size, file.stat().st_mtime_ns] for file in dropped.parent.iterdir()}
    (raw / ".inbox.json").write_text(json.dumps(taken))
    return Home.at(tmp_path)


def stored(home):
    return {file: file.read_bytes() for file in home.raw.glob("0*/*")}


def test_it_opens_whole_and_unchanged(home):
    before = stored(home)
    assert inbox.waiting(home) == inbox.take(home) == []
    assert [file.parent.name for file in raw_files(home)] == ["0002-inbox", "0004-game", "0004-game"]
    assert inventory(batches(home))[1]["file"].tolist() == ["0002-inbox/empty.csv"]
    (match,), problems = find_matches(raw_files(home))
    assert (match.match_id, problems) == ("metrica-game-1-ae5dd325", [])
    assert intake.add(home, [home.inbox / "season.csv"]).unchanged == 1
    removal.remove(home, removal.select(home, ["/data/game", "0002-inbox"]))
    assert inbox.take(home) == []
    removal.undo(home)
    assert stored(home) == before


def test_what_it_built_is_made_again(home):
    old = {
        "stamps/files_and_settings/all.json": {},
        "models/pitch_value/training.json": {"version": "ffee06ac83ea15d1", "matches": ["metrica-game-1 9263174"]},
        "tensors/metrica-game-1.zarr/zarr.json": {},
    }
    for name, record in old.items():
        (home.built / name).parent.mkdir(parents=True)
        (home.built / name).write_text(json.dumps(record))
    before = stored(home)
    store = materialise(home, [tracking, pitch_value_model])
    assert store.parts(TRACKED_MATCHES) == ["metrica-game-1-ae5dd325"]
    assert not (home.built / "tensors").exists()
    assert stored(home) == before


def test_real_files_that_it_took_for_simulated_count_again(home):
    store_results(home.raw / "0005-simulated-xg", "season.csv", "/data/simulated-xg", simulated=True)
    assert raw_files(home)[-1].parent.name == "0005-simulated-xg"


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS allows no such names")
def test_a_name_that_is_not_utf8_is_mended(home):
    store_results(home.raw / "0005-data", os.fsdecode(b"\xe9t\xe9.csv"), "/data")
    inbox.take(home)
    assert raw_files(home)[-1].read_text() == RESULTS.format(5)
    assert inventory(batches(home))[0]["file"].iloc[-1] == "0005-data/~e9t~e9.csv"
