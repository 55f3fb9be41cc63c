"""The one job that builds everything, and what starts it at night and when files arrive."""

import dagster as dg
from filelock import Timeout

from footy_dagster.defs.instance import fail_abandoned_runs
from footy_dagster.defs.partitions import all_partitions
from footy_dagster.home import Home
from footy_dagster.sources import inbox

build_everything = dg.define_asset_job("build_everything", description="Builds whatever is out of date.")


@dg.schedule(job=build_everything, cron_schedule="0 3 * * *", default_status=dg.DefaultScheduleStatus.RUNNING)
def nightly(context: dg.ScheduleEvaluationContext) -> dg.RunRequest:
    """Builds whatever is out of date, at 03:00 UTC."""
    return dg.RunRequest(tags=all_partitions(Home.at(), context.instance))


@dg.sensor(job=build_everything, minimum_interval_seconds=15, default_status=dg.DefaultSensorStatus.RUNNING)
def new_files(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
    """Takes the files in the home's inbox once they have stopped changing, and builds."""
    home = Home.at()
    try:
        with home.lock().acquire(timeout=0):
            fail_abandoned_runs(context.instance)
            taken = inbox.take(home) if inbox.is_quiet(inbox.waiting(home)) else []
            # Also when nothing came, so that the UI offers the matches that `footy add` took.
            tags = all_partitions(home, context.instance)
    except Timeout:
        return dg.SkipReason("A build is running.")
    return dg.RunRequest(tags=tags) if taken else dg.SkipReason("The inbox has no new, complete files.")
