"""Dagster's own records of a home's runs."""

import glob
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, cast
from unittest.mock import patch

import dagster as dg
from dagster._core.storage.event_log.sqlite import sqlite_event_log
from platformdirs import user_cache_path
from sqlalchemy import Engine, QueuePool, create_engine, event

from footy_dagster.storage.freshness import digest
from footy_dagster.storage.home import Home

CONFIG = Path(__file__).with_name("dagster.yaml")
# A command's output is in its terminal. The processes that would copy it print tracebacks on Ctrl-C.
NO_COMPUTE_LOGS = {
    "compute_logs": {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"}
}
LONGEST_SILENCE = 120  # seconds
STEP_EVENTS = {dg.DagsterEventType.STEP_START, dg.DagsterEventType.STEP_SUCCESS, dg.DagsterEventType.STEP_FAILURE}
OPEN = [dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]


def dagster_home(home: Home) -> Path:
    """Dagster looks for its dagster.yaml by a pattern, so it gets a link in place of a path with brackets."""
    if glob.escape(str(home.dagster)) == str(home.dagster):
        return home.dagster
    link = user_cache_path("footy", ensure_exists=True) / f"dagster-{digest(str(home.root))}"
    with suppress(FileExistsError):
        link.symlink_to(home.dagster)
    return link


def open_instance(home: Home) -> dg.DagsterInstance:
    """Call with the home's lock held, unless its folder exists already.

    That folder is made whole or not at all, as Dagster cannot mend databases that a kill left half made.
    """
    if not home.dagster.exists():
        draft = home.built / "dagster"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        dg.DagsterInstance.local_temp(str(draft)).dispose()
        draft.rename(home.dagster)
    if not (home.dagster / CONFIG.name).exists():
        shutil.copyfile(CONFIG, home.dagster / CONFIG.name)
    return dg.DagsterInstance.local_temp(str(dagster_home(home)), overrides=NO_COMPUTE_LOGS)


class _KeptPool(QueuePool):
    def dispose(self) -> None: ...

    def recreate(self) -> "_KeptPool":
        return self


@contextmanager
def quick_records() -> Iterator[None]:
    """Keeps Dagster's SQLite files open. It would open one, compile a query and sync for each of a build's events.

    With SQLite's write-ahead log, syncing less often can lose the last events in a power cut, and never the file.
    """
    engines: dict[str, Engine] = {}

    def kept_engine(url: str, connect_args: dict[str, Any], **_: object) -> Engine:
        if url not in engines:
            engines[url] = create_engine(url, poolclass=_KeptPool, connect_args=connect_args)
            event.listen(engines[url], "connect", lambda opened, _: opened.execute("pragma synchronous = normal"))
        return engines[url]

    try:
        with patch.object(sqlite_event_log, "create_engine", kept_engine):
            yield
    finally:
        for engine in engines.values():
            QueuePool.dispose(cast(QueuePool, engine.pool))


def fail_abandoned_runs(instance: dg.DagsterInstance, *, lock_was_free: bool = False) -> None:
    """A killed run would keep its place in the queue for ever.

    Call with the home's lock held. Steps only run under that lock, so an open run that is inside one is dead. Any
    other may be waiting for the lock, or have just let it go, and is dead only if it has long been silent.
    """
    for record in instance.get_run_records(dg.RunsFilter(statuses=OPEN)):
        run = record.dagster_run
        last = instance.get_records_for_run(run.run_id, of_type=STEP_EVENTS, limit=1, ascending=False).records
        step = last[0].event_log_entry if last else None
        silence = time.time() - (step.timestamp if step else record.update_timestamp.timestamp())
        is_inside = step and step.dagster_event_type == dg.DagsterEventType.STEP_START
        if is_inside or (silence > LONGEST_SILENCE and (step or lock_was_free)):
            instance.report_run_failed(run, "The run's process ended before the run did.")
