"""Which matches have changed since a snapshot, found from a hash of each match's rows in each stored file."""

import glob
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from footy_dagster.storage.store import cursor, sql_text

# By file, and then by match.
Hashes = dict[str, dict[str, str]]

# The key of rows that belong to no one match, and so may bear on all.
EVERY_MATCH = ""
# Tracking is stored under its provider's ids, so each tracked match also rests on the links of its own.
IDENTITIES = "identities"
LINKED_IDS = """
    select match_id, provider_id, id
    from (
        select match_id, unnest([player_id, team_id]) as provider_id from {tracks}
        union select match_id, unnest([player_id, team_id]) from {tracked_players}
        union select match_id, unnest([home_team_id, away_team_id]) from {tracked_matches}
    )
    join {identities} using (provider_id)"""


def table_of(file: str) -> str:
    """Files are named within the tables' folder."""
    return file.partition("/")[0]


def _parquet(pattern: Path) -> str:
    return f"read_parquet({sql_text(pattern)}, hive_partitioning = false)"


def _table(folder: Path, name: str) -> str:
    return _parquet(Path(glob.escape(str(folder)), name, "*.parquet"))


def _hashes(rows: str) -> dict[str, str]:
    with cursor() as connection:
        key = "match_id" if "match_id" in connection.sql(f"from {rows}").columns else "null"
        query = f"select {key}, sum(hash(*columns(*)))::varchar from {rows} group by 1"
        return {match or EVERY_MATCH: rows_hash for match, rows_hash in connection.sql(query).fetchall()}


def hash_matches(folder: Path, files: Collection[str], known: Hashes) -> Hashes:
    """The files in `known` are not read again."""
    hashes = {
        name: known[name] if name in known else _hashes(_parquet(Path(glob.escape(str(folder / name)))))
        for name in files
        if table_of(name) != IDENTITIES
    }
    tables = {name: _table(folder, name) for name in ("tracks", "tracked_players", "tracked_matches", IDENTITIES)}
    return hashes | {IDENTITIES: _hashes(f"({LINKED_IDS.format(**tables)})")}


def changed_matches(folder: Path, before: Hashes, now: Hashes) -> dict[str, set[str]]:
    """By table, those that are new, corrected or gone. A tracked match and its twin in the events change together."""
    changed: dict[str, set[str]] = defaultdict(set)
    for name in {*before, *now}:
        changed[table_of(name)] |= {match for match, _ in before.get(name, {}).items() ^ now.get(name, {}).items()}
    with cursor() as connection:
        links = f"select distinct match_id, event_match_id from {_table(folder, 'fixture_links')}"
        pairs = connection.sql(links).fetchall()
    return {table: own.union(*(pair for pair in pairs if own.intersection(pair))) for table, own in changed.items()}
