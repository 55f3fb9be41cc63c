"""footy build."""

import time
from typing import Annotated

import typer

from footy_dagster.commands.status import print_problems
from footy_dagster.commands.terminal import StepProgress, taking_turns
from footy_dagster.errors import FootyError
from footy_dagster.home import Home


def build(
    refit: Annotated[bool, typer.Option("--refit", help="Fit the models again on all the data.")] = False,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Do the tracking work on this dask.distributed scheduler."),
    ] = None,
) -> None:
    """Build whatever is out of date, and publish the warehouse."""
    build_home(Home.at(), refit=refit, cluster=cluster)


def build_home(home: Home, *, refit: bool = False, cluster: str | None = None) -> None:
    from rich.console import Console

    from footy_dagster.settings import read_settings
    from footy_dagster.sources import inbox
    from footy_dagster.sources.library import all_batches

    began = time.perf_counter()
    read_settings(home.settings_file)  # A mistake in them is clearer here than from inside a step.
    if not (all_batches(home) or inbox.waiting(home) or home.warehouse.exists()):
        raise FootyError(f"{home.root} has no data. Run `footy add PATH`, `footy fetch SOURCE` or `footy demo`.")
    with taking_turns(home), Console().status("Starting") as status:
        from footy_dagster.defs import launch

        inbox.take(home)
        warnings = launch.build(home, StepProgress(status), refit=refit, cluster=cluster)
    typer.echo(f"Built {home.warehouse} in {time.perf_counter() - began:.0f} s.")
    for warning in warnings:
        typer.echo(f"A check did not pass: {warning}")
    print_problems(home)
