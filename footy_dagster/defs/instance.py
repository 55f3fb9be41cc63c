"""Dagster's own records of a home's runs."""

from pathlib import Path

import dagster as dg

from footy_dagster.home import Home

CONFIG = """\
telemetry:
  enabled: false
concurrency:
  pools:
    granularity: run
    default_limit: 1
retention:
  sensor:
    purge_after_days: 7
"""


def dagster_home(home: Home) -> Path:
    """Call with the home's lock held, or before any run."""
    home.dagster.mkdir(parents=True, exist_ok=True)
    config = home.dagster / "dagster.yaml"
    if not (config.exists() and config.stat().st_size):
        config.write_text(CONFIG)
    return home.dagster


def fail_abandoned_runs(instance: dg.DagsterInstance) -> None:
    """A killed run would hold the pool for ever.

    Call with the home's lock held. Steps only run under that lock, so an open run that has begun one is dead.
    """
    for run in instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED])):
        if instance.get_records_for_run(run.run_id, of_type=dg.DagsterEventType.STEP_START, limit=1).records:
            instance.report_run_failed(run, "The run's process ended before the run did.")
