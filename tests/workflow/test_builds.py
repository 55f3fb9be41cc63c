"""Whole builds, through the command line."""

import json
import resource
import shutil
import signal

import duckdb
import pandas as pd
import pytest

from footy_dagster.actions.tables import ASSEMBLED
from footy_dagster.defs.events import events
from footy_dagster.defs.ratings import action_values
from footy_dagster.demo.league import write_league
from footy_dagster.demo.tracking import write_tracked_match
from footy_dagster.ratings.tables import ACTION_VALUES
from footy_dagster.storage import warehouse
from footy_dagster.storage.home import Home
from footy_dagster.storage.store import Store
from tests.running import footy, query, start
from tests.steps import materialise

ELIGIBLE = "select count(*) from player_ratings where eligible"


def lower_the_bar(home):
    home.settings_file.write_text("[eligibility]\nminutes = 1\nband_minutes = 0\n")


def assert_same_warehouse(*homes, but=""):
    for (table,) in query(homes[0], f"select table_name from duckdb_tables() where table_name != '{but}'"):
        keys = query(
            homes[0], f"select column_name from (describe {table}) where column_type not in ('FLOAT', 'DOUBLE')"
        )
        order = ", ".join([*(f'"{key}"' for (key,) in keys), "columns(*)"])
        one, other = (pd.DataFrame(query(home, f"from {table} order by {order}")) for home in homes)
        pd.testing.assert_frame_equal(one, other, rtol=1e-9, atol=1e-9, obj=table)


def test_one_match_builds_with_the_reference_models_beside_a_cut_off_file(tmp_path):
    home = Home.at(tmp_path / "home")
    write_league(tmp_path / "in", teams=4, matches=1)
    folder = tmp_path / "in" / "simulated-wyscout"
    (folder / "events_Cut.json").write_bytes(next(folder.glob("events_*")).read_bytes()[:5000])
    footy(home, "add", folder)
    assert "events_Cut.json" in footy(home, "build")
    assert all(
        "reference" in text
        for (text,) in query(home, "select trained_on from model_metrics where model like 'success%'")
    )
    assert "reference" in query(home, "select taken_from from band_limits")[0][0]
    assert query(home, "select count(*) > 1000 from action_ratings") == [(True,)]
    assert query(home, "select pressure from pregame_pressure") == [(0.625,), (0.625,)]


def test_a_home_with_only_tracking_builds_and_loses_the_match_when_it_is_removed(tmp_path):
    home = Home.at(tmp_path / "home")
    files = [file for file in write_tracked_match(tmp_path / "in", seed=1, minutes=1) if "Events" not in file.name]
    footy(home, "add", *files)
    footy(home, "build")
    assert query(home, "select count(*) from team_control join matches using (match_id)") == [(1500,)]
    footy(home, "remove", tmp_path / "in")
    assert "Stale" in footy(home, "status")
    footy(home, "build")
    assert query(home, "from matches") == []
    assert not list(home.tables.glob("*/metrica-*"))


def test_a_moved_home_needs_no_work(demo_copy):
    snapshot = demo_copy.warehouse.resolve()
    assert snapshot.is_relative_to(demo_copy.root)
    assert "up to date" in footy(demo_copy, "status")
    footy(demo_copy, "build")
    assert demo_copy.warehouse.resolve() == snapshot


def test_two_builds_at_once_finish_under_an_open_reader_and_a_setting_reaches_dbt(demo_copy):
    with duckdb.connect(demo_copy.warehouse, read_only=True) as notebook:
        [(before,)] = notebook.sql(ELIGIBLE).fetchall()
        lower_the_bar(demo_copy)
        builds = [start(demo_copy, "build") for _ in range(2)]
        outputs = [build.communicate()[0] for build in builds]
        assert [build.returncode for build in builds] == [0, 0], outputs
        assert notebook.sql(ELIGIBLE).fetchall() == [(before,)]
    assert query(demo_copy, ELIGIBLE)[0][0] > before
    assert "Fitting" not in "".join(outputs)


def test_a_snapshot_that_someone_writes_to_is_kept_and_named(demo_copy):
    changed = demo_copy.warehouse.resolve()
    with duckdb.connect(demo_copy.warehouse) as writer:
        writer.execute("create table my_notes as select 1 as note")
        assert str(changed) in footy(demo_copy, "build")
    lower_the_bar(demo_copy)
    assert str(changed) in footy(demo_copy, "build")
    with duckdb.connect(changed, read_only=True) as kept:
        assert kept.sql("from my_notes").fetchall() == [(1,)]
    assert query(demo_copy, "from duckdb_tables() where table_name = 'my_notes'") == []


def test_a_kill_and_a_full_disk_leave_the_warehouse_whole_and_the_next_build_finishes(demo_copy):
    before = query(demo_copy, ELIGIBLE)
    lower_the_bar(demo_copy)
    shutil.rmtree(demo_copy.tables / ACTION_VALUES.name)
    build = start(demo_copy, "build")
    next(line for line in build.stdout if "action values" in line)
    build.send_signal(signal.SIGKILL)
    build.communicate()
    assert query(demo_copy, ELIGIBLE) == before

    def cap_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8 * 2**20,) * 2)

    assert "The build failed" in footy(demo_copy, "build", fails=True, preexec_fn=cap_files)
    assert query(demo_copy, ELIGIBLE) == before
    assert "The last build failed" in footy(demo_copy, "status")
    footy(demo_copy, "build")
    assert query(demo_copy, ELIGIBLE) > before


def test_a_failed_check_stops_publication(demo_copy, monkeypatch, tmp_path):
    from footy_dagster.defs import launch
    from footy_dagster.errors import FootyError
    from footy_dagster.ratings import folds

    rate = folds.rate_actions
    monkeypatch.setattr(folds, "rate_actions", lambda *given: rate(*given).to_pandas().assign(decision=float("nan")))
    monkeypatch.setattr("footy_dagster.defs.launch._listener", lambda progress: lambda entry: None)
    for file in Store(demo_copy.tables).files(ACTION_VALUES):
        file.unlink()
    snapshot = demo_copy.warehouse.resolve()
    with pytest.raises(FootyError, match="every_action_is_rated"):
        launch.build(demo_copy, progress=None)
    assert demo_copy.warehouse.resolve() == snapshot


def test_building_step_by_step_and_refitting_equals_one_fresh_build(demo_home, tmp_path):
    home = Home.at(tmp_path / "home")
    for batch in sorted(demo_home.raw.glob("0*")):
        shutil.copytree(batch, tmp_path / "in" / batch.name[5:], ignore=shutil.ignore_patterns(".*"))
    folder = tmp_path / "in" / "simulated-wyscout"
    matches = json.loads(next(folder.glob("matches_*")).read_text())
    last_day = {match["wyId"] for match in sorted(matches, key=lambda match: match["dateutc"])[-5:]}
    held_back = {}
    for file in [*folder.glob("matches_*"), *folder.glob("events_*")]:
        records = json.loads(file.read_text())
        held_back[file.name] = [row for row in records if row.get("matchId", row.get("wyId")) in last_day]
        file.write_text(json.dumps([row for row in records if row.get("matchId", row.get("wyId")) not in last_day]))
    footy(home, "add", tmp_path / "in")
    assert "Fitting the rating models" in footy(home, "build")

    for name, records in held_back.items():
        (home.inbox / name).write_text(json.dumps(records))
    assert "Fitting the rating models" not in footy(home, "build")
    assert query(home, "select count(*) from matches") == query(demo_home, "select count(*) from matches")

    # A season that is asked for by name keeps none of its rows, and a warehouse without its record none of its own.
    whole = Home.at(shutil.copytree(home.root, tmp_path / "whole", symlinks=True))
    for season in Store(whole.tables).parts(ACTION_VALUES):
        materialise(whole, [events, action_values], part=season)
    for table in (*ASSEMBLED, ACTION_VALUES):
        pd.testing.assert_frame_equal(*(Store(each.tables).read(table) for each in (home, whole)), check_exact=True)
    whole.warehouse.resolve().with_name(warehouse.RECORD_NAME).unlink()
    warehouse.update(whole)
    assert_same_warehouse(home, whole, but="rating_reliability")

    footy(home, "build", "--refit")
    assert_same_warehouse(home, demo_home)


def test_a_mistake_in_the_settings_is_named(demo_copy):
    demo_copy.settings_file.write_text("[bands]\nhigh_share = 2\n")
    assert "footy.toml: bands.high_share" in footy(demo_copy, "build", fails=True)
