"""dbt's models and tests as Dagster's specs.

dagster-dbt makes them, and takes over a second to import, as it loads all of dbt. So they are kept beside the
parsed project, and a build's own process never imports it.
"""

from collections.abc import Iterator
from importlib import metadata
from typing import Any, cast

import dagster as dg

from footy_dagster.storage import dbt
from footy_dagster.storage.freshness import code_digest, digest
from footy_dagster.storage.store import replacing

UNIQUE_ID = "dagster_dbt/unique_id"
# Only for running dbt through dagster-dbt's own resource.
UNUSED = ("dagster_dbt/manifest", "dagster_dbt/dagster_dbt_translator")

Fields = dict[str, Any]


def _translate(manifest: dict[str, Any]) -> tuple[list[Fields], list[Fields]]:
    from dagster_dbt import DagsterDbtTranslator, dbt_assets

    class FoldersAsGroups(DagsterDbtTranslator):
        def get_group_name(self, dbt_resource_props: Any) -> str:
            return dbt.CLUB if dbt_resource_props["package_name"] == dbt.CLUB else dbt_resource_props["fqn"][1]

    @dbt_assets(manifest=manifest, dagster_dbt_translator=FoldersAsGroups())
    def models() -> Iterator[Any]:
        yield from ()

    return [_fields(spec) for spec in models.specs], [_check_fields(check) for check in models.check_specs]


def _fields(spec: dg.AssetSpec) -> Fields:
    names = ("key", "description", "group_name", "code_version", "owners", "tags", "skippable")
    return {name: getattr(spec, name) for name in names} | {
        "deps": [dep.asset_key for dep in spec.deps],
        "metadata": {name: value for name, value in spec.metadata.items() if name not in UNUSED},
    }


def _check_fields(check: dg.AssetCheckSpec) -> Fields:
    return {name: getattr(check, name) for name in ("name", "description", "blocking", "metadata")} | {
        "asset": check.asset_key,
        "additional_deps": [dep.asset_key for dep in check.additional_deps],
    }


def dbt_specs(project: dbt.Project) -> tuple[list[dg.AssetSpec], list[dg.AssetCheckSpec]]:
    made_by = digest(code_digest(__file__), *map(metadata.version, ("dagster", "dagster-dbt")))
    file = project.folder / f"specs-{made_by}.json"
    with project.lock():
        if not file.exists():
            with replacing(file) as draft:
                draft.write_text(dg.serialize_value(_translate(project.manifest)))
    models, tests = cast(Any, dg.deserialize_value(file.read_text()))
    return [dg.AssetSpec(**fields) for fields in models], [dg.AssetCheckSpec(**fields) for fields in tests]
