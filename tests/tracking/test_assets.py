import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from footy_dagster.actions.tables import ACTIONS, IDENTITIES, MATCHES, PERIODS, PLAYERS, TEAMS
from footy_dagster.control import read_control, tables
from footy_dagster.control.value import models
from footy_dagster.defs import cluster, people, pitch_value, tracking
from footy_dagster.demo.tracking import write_tracked_match
from footy_dagster.errors import FootyError
from footy_dagster.storage.home import Home
from footy_dagster.storage.models import Model
from footy_dagster.storage.store import Store
from tests.running import query
from tests.steps import call, materialise
from tests.tracking.scripted import seen, write_metrica, write_skillcorner

STEPS = [
    tracking.tracking,
    tracking.pitch_control,
    pitch_value.pitch_value_model,
    pitch_value.expected_threat_model,
    pitch_value.pitch_value,
    tracking.space,
    people.identities,
    tracking.action_links,
]


def build(home, **options):
    return materialise(home, STEPS, **options)


def written(home):
    files = home.tables.glob("*/metrica-*")
    return {file: file.stat().st_mtime_ns for file in files if file.is_file()}


def test_matches_are_built_once_rebuilt_by_a_setting_and_removed_with_their_files(tmp_path):
    home = Home.at(tmp_path)
    write_tracked_match(home.raw / "0001-good", seed=0, minutes=0.5)
    cut_off = write_metrica(home.raw / "0002-bad")[1]
    cut_off.write_text(cut_off.read_text()[:-12])
    store = build(home)
    (match_id,) = store.read(tables.TRACKED_MATCHES)["match_id"]
    assert list(store.read(tables.TRACKING_PROBLEMS)["file"]) == [f"0002-bad/{cut_off.name}"]
    control = read_control(match_id, 1, 750, home=home).control
    np.testing.assert_allclose(store.read(tables.FRAME_CONTROL)["home_share"], control.mean(axis=(1, 2)), atol=1e-6)
    assert "reference" in store.read(tables.PITCH_VALUE_METRICS)["trained_on"].item()

    before = written(home)
    build(home)
    assert written(home) == before

    home.settings_file.write_text('[control]\ncells = [21, 14]\nmodel = "spearman"\nvalue = "threat"')
    build(home)
    assert read_control(match_id, 1, home=home).control.max() > 0.99
    assert len(store.read(tables.PITCH_VALUE)) == 16 * 12
    positions = store.file(tables.TRACK_POSITIONS, match_id)
    assert written(home)[positions] == before[positions]

    shutil.rmtree(home.raw / "0001-good")
    build(home)
    assert not written(home)


def test_another_providers_actions_are_linked_and_an_untracked_player_is_reported(tmp_path):
    home = Home.at(tmp_path)
    frames = [[seen(1, -40, 0), seen(2, 30, 15), seen(55, 30 - n, 15)] for n in range(30)]
    metadata = write_skillcorner(home.raw / "0001-tracking", frames)[0]
    metadata.write_text(metadata.read_text().replace('"P2"', '"Smith"').replace("{", '{"date_time": "2024-03-02", ', 1))
    store, game = Store(home.tables), {"match_id": "other-1", "competition": "League", "season": "2024"}
    kick = game | {
        "period": 2,
        "team_id": "s",
        "action_type": "pass",
        "start_x": 21,
        "start_y": 17,
        "end_x": 94.5,
        "end_y": 34,
    }
    for table, rows in {
        MATCHES: [game | {"kickoff": "2024-03-02 15:00", "home_team_id": "n", "away_team_id": "s"}],
        PERIODS: [game | {"period": 2}],
        TEAMS: [{"team_id": "n", "team": "North FC"}, {"team_id": "s", "team": "South FC"}],
        PLAYERS: [{"player_id": "smith", "player": "J. Smith"}, {"player_id": "jones", "player": "A. Jones"}],
        ACTIONS: [
            kick | {"action_id": n, "seconds": 1 + n, "player_id": who} for n, who in enumerate(["smith", "jones"])
        ],
    }.items():
        store.write(table, pd.DataFrame([dict.fromkeys(table.columns) | row for row in rows]), "League 2024")
    link = build(home).read(tables.ACTION_LINKS).iloc[0]
    assert tuple(link[["frame", "linked_by", "tracked_player_id"]]) == (
        0,
        "clock and ball",
        "skillcorner-102",
    )
    assert tuple(link[["start_control", "target_control"]]) == pytest.approx((0.7311, 0.2689), abs=1e-3)
    assert store.read(tables.LINK_PROBLEMS)["problem"].item().startswith("1 actions of other-1 are unmatched")

    known = store.read(IDENTITIES)
    store.write(IDENTITIES, pd.concat([known, known[:1].assign(provider_id="stranger", id="stranger")]))
    assert call(tracking.action_links, home) == []
    store.write(IDENTITIES, known.replace({"id": {"smith": "jones"}}))
    assert len(call(tracking.action_links, home)) == 1
    assert list(store.read(tables.ACTION_LINKS)["tracked_player_id"].isna()) == [True, False]


def write_rows(store, table, part, **row):
    store.write(table, pd.DataFrame([dict.fromkeys(table.columns) | row]), part)


def test_pitch_value_is_learned_again_as_the_matches_double_until_it_has_enough(tmp_path, monkeypatch):
    home, fits = Home.at(tmp_path), []
    store = Store(home.tables)
    monkeypatch.setattr(models, "fit_learned", lambda matches, *_: fits.append(len(matches)))
    monkeypatch.setattr(models, "ENOUGH_MATCHES", 4)
    for match in "abcdefghi":
        write_rows(store, tables.TRACKED_MATCHES, match, match_id=match, coverage="full", live_seconds=720)
        write_rows(store, tables.TRACK_POSITIONS, match)
        materialise(home, [pitch_value.pitch_value_model])
    assert fits == [1, 2, 4]
    write_rows(store, tables.TRACKED_MATCHES, "a", match_id="a", coverage="broadcast", live_seconds=720)
    materialise(home, [pitch_value.pitch_value_model])
    materialise(home, [pitch_value.pitch_value_model], refit=True)
    assert fits == [1, 2, 4, 8, 8]


@pytest.mark.parametrize("tracked", [False, True])
def test_new_events_refit_xt_only_until_a_tracked_match_is_measured_with_it(tmp_path, monkeypatch, tracked):
    home = Home.at(tmp_path)
    store = Store(home.tables)
    monkeypatch.setattr(models, "FEWEST_THREAT_MATCHES", 2)
    for table in (tables.TRACKED_MATCHES, tables.SPACE_SPELLS) if tracked else ():
        write_rows(store, table, "t")
    fits, threat = [], Model(home.models / pitch_value.THREAT)
    for match in "abc":
        write_rows(store, ACTIONS, match, match_id=match)
        materialise(home, [pitch_value.expected_threat_model])
        fits.append(len(threat.record["matches"]))
    assert fits == ([0, 0, 0] if tracked else [0, 2, 3])
    materialise(home, [pitch_value.expected_threat_model], refit=True)
    assert threat.trained_on == "this home's 3 matches"


def test_the_demos_tracked_match_has_space_by_pressure_band(demo_home):
    ((whole, banded),) = query(
        demo_home,
        """select sum(minutes_seen) filter (pressure_band = 'all'),
            sum(minutes_seen) filter (pressure_band != 'all')
        from player_space_by_band""",
    )
    assert banded == pytest.approx(whole)
    assert query(demo_home, "select simulated, has_events from matches where has_tracking") == [(True, True)]
    assert query(demo_home, "select count(*) from positions") == query(
        demo_home, "select 22 * count(*) from team_control"
    )


@pytest.fixture
def scheduler():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as local:
        yield local


def test_a_cluster_that_loses_a_worker_builds_what_a_local_build_does(tmp_path, scheduler):
    local, shared = Home.at(tmp_path / "local"), Home.at(tmp_path / "shared")
    for seed in range(3):
        write_tracked_match(local.raw / "0001-simulated", seed=seed, minutes=0.5)
    shutil.copytree(local.raw, shared.raw)
    build(local)

    command = [
        sys.executable,
        "-m",
        "distributed.cli.dask_worker",
        scheduler.scheduler_address,
        "--no-nanny",
        "--nthreads=1",
    ]
    command += ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", f"--local-directory={tmp_path}"]
    workers = {name: subprocess.Popen([*command, f"--name={name}"], stderr=subprocess.DEVNULL) for name in "ab"}
    try:
        scheduler.wait_for_workers(2, timeout=120)
        with ThreadPoolExecutor(1) as pool:
            building = pool.submit(build, shared, cluster=scheduler.scheduler_address)
            while not (busy := [w.name for w in list(scheduler.scheduler.workers.values()) if w.processing]):
                assert not building.done(), building.result()
                time.sleep(0.005)
            workers[busy[0]].kill()
            building.result()
    finally:
        for worker in workers.values():
            worker.kill()
            worker.wait()

    def contents(home):
        files = home.tables.glob("*/*")
        return {file.relative_to(home.root): file.read_bytes() for file in files}

    assert len(Store(shared.tables).parts(tables.FRAME_CONTROL)) == 3
    assert contents(shared) == contents(local)


def test_a_cluster_without_workers_is_an_error_and_not_a_wait(tmp_path, scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "WAIT_SECONDS", 1)
    with pytest.raises(FootyError, match="has no workers"):
        list(cluster.run_jobs({"match": os.getpid}, scheduler.scheduler_address, tmp_path))
