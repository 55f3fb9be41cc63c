"""The `footy` command."""

import sys

import typer

from footy_dagster.commands.build import build
from footy_dagster.commands.demo import demo
from footy_dagster.commands.fetch import fetch
from footy_dagster.commands.files import add, remove
from footy_dagster.commands.judge import judge
from footy_dagster.commands.plot import plot
from footy_dagster.commands.reference import reference
from footy_dagster.commands.report import report
from footy_dagster.commands.sql import sql
from footy_dagster.commands.status import status
from footy_dagster.commands.ui import ui
from footy_dagster.errors import FootyError

app = typer.Typer(
    help="Who controls the pitch, and who chokes or shines under pressure.",
    epilog="Everything is kept in one folder, the home: ./footy-data, or FOOTY_HOME.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (demo, fetch, add, remove, build, status, sql, report, plot, ui, judge, reference):
    app.command()(command)


def main() -> None:
    try:
        app()
    except (FootyError, OSError) as error:
        sys.exit(f"Error: {error}")
