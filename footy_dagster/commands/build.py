"""footy build."""

import gc
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from footy_dagster.commands.status import print_problems
from footy_dagster.commands.terminal import StepProgress, ending_on_ctrl_c, taking_turns
from footy_dagster.errors import FootyError
from footy_dagster.storage.home import Home

FULL_DISK_BYTES = 20 * 2**20


def build(
    refit: Annotated[bool, typer.Option("--refit", help="Fit the models again on all the data.")] = False,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Do the tracking work on this dask.distributed scheduler."),
    ] = None,
) -> None:
    """Build whatever is out of date, and publish the warehouse."""
    build_home(Home.at(), refit=refit, cluster=cluster)


@contextmanager
def _naming_a_full_disk(home: Home) -> Iterator[None]:
    """Each library has its own obscure error for it."""
    try:
        yield
    except Exception as error:
        if shutil.disk_usage(home.root).free > FULL_DISK_BYTES:
            raise
        raise FootyError(
            f"The disk of {home.root} is full. The warehouse is as it was: free some space and build again."
        ) from error


def build_home(home: Home, *, refit: bool = False, cluster: str | None = None) -> None:
    from rich.console import Console

    from footy_dagster.sources import inbox
    from footy_dagster.sources.library import all_batches
    from footy_dagster.storage.settings import read_settings

    began = time.perf_counter()
    read_settings(home.settings_file)  # A mistake in them is clearer here than from inside a step.
    if not (all_batches(home) or inbox.waiting(home) or home.warehouse.exists()):
        raise FootyError(f"{home.root} has no data. Run `footy add PATH`, `footy fetch SOURCE` or `footy demo`.")
    # A build imports a great many objects that never die, and the collector would keep visiting them all.
    gc.set_threshold(200_000, 20, 100)
    with (
        taking_turns(home),
        _naming_a_full_disk(home),
        Console().status("Starting") as status,
        ending_on_ctrl_c(status),
    ):
        from footy_dagster.defs import launch
        from footy_dagster.defs.status import stale_steps
        from footy_dagster.storage import warehouse

        inbox.take(home)
        warehouse.follow_move(home)
        needed = refit or stale_steps(home)
        warnings = launch.build(home, StepProgress(status), refit=refit, cluster=cluster) if needed else []
    gc.freeze()
    seconds = time.perf_counter() - began
    typer.echo(f"Built {home.warehouse} in {seconds:.0f} s." if needed else f"{home.warehouse} is up to date.")
    for warning in warnings:
        typer.echo(f"A check did not pass: {warning}")
    print_problems(home)
