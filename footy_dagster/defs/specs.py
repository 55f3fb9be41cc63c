"""The keys and specs of what assets make and read: stored tables, fitted models, files and settings."""

from collections.abc import Sequence
from importlib import metadata

import dagster as dg

from footy_dagster.storage.tables import Table

SCHEMA = "dagster/column_schema"

ADDED_FILES = dg.AssetKey(["files", "added"])
SPREADSHEETS = dg.AssetKey(["files", "spreadsheets"])
JUDGMENTS = dg.AssetKey(["files", "judgments"])
WAREHOUSE = dg.AssetKey("warehouse")

Deps = Sequence[Table | dg.AssetKey]


def key_of(asset: Table | dg.AssetKey) -> dg.AssetKey:
    """A table has the key that dagster-dbt gives to the dbt source of the same name."""
    return dg.AssetKey(["built", asset.name]) if isinstance(asset, Table) else asset


def model(name: str) -> dg.AssetKey:
    return dg.AssetKey(["models", name])


def shipped(name: str) -> dg.AssetKey:
    """A folder of `footy_dagster/reference`."""
    return dg.AssetKey(["shipped", name])


def setting(name: str) -> dg.AssetKey:
    """A section of footy.toml, or one setting as "section.name"."""
    return dg.AssetKey(["settings", *name.split(".")])


def version(number: int, *libraries: str) -> str:
    """A code version. Raise the number when the asset's results change, and name the libraries that shape them."""
    return ", ".join([str(number), *(f"{name} {metadata.version(name)}" for name in libraries)])


def table_specs(*tables: Table, deps: Deps) -> list[dg.AssetSpec]:
    return [
        dg.AssetSpec(
            key_of(table),
            deps=map(key_of, deps),
            description=table.description,
            metadata={SCHEMA: dg.TableSchema.from_name_type_dict(table.types)},
            kinds={"python", "parquet"},
        )
        for table in tables
    ]


def model_spec(name: str, description: str, deps: Deps) -> dg.AssetSpec:
    """A home with too few matches takes the shipped model of the same name."""
    return dg.AssetSpec(
        model(name), deps=[*map(key_of, deps), shipped(name)], description=description, kinds={"python"}
    )


def table_of(spec: dg.AssetSpec) -> Table | None:
    """The stored table that a spec describes, if it is one."""
    if not spec.key.has_prefix(["built"]) or SCHEMA not in spec.metadata:
        return None
    columns = ", ".join(f"{column.name} {column.type}" for column in spec.metadata[SCHEMA].columns)
    return Table(spec.key.path[-1], spec.description or "", columns)


def stored_tables(*assets: dg.AssetsDefinition) -> list[Table]:
    return [table for asset in assets for spec in asset.specs if (table := table_of(spec))]
