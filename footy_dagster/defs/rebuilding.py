"""The partitioned jobs, which make one season or one tracked match again. A backfill makes several."""

from collections.abc import Sequence

import dagster as dg

from footy_dagster.defs import partitions
from footy_dagster.defs.resources import HomeResource
from footy_dagster.defs.specs import key_of
from footy_dagster.defs.subjects import ASSETS
from footy_dagster.storage.tables import Table


def _job(part: str, parts: dg.PartitionsDefinition, tables: Sequence[Table]) -> dg.JobDefinition:
    assets = [asset for asset in ASSETS if any(key_of(table) in asset.keys for table in tables)]
    name = f"assets_of_{part}"

    # The UI offers no partitions for a job of whole assets, so an op stands between.
    @dg.op(name=f"materialise_{part}", description=f"Runs {', '.join(asset.op.name for asset in assets)}.")
    def materialise(context: dg.OpExecutionContext, home: HomeResource) -> None:
        one = HomeResource(root=home.root, cluster=home.cluster, part=context.partition_key)
        definitions = dg.Definitions(assets, jobs=[dg.define_asset_job(name)], resources={"home": one})
        job = definitions.resolve_job_def(name)
        job.execute_in_process(instance=context.instance, tags={part: context.partition_key})

    @dg.job(
        name=f"rebuild_{part}",
        partitions_def=parts,
        description=f"Makes the stored tables of one {part} again. The next build_everything publishes them.",
    )
    def rebuild() -> None:
        materialise()

    return rebuild


rebuild_season = _job("season", partitions.SEASONS, partitions.BY_SEASON)
rebuild_match = _job("match", partitions.TRACKED_MATCHES, partitions.BY_MATCH)
