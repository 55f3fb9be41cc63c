"""Tracking is partitioned by match."""

import dagster as dg

from footy_dagster.home import Home
from footy_dagster.sources.library import raw_files

TRACKED_MATCHES = dg.DynamicPartitionsDefinition(name="tracked_matches")

# Dagster cannot launch a run over no partitions at all.
NO_TRACKING = "no-tracking-data"


def all_partitions(home: Home, instance: dg.DagsterInstance) -> dict[str, str]:
    """Make the partitions those of the home's tracked matches, and return the tags of a run over them all."""
    from footy_dagster.sources.tracking.catalogue import find_matches

    name = str(TRACKED_MATCHES.name)
    wanted = [match.match_id for match in find_matches(raw_files(home))[0]] or [NO_TRACKING]
    instance.add_dynamic_partitions(name, wanted)
    for key in set(instance.get_dynamic_partitions(name)) - set(wanted):
        instance.delete_dynamic_partition(name, key)
    keys = instance.get_dynamic_partitions(name)
    return {"dagster/asset_partition_range_start": keys[0], "dagster/asset_partition_range_end": keys[-1]}
