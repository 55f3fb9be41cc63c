"""Runs the job in this process, for the command line."""

import logging
import uuid
from collections.abc import Callable
from typing import Protocol

import dagster as dg

from footy_dagster.defs.automation import run_config
from footy_dagster.defs.checks import BEATS_BASELINE
from footy_dagster.defs.instance import open_instance, quick_records
from footy_dagster.defs.resources import BUILD_JOB
from footy_dagster.errors import FootyError
from footy_dagster.storage import dbt
from footy_dagster.storage.home import Home

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


class Progress(Protocol):
    def started(self, step: str) -> None: ...
    def note(self, text: str) -> None: ...
    def finished(self, step: str) -> None: ...


def _listener(progress: Progress) -> Callable[[dg.EventLogEntry], None]:
    def listen(entry: dg.EventLogEntry) -> None:
        step = (entry.step_key or "").removeprefix("build_").replace("_", " ")
        if entry.dagster_event_type == dg.DagsterEventType.STEP_START:
            progress.started(step)
        elif entry.dagster_event_type == dg.DagsterEventType.STEP_SUCCESS:
            progress.finished(step)
        elif not entry.is_dagster_event and entry.level == logging.INFO and step != "checks":
            progress.note(entry.user_message)

    return listen


def build(home: Home, progress: Progress, *, refit: bool = False, cluster: str | None = None) -> list[str]:
    """Materialise what is out of date, and return a warning for each model that lost to its baseline."""
    dbt.start_early(home)  # Sooner than the run would, while one core loads the definitions.
    from footy_dagster.defs.definitions import defs

    # The resource quickens the records too, but only after the run's plan is written.
    with home.lock(), open_instance(home) as instance, quick_records():
        run_id = str(uuid.uuid4())
        instance.add_event_listener(run_id, _listener(progress))
        result = defs.resolve_job_def(BUILD_JOB).execute_in_process(
            run_config=run_config(home, refit=refit, cluster=cluster) | QUIET,
            instance=instance,
            run_id=run_id,
            raise_on_error=False,
        )
    if not result.success:
        causes = [
            cause(event) for event in result.all_events if event.is_step_failure or event.is_resource_init_failure
        ]
        raise FootyError("\n".join(["The build failed, and the warehouse is as it was.", *causes]))
    checks = result.get_asset_check_evaluations()
    return [str(check.description) for check in checks if check.check_name == BEATS_BASELINE and not check.passed]


def cause(event: dg.DagsterEvent) -> str:
    error = getattr(event.event_specific_data, "error", None)
    if error is None:
        return f"{event.step_key}: {event.message}"
    return f"{event.step_key}: {(error.cause or error).message.strip()}"
