"""footy reference."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from footy_dagster.commands.terminal import taking_turns
from footy_dagster.errors import FootyError
from footy_dagster.storage.home import Home


def reference(
    folder: Annotated[Path, typer.Argument(help="Where to write them: footy_dagster/reference, in a checkout.")],
) -> None:
    """For developers: fit the shipped models on this home, which holds the open Wyscout and IDSSE data."""
    from footy_dagster.actions import roles
    from footy_dagster.actions.tables import ACTIONS, MATCHES, PLAYERS
    from footy_dagster.commands.build import build_home
    from footy_dagster.sources.club_inputs import judgment_files
    from footy_dagster.storage.models import RECORD_FILE, Model
    from footy_dagster.storage.store import Store

    home = Home.at()
    if own := judgment_files(home):
        raise FootyError(f"The shipped ranker would learn from {own[0]}. Use a home without judgments of its own.")
    store = Store(home.tables)
    with taking_turns(home):
        build_home(home, refit=True)
        # Models of options are never shipped: the data that has enough places is not openly licensed.
        models = [Model(place) for place in sorted(home.models.iterdir()) if place.name != "options"]
        if any(model.is_reference for model in models) or store.read(MATCHES)["simulated"].any():
            raise FootyError("Reference models need a home with the whole of the open Wyscout data, and full tracking.")
        for model in models:
            shipped = folder / model.folder.name
            shutil.rmtree(shipped, ignore_errors=True)
            shutil.copytree(model.folder, shipped, ignore=shutil.ignore_patterns(RECORD_FILE))
        positions = store.read(PLAYERS).groupby("player_id")["position"].first()
        roles.write_reference(store.read(ACTIONS), positions, folder / "roles")
    typer.echo(f"Wrote the reference models to {folder}.")
