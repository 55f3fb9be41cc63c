"""Dagster's own records of a home's runs."""

import shutil
from pathlib import Path

import dagster as dg

from footy_dagster.home import Home

CONFIG = Path(__file__).with_name("dagster.yaml")


def dagster_home(home: Home) -> Path:
    """The folder for DAGSTER_HOME. Its configuration is written once, and is then the user's to change."""
    home.dagster.mkdir(parents=True, exist_ok=True)
    config = home.dagster / CONFIG.name
    if not (config.exists() and config.stat().st_size):
        shutil.copyfile(CONFIG, config)
    return home.dagster


def fail_abandoned_runs(instance: dg.DagsterInstance) -> None:
    """A killed run would hold the pool for ever.

    Call with the home's lock held. Steps only run under that lock, so an open run that has begun one is dead.
    """
    for run in instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED])):
        if instance.get_records_for_run(run.run_id, of_type=dg.DagsterEventType.STEP_START, limit=1).records:
            instance.report_run_failed(run, "The run's process ended before the run did.")
