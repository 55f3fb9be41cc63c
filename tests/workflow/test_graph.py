"""What the Dagster UI is shown, and what it can launch."""

import dagster as dg
import pandas as pd
import pytest

from footy_dagster.control.tables import PITCH_VALUE, SPACE_WINDOWS, TRACK_POSITIONS
from footy_dagster.control.value.lookup import surface_rows
from footy_dagster.control.value.models import load_learned
from footy_dagster.defs import files, pitch_value, tracking
from footy_dagster.defs.automation import run_config
from footy_dagster.defs.checks import baseline_faults
from footy_dagster.defs.definitions import defs
from footy_dagster.defs.launch import QUIET
from footy_dagster.defs.specs import SCHEMA, key_of
from footy_dagster.defs.subjects import ASSETS
from footy_dagster.demo.tracking import write_tracked_match
from footy_dagster.sources import intake
from footy_dagster.storage.home import Home
from footy_dagster.storage.models import REFERENCE
from footy_dagster.storage.store import Store
from tests.steps import materialise

BY_MATCH = dg.AssetKey(["by_match", "track_positions"])


@pytest.fixture
def instance():
    with dg.instance_for_test() as instance:
        yield instance


@pytest.fixture
def home(tmp_path):
    """Two tracked matches of different lengths."""
    home = Home.at(tmp_path / "home")
    for seed, minutes in enumerate([0.2, 0.4]):
        write_tracked_match(tmp_path / f"match {seed}", seed=seed, minutes=minutes)
        intake.add(home, [tmp_path / f"match {seed}"])
    return home


def run(job, home, instance, selection=None, partition_key=None):
    return defs.resolve_job_def(job).execute_in_process(
        run_config(home) | QUIET,
        instance,
        partition_key,
        raise_on_error=False,
        asset_selection=selection and [key for asset in selection for key in asset.keys],
    )


def materialised(result):
    events = (event.materialization for event in result.get_asset_materialization_events())
    return {(event.asset_key, event.partition): event.metadata for event in events}


def test_every_table_lists_typed_columns_and_every_python_asset_has_a_code_version():
    nodes = [node for node in defs.resolve_asset_graph().asset_nodes if node.is_materializable]
    tables = [node for node in nodes if node.key.path[0] not in ("models", "warehouse")]
    assert len(tables) > 90
    for node in tables:
        columns = node.metadata[SCHEMA].columns
        assert columns, node.key
        assert all(column.type not in ("", "?") for column in columns), node.key
    assert all(spec.code_version and spec.description for asset in ASSETS for spec in asset.specs)


def test_materialize_all_is_one_run_as_nothing_that_it_selects_is_partitioned():
    nodes = defs.resolve_asset_graph().asset_nodes
    assert not [node.key for node in nodes if node.is_materializable and node.is_partitioned]
    assert {node.partitions_def.name for node in nodes if node.is_partitioned} == {"seasons", "tracked_matches"}


def test_a_skipped_asset_is_not_materialised_and_a_stale_one_downstream_still_is(home, instance):
    chosen = [tracking.tracking, tracking.pitch_control]
    home.settings_file.write_text("[control]\ncells = [4, 3]")
    assert (key_of(TRACK_POSITIONS), None) in materialised(run("build_everything", home, instance, chosen))
    assert materialised(run("build_everything", home, instance, chosen)) == {}
    home.settings_file.write_text("[control]\ncells = [5, 3]")
    again = materialised(run("build_everything", home, instance, chosen))
    assert {key for key, partition in again if not partition} == set(tracking.pitch_control.keys)


def test_an_instance_with_no_record_is_told_of_what_was_built_before(home, instance):
    materialise(home, [files.raw_files])
    for metadata in materialised(run("build_everything", home, instance, [files.raw_files])).values():
        assert "earlier run" in metadata["note"].value
    assert instance.get_latest_materialization_event(next(iter(files.raw_files.keys)))


def test_a_backfill_makes_each_match_alone_and_each_partition_reports_its_own_rows(home, instance):
    home.settings_file.write_text("[control]\ncells = [4, 3]")
    materialise(home, [pitch_value.pitch_value_model, pitch_value.expected_threat_model], instance)
    store = Store(home.tables)
    store.write(PITCH_VALUE, surface_rows(load_learned(REFERENCE / "pitch_value")[0]))
    keys = defs.resolve_job_def("rebuild_match").partitions_def.get_partition_keys(dynamic_partitions_store=instance)
    assert len(keys) == 2
    for done, key in enumerate(keys, 1):
        assert run("rebuild_match", home, instance, partition_key=key).success
        assert store.parts(TRACK_POSITIONS) == store.parts(SPACE_WINDOWS) == sorted(keys[:done])
        reported = instance.get_latest_materialization_event(BY_MATCH).asset_materialization
        assert reported.partition == key
        assert reported.metadata["dagster/row_count"].value == len(store.read(TRACK_POSITIONS, parts=[key]))
        assert key in reported.metadata["preview"].value.replace("\\", "")
    assert all(each.is_success for each in instance.get_runs())


def test_a_made_up_partition_fails_and_materialises_nothing(home, instance):
    instance.add_dynamic_partitions("tracked_matches", ["made-up"])
    result = run("rebuild_match", home, instance, partition_key="made-up")
    assert (result.success, instance.get_latest_materialization_event(BY_MATCH)) == (False, None)
    assert any("no season or tracked match named made-up" in str(event) for event in result.all_events)


def test_a_broken_file_is_a_warning_and_a_log_line_with_its_name_and_cause(home, instance, tmp_path):
    (tmp_path / "empty.json").touch()
    intake.add(home, [tmp_path / "empty.json"], insist=False)
    result = run("build_everything", home, instance, [files.raw_files])
    [check] = result.get_asset_check_evaluations()
    assert (result.success, check.passed, check.severity) == (True, False, dg.AssetCheckSeverity.WARN)
    assert "empty.json: is empty" in check.description
    assert any("empty.json: is empty" in entry.user_message for entry in instance.all_logs(result.run_id))


@pytest.mark.parametrize(
    ("value", "baseline", "better", "fault"),
    [
        (0.8, 0.7, "higher", None),
        (0.8, 0.7, "lower", "vaep: auc is 0.8, and its baseline 0.7"),
        (None, 0.7, "higher", "No model has a figure to compare with its baseline."),
    ],
)
def test_a_model_must_beat_its_baseline_on_some_figure(value, baseline, better, fault):
    metrics = pd.DataFrame([{"model": "vaep", "metric": "auc", "value": value, "baseline": baseline, "better": better}])
    assert baseline_faults(metrics) == ([fault] if fault else [])
