"""Sorts what the sources held into competitions and seasons, with each match counted once."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import duckdb
import pandas as pd
import pyarrow as pa

from footy_dagster.actions.assemble import add_freeze_frames, assemble
from footy_dagster.actions.convert import convert_events
from footy_dagster.actions.identities import Identities
from footy_dagster.actions.tables import ASSEMBLED, MATCHES, PLAYERS, TEAMS
from footy_dagster.sources.events.cache import CachedSource, SourceCache
from footy_dagster.sources.events.duplicates import find_duplicates
from footy_dagster.sources.events.fixtures import settle_listed
from footy_dagster.sources.events.linking import apply_links, link_listed, link_pairs, match_links, merged
from footy_dagster.sources.events.source import Record, rows_of
from footy_dagster.sources.library import raw_name
from footy_dagster.storage.freshness import digest
from footy_dagster.storage.tables import Table
from footy_dagster.text import printable

SOURCES = Table(
    "sources",
    "The sources in the home.",
    "source varchar, age integer, file varchar, lineage varchar, bundle varchar, problem varchar",
)
CHOSEN = Table(
    "matches",
    "Matches, and where their rows are.",
    f"{MATCHES.schema}, events_source varchar, lineups_source varchar, frames_source varchar",
)
LONGEST_FILE_NAME = 200
BARE = "No file gives the competition or the date of this match, and its score is taken from its events."

PROBLEMS = """
select match_id, problem from match_problems anti join strays using (match_id)
union all
select match_id, format('The events are left out, as <team {}> has some and is not in the match.', team_id)
from strays"""

FINDINGS = f"""
select
    match_id, [home_team_id, away_team_id] as teams,
    coalesce(players, []) as players, coalesce(problems, []) as problems
from matches
left join (
    select match_id, list(player_id order by player_id) as players
    from (
        select match_id, player_id from appearances union select match_id, player_id from actions
        union select match_id, player_id from shoot_out_kicks
    )
    where player_id is not null
    group by match_id
) using (match_id)
left join (
    select match_id, list(problem order by problem) as problems from ({PROBLEMS}) group by match_id
) using (match_id)
order by match_id"""

# A file, a match and what is wrong.
Problem = tuple[str | None, str | None, str]


def _sql(name: str) -> str:
    return Path(__file__).with_name(f"{name}.sql").read_text()


def _part(match: Record) -> str:
    name = f"{match['competition']} {match['season']}"
    return name if len(quote(name, safe="")) < LONGEST_FILE_NAME else digest(name)


@dataclass(frozen=True)
class Season:
    """Finished tables. `findings` has each match's `problems`, and the providers' ids of its `teams` and `players`."""

    tables: duckdb.DuckDBPyConnection
    findings: dict[str, Record]


@dataclass(frozen=True)
class Seasons:
    """`parts` has each season's rows of CHOSEN with their `links`, and `files` the file that each match is named by."""

    cache: SourceCache
    bundles: dict[str, str]
    parts: dict[str, list[Record]]
    files: dict[str, str]
    known: dict[Table, dict[str, Record]]
    identities: Identities
    problems: list[Problem]

    @classmethod
    def sort(cls, cache: SourceCache, oldest_first: Sequence[CachedSource], overrules: pd.DataFrame) -> "Seasons":
        sources = [
            (
                found.source,
                age,
                printable(raw_name(found.file)),
                printable(found.lineage),
                found.bundle,
                found.problem,
            )
            for age, found in enumerate(oldest_first)
        ]
        with cache.connect() as connection:
            connection.register("sources", rows_of(SOURCES, sources))
            connection.execute(_sql("catalogue"))
            settle_listed(connection)
            identities = link_listed(connection, overrules)
            links = match_links(connection)
            duplicates = dict(find_duplicates(connection))
            listed = connection.sql("from listed order by match_id").to_arrow_table().to_pylist()
            problems = connection.table("problems").fetchall()
            known = {
                table: merged(connection.table(f"known_{table.name}"), identities.changed(kind))
                for kind, table in (("team", TEAMS), ("player", PLAYERS))
            }
        parts: dict[str, list[Record]] = {}
        files = {match["match_id"]: match["file"] for match in listed}
        competitions = identities.changed("competition")
        for match in listed:
            if kept := duplicates.get(match["match_id"]):
                problem = f"This is the same match as {kept} in {files[kept]}, which counts in its place."
                problems.append((match["file"], match["match_id"], problem))
                continue
            match["competition"] = competitions.get(match["competition"], match["competition"])
            chosen = {column: match[column] for column in CHOSEN.columns} | {"links": links.get(match["match_id"], {})}
            parts.setdefault(_part(match), []).append(chosen)
            if match["bare"]:
                problems.append((match["file"], match["match_id"], BARE))
        bundles = {found.source: found.bundle for found in oldest_first}
        return cls(cache, bundles, parts, files, known, identities, problems)

    def named(self, table: Table, ids: Iterable[str]) -> pa.Table:
        """The rows of TEAMS or PLAYERS. The id stands in for a name that no file gives."""
        key, name = table.columns[:2]
        known = (self.known[table].get(own, {key: own}) for own in sorted(ids))
        # Of two providers' records of one player, one with a role sorts last and stays.
        rows = {row[key]: row for row in sorted(known, key=lambda row: (row[key], row.get("role") or ""))}
        return rows_of(table, (row | {name: row.get(name) or own} for own, row in rows.items()))

    def reported(self, match_id: str, problem: str) -> Problem:
        """With a name for each <team ID> and <player ID>. Names can come later than a season is converted."""

        def name(mention: re.Match[str]) -> str:
            kind, own = mention.groups()
            record = self.known[TEAMS if kind == "team" else PLAYERS].get(own, {})
            return printable(f"{record[kind]} ({record[f'{kind}_id']})") if record.get(kind) else own

        return self.files.get(match_id), match_id, re.sub(r"<(team|player) (.+?)>", name, problem)

    def states(self, part: str) -> dict[str, object]:
        """All that each match's rows rest on. A link found in one match holds in the whole season."""
        links = digest(sorted(link_pairs(match["links"] for match in self.parts[part])))
        return {match["match_id"]: (match, links) for match in self.parts[part]}

    @contextmanager
    def finished(self, part: str, without: Iterable[str] = ()) -> Iterator[Season]:
        left_out = set(without)
        matches = [match for match in self.parts[part] if match["match_id"] not in left_out]
        used = {match[column] for match in matches for column in ("events_source", "lineups_source", "frames_source")}
        with self.cache.connect({self.bundles[source] for source in used if source}) as connection:
            connection.from_arrow(rows_of(CHOSEN, matches)).create("matches")
            connection.execute(_sql("seasons"))
            convert_events(connection)
            assemble(connection)
            add_freeze_frames(connection)
            findings = {row.pop("match_id"): row for row in connection.sql(FINDINGS).to_arrow_table().to_pylist()}
            apply_links(connection, ASSEMBLED, link_pairs(match["links"] for match in self.parts[part]))
            yield Season(connection, findings)
