"""From the event providers' files to matches, actions and minutes."""

import dagster as dg

from footy_dagster.actions import tables
from footy_dagster.actions.tables import ASSEMBLED
from footy_dagster.defs.parts import Parts
from footy_dagster.defs.resources import HomeResource
from footy_dagster.defs.specs import (
    ADDED_FILES,
    table_specs,
    version,
)
from footy_dagster.defs.staleness import fingerprint, unless_fresh
from footy_dagster.sources.club_inputs import read_own_overrules, sheets
from footy_dagster.sources.library import raw_files
from footy_dagster.storage.store import Store

NAMED = [tables.TEAMS, tables.PLAYERS]


@dg.multi_asset(
    specs=table_specs(*ASSEMBLED, *NAMED, tables.EVENT_IDENTITIES, tables.EVENT_PROBLEMS, deps=[ADDED_FILES]),
    code_version=version(4),
    group_name="events",
)
@unless_fresh
def events(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Reads each new event file, and turns each season that it touches into SPADL actions and minutes."""
    from footy_dagster.sources.events import find_sources
    from footy_dagster.sources.events.cache import SourceCache
    from footy_dagster.sources.events.seasons import Seasons
    from footy_dagster.sources.events.source import rows_of

    store, cache = home.store, SourceCache(Store(home.home.built / "event_cache"))
    code = fingerprint(home.home, context.assets_def, deps=[])
    overrules, _ = read_own_overrules(sheets(home.home))  # `identities` reports their faults.
    seasons = Seasons.sort(cache, cache.update(find_sources(raw_files(home.home)), code, context.log.info), overrules)
    store.write(tables.EVENT_IDENTITIES, seasons.identities.rows)

    converted = Parts(context, home, seasons.parts, ASSEMBLED)
    findings = converted.notes()
    for part in converted.stale:
        context.log.info(f"Converting {part}")
        kept = converted.unchanged_matches(part, seasons.states(part))
        with seasons.finished(part, without=kept) as season:
            for table in ASSEMBLED:
                store.write(table, season.tables.table(table.name), part, kept)
        findings[part] = {match: findings[part][match] for match in kept} | season.findings
        converted.finish(part, findings[part])

    # Names come from any file in the home, so they are brought up to date by themselves.
    names = {
        part: [
            seasons.named(table, (own for found in matches.values() for own in found[table.name])) for table in NAMED
        ]
        for part, matches in findings.items()
    }
    for part in Parts(context, home, {part: [rows.to_pydict() for rows in names[part]] for part in names}, NAMED):
        for table, rows in zip(NAMED, names[part], strict=True):
            store.write(table, rows, part)

    problems = [
        seasons.reported(match, problem)
        for matches in findings.values()
        for match, found in matches.items()
        for problem in found["problems"]
    ]
    store.write(tables.EVENT_PROBLEMS, rows_of(tables.EVENT_PROBLEMS, sorted([*seasons.problems, *problems], key=str)))
