"""dbt's models as assets, and the publication of what they build."""

from collections.abc import Iterator
from graphlib import TopologicalSorter
from typing import Any

import dagster as dg
import duckdb

from footy_dagster.defs import reporting
from footy_dagster.defs.dbt_specs import UNIQUE_ID, dbt_specs
from footy_dagster.defs.resources import HomeResource
from footy_dagster.defs.specs import SCHEMA, WAREHOUSE, stored_tables
from footy_dagster.defs.subjects import ASSETS
from footy_dagster.storage import dbt, snapshots
from footy_dagster.storage import warehouse as stored
from footy_dagster.storage.home import Home

PROJECT = dbt.parsed(dbt.club_files(Home.at()))
MANIFEST = PROJECT.manifest
MODELS, TESTS = dbt_specs(PROJECT)


def _notes(connection: duckdb.DuckDBPyConnection, node: dict[str, Any]) -> dict[str, Any]:
    rows = connection.sql(f"from {node['relation_name']}")
    if node["config"]["materialized"] == "view":
        # To count a view's rows is to read them all.
        notes = {"preview": reporting.describe(rows.limit(reporting.PREVIEW_ROWS))["preview"]}
    else:
        notes = reporting.describe(rows)
    columns = [
        dg.TableColumn(name, str(kind).lower(), node["columns"].get(name, {}).get("description"))
        for name, kind in zip(rows.columns, rows.types, strict=True)
    ]
    return reporting.for_dagster(notes) | {SCHEMA: dg.TableSchema(columns)}


def _materialisations(context: dg.AssetExecutionContext, home: Home, results: dbt.Results) -> Iterator[Any]:
    """Of the models that were built since Dagster last heard of them, whether or not this run asked for them."""
    keys = {spec.metadata[UNIQUE_ID]: spec.key for spec in marts.specs}
    keys = {node: keys[node] for node in TopologicalSorter(MANIFEST["parent_map"]).static_order() if node in keys}
    known = reporting.last_versions(context.instance, list(keys.values()))
    with snapshots.connect(home) as connection:
        for node, key in keys.items():
            if results.get(node, {}).get("status") != "success":
                continue
            is_selected, tags = key in context.selected_asset_keys, {reporting.VERSION_TAG: results[node]["version"]}
            if known.get(key) == results[node]["version"]:
                yield from [reporting.unchanged(key)] if is_selected else []
                continue
            notes = _notes(connection, MANIFEST["nodes"][node]) | {
                "published in": dg.MetadataValue.path(home.warehouse)
            }
            yield (dg.MaterializeResult if is_selected else dg.AssetMaterialization)(key, metadata=notes, tags=tags)


def _checks(context: dg.AssetExecutionContext, results: dbt.Results) -> Iterator[dg.AssetCheckResult]:
    for check in context.assets_def.check_specs:
        node = check.metadata[UNIQUE_ID]
        result = results.get(node, {"status": "skipped"})
        if check.key in context.selected_asset_check_keys and result["status"] != "skipped":
            stops = result["status"] in stored.FAILED and MANIFEST["nodes"][node]["package_name"] != dbt.CLUB
            yield dg.AssetCheckResult(
                asset_key=check.asset_key,
                check_name=check.name,
                passed=result["status"] == "pass",
                description=result["message"],
                severity=dg.AssetCheckSeverity.ERROR if stops else dg.AssetCheckSeverity.WARN,
            )


@dg.multi_asset(name="build_marts", specs=MODELS, check_specs=TESTS, can_subset=True, allow_arbitrary_check_specs=True)
def marts(context: dg.AssetExecutionContext, home: HomeResource) -> Iterator[Any]:
    """Builds, tests and publishes every model that is out of date, whichever were asked for, so that they agree."""
    home.store.ensure(stored_tables(*ASSETS))
    try:
        record = stored.update(home.home)
    except stored.BuildFailedError as error:
        yield from _checks(context, error.results)
        raise dg.Failure(str(error)) from None
    yield from _materialisations(context, home.home, record.results)
    yield from _checks(context, record.results)
    for fault in record.club_faults:
        context.log.warning(f"In your own models: {fault}")


@dg.asset(
    deps=[spec.key for spec in marts.specs if spec.group_name != dbt.CLUB],
    group_name="warehouse",
    kinds={"duckdb"},
    check_specs=[dg.AssetCheckSpec("club_models_build", asset=WAREHOUSE, description="The home's own dbt models.")],
)
def warehouse(context: dg.AssetExecutionContext, home: HomeResource) -> Iterator[Any]:
    """footy.duckdb: the marts, published whole once all their tests have passed."""
    if stored.is_stale(home.home):
        raise dg.Failure("Nothing was published: the marts are out of date or failed a test. Materialise them first.")
    snapshot = home.home.warehouse.resolve().parent.name
    if reporting.last_versions(context.instance, [WAREHOUSE]).get(WAREHOUSE) == snapshot:
        yield reporting.unchanged(WAREHOUSE)
    else:
        with snapshots.connect(home.home) as connection:
            notes = reporting.describe(connection.sql("select table_name, comment from duckdb_tables() order by 1"))
        yield dg.MaterializeResult(metadata=reporting.for_dagster(notes), tags={reporting.VERSION_TAG: snapshot})
    faults = stored.published(home.home).club_faults
    yield dg.AssetCheckResult(passed=not faults, description="\n".join(faults), severity=dg.AssetCheckSeverity.WARN)
