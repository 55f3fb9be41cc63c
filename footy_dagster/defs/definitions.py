"""Everything that Dagster loads."""

import importlib
import pkgutil

import dagster as dg

from footy_dagster.defs.automation import build_everything, new_files, nightly
from footy_dagster.defs.resources import HomeResource
from footy_dagster.home import Home


def _assets() -> list[dg.AssetsDefinition]:
    names = [
        f"{__package__}.{module.name}"
        for module in pkgutil.iter_modules(importlib.import_module(str(__package__)).__path__)
    ]
    modules = [importlib.import_module(name) for name in names if name != __name__]
    found = (item for module in modules for item in vars(module).values())
    return list({id(item): item for item in found if isinstance(item, dg.AssetsDefinition)}.values())


defs = dg.Definitions(
    assets=_assets(),
    jobs=[build_everything],
    schedules=[nightly],
    sensors=[new_files],
    resources={"home": HomeResource(root=str(Home.at().root))},
    # A process for each step would pay for all the imports again.
    executor=dg.in_process_executor,
)
