"""The sensor, the schedule and Dagster's records of runs."""

import socket

import dagster as dg
import pytest
from dagster._core.execution.plan.objects import StepSuccessData

from footy_dagster.defs import files
from footy_dagster.defs.automation import new_files, nightly
from footy_dagster.defs.definitions import defs
from footy_dagster.defs.instance import open_instance
from footy_dagster.demo.tracking import write_tracked_match
from footy_dagster.sources import inbox
from footy_dagster.sources.library import raw_files
from footy_dagster.storage.home import Home
from tests.running import footy
from tests.steps import materialise


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTY_HOME", str(tmp_path))
    return Home.at()


@pytest.fixture
def instance():
    with dg.instance_for_test() as instance:
        yield instance


def tick(instance):
    return new_files(dg.build_sensor_context(instance=instance))


def test_a_tick_takes_nothing_and_its_run_takes_the_files_that_have_stopped_changing(home, instance, monkeypatch):
    written = write_tracked_match(home.inbox, seed=0, minutes=0.2)
    assert str(home.inbox) in tick(instance).skip_message
    monkeypatch.setattr(inbox, "QUIET_SECONDS", 0)
    monkeypatch.setattr("footy_dagster.defs.automation.RETRY_SECONDS", 1e12)
    preview, request = tick(instance), tick(instance)
    assert (raw_files(home), preview.run_key) == ([], request.run_key)

    options = request.run_config["resources"]["home"]["config"]
    materialise(home, [files.raw_files], instance, take_inbox=options["take_inbox"])
    assert len(raw_files(home)) == len(written)
    assert len(instance.get_dynamic_partitions("tracked_matches")) == 1
    assert isinstance(tick(instance), dg.SkipReason)


def test_the_schedule_asks_for_one_valid_run_with_no_partition(home, instance):
    request = nightly(dg.build_schedule_context(instance))
    assert dg.validate_run_config(defs.resolve_job_def("build_everything"), request.run_config)
    assert (request.partition_key, instance.get_dynamic_partitions("tracked_matches")) == (None, [])
    assert all("inbox" in automation.description for automation in (nightly, new_files))


@pytest.mark.parametrize(("event", "status"), [("PIPELINE_STARTING", "STARTING"), ("PIPELINE_START", "STARTED")])
def test_the_sensor_ends_a_run_that_was_killed_before_its_first_step(home, instance, monkeypatch, event, status):
    run = instance.add_run(dg.DagsterRun("build_everything"))
    instance.report_dagster_event(dg.DagsterEvent(event, "build_everything"), run.run_id)
    for patience, expected in ((60, status), (-2, "FAILURE")):
        monkeypatch.setattr("footy_dagster.defs.instance.LONGEST_SILENCE", patience)
        tick(instance)
        assert instance.get_run_by_id(run.run_id).status.value == expected


def test_a_run_that_has_just_let_go_of_the_lock_is_not_taken_for_one_killed_inside_a_step(home, instance):
    runs = [instance.add_run(dg.DagsterRun("rebuild_match", status=dg.DagsterRunStatus.STARTED)) for _ in range(2)]
    for run in runs:
        instance.report_dagster_event(dg.DagsterEvent("STEP_START", run.job_name), run.run_id)
    done = dg.DagsterEvent("STEP_SUCCESS", run.job_name, event_specific_data=StepSuccessData(duration_ms=1.0))
    instance.report_dagster_event(done, runs[0].run_id)
    tick(instance)
    assert [instance.get_run_by_id(run.run_id).status.value for run in runs] == ["STARTED", "FAILURE"]


def test_no_asset_waits_for_a_pool_that_a_killed_run_could_hold():
    assert not any(node.pools for node in defs.resolve_asset_graph().asset_nodes)


def test_telemetry_stays_off_in_a_home_with_brackets_in_its_path(tmp_path):
    home = Home.at(tmp_path / "season [2027]")
    with home.lock(), open_instance(home) as instance:
        assert not instance.telemetry_enabled
        instance.add_run(dg.DagsterRun("build_everything"))
    assert list(home.dagster.rglob("runs.db"))


def test_the_ui_refuses_a_busy_port(home):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"Port {port} cannot be used" in footy(home, "ui", "--port", port, fails=True)
