"""From a match's files to a TrackedMatch, by whichever reader their layout needs."""

from footy_dagster.sources.tracking import metrica_csv, metrica_epts, skillcorner
from footy_dagster.sources.tracking.catalogue import MatchFiles
from footy_dagster.sources.tracking.match import TrackedMatch, tidy
from footy_dagster.sources.tracking.metrica_events import with_events


def read_match(files: MatchFiles) -> TrackedMatch:
    """Raises BadFile if the match cannot be read. Lesser faults are in the match's `problems`."""
    first, second, *_ = (paths[0] for paths in files.by_role.values())
    match files.layout.name:
        case "metrica_csv":
            read = metrica_csv.read(files.match_id, first, second)
        case "metrica_epts":
            read = metrica_epts.read(first, second)
        case "skillcorner":
            read = skillcorner.read(first, second)
        case _:
            from footy_dagster.sources.tracking import kloppy_adapter  # kloppy takes a second to import

            read = kloppy_adapter.read(files)
    read = tidy(read, files.by_role.get("tracking", files.files)[0])
    return with_events(read, files.by_role["events"][0]) if "events" in files.by_role else read
