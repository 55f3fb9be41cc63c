"""How a plain function becomes Dagster assets, one for each table that it writes.

    @step(reads=[ACTIONS], writes=[SHOTS], group="ratings", code=["ratings"])
    def shots(build: Build) -> None:
        build.store.write(SHOTS, find_shots(build.store.read(ACTIONS)))

The function is skipped while its tables, files, code and settings are unchanged. To skip single parts:

    stamp = build.stamp(match_id, files)
    if not stamp.fresh:
        ...
        stamp.save(the files written)

A partitioned step always runs, over `build.partition_keys`, and skips that way.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import dagster as dg

from footy_dagster.defs import metadata
from footy_dagster.defs.checks import beats_baseline, has_baselines
from footy_dagster.defs.resources import HomeResource
from footy_dagster.freshness import Stamp, code_digest, digest, input_digest
from footy_dagster.home import Home
from footy_dagster.models import Model, choose_model
from footy_dagster.settings import Settings
from footy_dagster.sources.tables import RAW_FILES
from footy_dagster.store import Store
from footy_dagster.tables import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

POOL = "home"

# Every table that a step writes, by name.
STORED_TABLES: dict[str, Table] = {}


def asset_key(table: Table) -> dg.AssetKey:
    """The key that dagster-dbt gives to the dbt source of the same name."""
    return dg.AssetKey(["built", table.name])


@dataclass
class Build:
    """What a step works with."""

    name: str
    home: Home
    settings: Settings
    refit: bool
    code: str
    version: str
    log: Callable[[str], None]
    partition_keys: Sequence[str] = ()
    pictures: dict[str, str] = field(default_factory=dict)

    @property
    def store(self) -> Store:
        return Store(self.home.tables)

    def stamp(self, part: str, inputs: Iterable[Path], *extra: object) -> Stamp:
        """The stamp of one part of this step's work, which reads `inputs`."""
        file = self.home.built / "stamps" / self.name / f"{quote(part, safe='')}.json"
        return Stamp(file, self.home.root, digest(self.version, input_digest(inputs), extra))

    def model(self, name: str, matches: Sequence[str], fewest: int, fit: Callable[[Path], None]) -> Model:
        """The reference model, the saved one or a new fit: see `choose_model`."""
        folder = self.home.models / name
        return choose_model(
            folder, matches, fewest_matches=fewest, fit=fit, version=self.code, refit=self.refit
        )

    def show(self, table: Table, figure: "Figure") -> None:
        """Put a picture on the table's asset."""
        self.pictures[table.name] = metadata.picture(figure)


def step(
    *,
    reads: Sequence[Table] = (),
    writes: Sequence[Table],
    group: str,
    code: Sequence[str],
    settings: Sequence[str] = (),
    files: Callable[[Home], Iterable[Path]] = lambda home: (),
    fits: bool = False,
    partitions: dg.PartitionsDefinition | None = None,
) -> Callable[[Callable[[Build], None]], dg.AssetsDefinition]:
    """`code` names the package's files and folders that the work rests on, `settings` its sections of the
    settings, and `files` whatever else it reads. A step that `fits` models also runs when a refit is asked for.
    """
    STORED_TABLES.update({table.name: table for table in writes})
    checked = [table for table in writes if has_baselines(table)]

    def define(work: Callable[[Build], None]) -> dg.AssetsDefinition:
        @dg.multi_asset(
            name=f"build_{work.__name__}",
            description=inspect.getdoc(work),
            specs=[
                dg.AssetSpec(
                    asset_key(table),
                    deps=map(asset_key, reads or ([] if RAW_FILES in writes else [RAW_FILES])),
                    description=table.description,
                    kinds={"python", "parquet"},
                    partitions_def=partitions,
                )
                for table in writes
            ],
            check_specs=[dg.AssetCheckSpec("beats_baseline", asset=asset_key(table)) for table in checked],
            group_name=group,
            backfill_policy=dg.BackfillPolicy.single_run() if partitions else None,
            pool=POOL,
        )
        def assets(context: dg.AssetExecutionContext, home: HomeResource) -> Iterator[Any]:
            chosen = home.settings()
            source = code_digest(*code, inspect.getfile(work))
            build = Build(
                name=work.__name__,
                home=home.home,
                settings=chosen,
                refit=home.refit,
                code=source,
                version=digest(source, [getattr(chosen, section) for section in settings]),
                log=context.log.info,
                partition_keys=context.partition_keys if partitions else (),
            )
            store = build.store
            inputs = [*(file for table in reads for file in store.files(table)), *files(build.home)]
            stamp = build.stamp("whole step", inputs, [file.parent.name for file in inputs])
            if partitions or (fits and build.refit) or not stamp.fresh:
                work(build)
                notes = {table.name: metadata.summary(store, table, build.pictures) for table in writes}
                stamp.save((file for table in writes for file in store.files(table)), notes)
            for table in writes:
                yield dg.MaterializeResult(
                    asset_key=asset_key(table), metadata=metadata.for_dagster(stamp.notes[table.name])
                )
            for table in checked:
                yield beats_baseline(asset_key(table), store.read(table))

        return assets

    return define
