"""footy status."""

import typer

from footy_dagster.home import Home

MOST_PRINTED_PROBLEMS = 20


def status() -> None:
    """Say what is in the home, what is stale, and what went wrong."""


def print_problems(home: Home) -> None:
    from footy_dagster.warehouse import snapshots

    with snapshots.connect(home) as connection:
        problems = connection.sql(
            "select concat_ws(': ', file, match_id, problem) from data_problems"
        ).fetchall()
    if problems:
        typer.echo(f"Problems in the data, as listed in the table data_problems: {len(problems):,}")
    for (problem,) in problems[:MOST_PRINTED_PROBLEMS]:
        typer.echo(f"  {problem}")
    if len(problems) > MOST_PRINTED_PROBLEMS:
        typer.echo(f"  and {len(problems) - MOST_PRINTED_PROBLEMS:,} more")
    for snapshot in snapshots.kept(home):
        typer.echo(f"Kept, as someone changed it or has it open for writing: {snapshot}")
