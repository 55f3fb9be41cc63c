"""The one rule for what is stale: work is done again when its code version, its columns or any dep has changed.

Dagster knows code versions and deps, but runs whatever it is asked to, and its records can be deleted. So the
versions that an asset was made from are kept beside it, and `unless_fresh` holds them against the present ones.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any

import dagster as dg

from footy_dagster.defs import reporting
from footy_dagster.defs.resources import HomeResource
from footy_dagster.defs.specs import ADDED_FILES, JUDGMENTS, SPREADSHEETS, stored_tables
from footy_dagster.sources.club_inputs import sheets
from footy_dagster.sources.library import RECORD_FILE, batches, raw_files
from footy_dagster.storage.freshness import Stamp, code_digest, digest, file_states
from footy_dagster.storage.home import Home
from footy_dagster.storage.settings import read_settings
from footy_dagster.storage.store import PLACEHOLDER

Work = Callable[[dg.AssetExecutionContext, HomeResource], None]
# Like a model, such an asset holds until the next refit, so new matches alone do not make it anew.
HELD = {"footy/held": "until the next refit"}


def files_of(home: Home, key: dg.AssetKey) -> Sequence[Path | str]:
    if key == ADDED_FILES:
        return [*raw_files(home), *(batch.folder / RECORD_FILE for batch in batches(home))]
    if key == SPREADSHEETS:
        return sheets(home)
    if key == JUDGMENTS:
        return [home.judgments_file]
    return files_under((home.models if key.has_prefix(["models"]) else home.tables) / key.path[-1])


def files_under(folder: Path) -> list[str]:
    found = ((place, name) for place, _, names in os.walk(folder) for name in names)
    return sorted(f"{place}/{name}" for place, name in found if not name.endswith(".draft") and name != PLACEHOLDER)


def data_version(home: Home, key: dg.AssetKey) -> str:
    """Stored files are only replaced when their bytes change, so their sizes and times stand for their content."""
    kind, *name = key.path
    if kind == "settings":
        return digest(attrgetter(".".join(name))(read_settings(home.settings_file)))
    if kind == "shipped":
        return code_digest(Path("reference", *name))
    return digest(file_states(files_of(home, key), home.root))


def fingerprint(home: Home, asset: dg.AssetsDefinition, deps: Iterable[dg.AssetKey]) -> str:
    made = [(spec.key, spec.code_version) for spec in asset.specs]
    columns = sorted((table.name, table.types) for table in stored_tables(asset))
    return digest(sorted(made), columns, [(key, data_version(home, key)) for key in sorted(deps)])


def stamp_of(home: Home, asset: dg.AssetsDefinition) -> Stamp:
    file = home.built / "stamps" / asset.op.name / "whole.json"
    return Stamp(file, home.root, fingerprint(home, asset, asset.dependency_keys))


def unless_fresh(work: Work) -> Callable[..., Iterator[Any]]:
    """Goes under `@multi_asset`. Skips the work unless it is stale, and tells Dagster what has changed."""

    def compute(context: dg.AssetExecutionContext, home: HomeResource) -> Iterator[Any]:
        asset = context.assets_def
        stamp = stamp_of(home.home, asset)
        due = not stamp.fresh or home.part is not None or home.refit
        if due:
            work(context, home)
            # One part alone leaves the asset as a whole undone.
            if home.part is None:
                stamp.save(file for key in asset.keys for file in files_of(home.home, key))
        else:
            context.log.debug("Up to date")
        is_held = HELD.keys() <= asset.op.tags.keys() or all(key.has_prefix(["models"]) for key in asset.keys)
        made_from = fingerprint(home.home, asset, () if is_held else filter(_is_made, asset.dependency_keys))
        versions = {key: data_version(home.home, key) for key in asset.keys}
        yield from reporting.results(context, home.store, versions, made_from, worked=due)

    compute.__name__, compute.__doc__ = work.__name__, work.__doc__
    return compute


def _is_made(key: dg.AssetKey) -> bool:
    return key.path[0] in ("built", "models")
