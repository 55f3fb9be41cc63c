"""From the event providers' files to matches, actions and minutes."""

from pathlib import Path

import pandas as pd

from footy_dagster.actions import tables
from footy_dagster.defs.step import Build, step
from footy_dagster.errors import BadFile
from footy_dagster.sources.events import find_sources
from footy_dagster.sources.events.seasons import Seasons
from footy_dagster.sources.events.source import SOURCE_TABLES, Source
from footy_dagster.sources.library import raw_files
from footy_dagster.store import Store

EVENT_TABLES = [
    tables.MATCHES,
    tables.TEAMS,
    tables.PLAYERS,
    tables.PERIODS,
    tables.APPEARANCES,
    tables.INCIDENTS,
    tables.ACTIONS,
    tables.EVENT_PROBLEMS,
]
FILE_PROBLEMS = "files"


def _raw_name(build: Build, file: Path) -> str:
    return file.relative_to(build.home.raw).as_posix()


def _read(build: Build, source: Source, into: Store) -> str | None:
    """Store what the source holds, unless that is done already, and return what is wrong with it."""
    name = _raw_name(build, source.file)
    stamp = build.stamp(name, [source.file, *source.other_files])
    if not stamp.fresh:
        build.log(f"Reading {name}")
        for table in SOURCE_TABLES:
            into.file(table, name).unlink(missing_ok=True)
        problem = None
        try:
            for table, rows in source.read().items():
                into.write(table, rows, name)
        except BadFile as error:
            problem = str(error).replace(f"{build.home.raw}/", "")
        stamp.save((into.file(table, name) for table in SOURCE_TABLES), {"problem": problem})
    return stamp.notes["problem"]


@step(writes=EVENT_TABLES, group="events", code=["sources/events", "actions"], files=raw_files)
def events(build: Build) -> None:
    """Reads each new event file, and turns each season that it touches into SPADL actions and minutes."""
    read = Store(build.home.built / "event_sources")
    sources = {_raw_name(build, source.file): source for source in find_sources(raw_files(build.home))}
    faults = [(name, fault) for name, source in sources.items() if (fault := _read(build, source, read))]
    for table in SOURCE_TABLES:
        read.keep_parts(table, sources)

    seasons = Seasons.sort(read, list(sources))
    for part in seasons.parts:
        stamp = build.stamp(part, seasons.inputs(part))
        if not stamp.fresh:
            build.log(f"Converting {part}")
            with seasons.finished(part) as connection:
                for table in EVENT_TABLES:
                    build.store.write(table, connection.table(table.name), part)
            stamp.save(build.store.file(table, part) for table in EVENT_TABLES)
    for table in EVENT_TABLES:
        build.store.keep_parts(table, [*seasons.parts, FILE_PROBLEMS])
    problems = pd.concat([seasons.problems, pd.DataFrame(faults, columns=["file", "problem"])])
    build.store.write(tables.EVENT_PROBLEMS, problems, FILE_PROBLEMS)
