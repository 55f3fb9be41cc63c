"""The job that builds everything, and what starts it at night and when files arrive."""

import time
from contextlib import suppress
from typing import Any

import dagster as dg
from filelock import Timeout

from footy_dagster.defs import partitions
from footy_dagster.defs.instance import fail_abandoned_runs
from footy_dagster.defs.resources import BUILD_JOB
from footy_dagster.sources import inbox
from footy_dagster.storage.freshness import digest
from footy_dagster.storage.home import Home

HOME = Home.at()
RETRY_SECONDS = 3600


def run_config(home: Home, **options: Any) -> dict[str, Any]:
    """`options` are the fields of HomeResource."""
    return {"resources": {"home": {"config": {"root": str(home.root), **options}}}}


build_everything = dg.define_asset_job(BUILD_JOB, description="Builds whatever is out of date, and publishes.")


def _tidy_records(home: Home, instance: dg.DagsterInstance) -> None:
    """Puts Dagster's records of runs and partitions right. Raises Timeout if a build is running."""
    with home.lock().acquire(timeout=0):
        fail_abandoned_runs(instance, lock_was_free=True)
        partitions.update_partitions(home, instance)


@dg.schedule(
    job=build_everything,
    cron_schedule="0 3 * * *",
    default_status=dg.DefaultScheduleStatus.RUNNING,
    description=f"At 03:00 UTC, takes the files in {HOME.inbox} and builds whatever is out of date.",
)
def nightly(context: dg.ScheduleEvaluationContext) -> dg.RunRequest:
    home = Home.at()
    with suppress(Timeout):
        _tidy_records(home, context.instance)
    return dg.RunRequest(run_config=run_config(home, take_inbox=True))


@dg.sensor(
    job=build_everything,
    minimum_interval_seconds=15,
    default_status=dg.DefaultSensorStatus.RUNNING,
    description=f"Starts a build once the files dropped in {HOME.inbox} have stopped changing.",
)
def new_files(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
    """It only looks. The run takes the files, so a previewed tick changes nothing."""
    home = Home.at()
    try:
        _tidy_records(home, context.instance)
    except Timeout:
        return dg.SkipReason("A build is running.")
    files = inbox.waiting(home)
    if not files or not inbox.is_quiet(files):
        return dg.SkipReason(f"{home.inbox} has no new, complete files.")
    # The same files get one run, and another each hour if it died before it took them.
    key = digest([(file, file.stat().st_ctime_ns) for file in files], time.time() // RETRY_SECONDS)
    return dg.RunRequest(run_key=key, run_config=run_config(home, take_inbox=True))
