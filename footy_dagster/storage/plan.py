"""Which of dbt's models a build redoes, and for which matches.

A model is redone when a stored table upstream has changed. Two keys of its `meta` narrow that:

    redone_with   the only stored tables that count
    matches_in    it has rows only for the matches of these stored tables, so a change to another match does not count
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from footy_dagster.storage.changes import EVERY_MATCH, Hashes, table_of
from footy_dagster.storage.store import sql_text

SOURCE = "source.footy.built."


@dataclass(frozen=True)
class Mart:
    """`reads` are the stored tables upstream, however far."""

    name: str
    reads: set[str]
    by_match: bool
    matches_in: Collection[str]

    @classmethod
    def of(cls, manifest: Mapping[str, Any], key: str) -> "Mart":
        node, upstream = manifest["nodes"][key], {key}
        while more := {parent for child in upstream for parent in manifest["parent_map"][child]} - upstream:
            upstream |= more
        sources = [parent.removeprefix(SOURCE) for parent in upstream if parent.startswith(SOURCE)]
        meta, by_match = node["config"]["meta"], node["config"]["materialized"] == "incremental"
        return cls(node["name"], set(meta.get("redone_with", sources)), by_match, meta.get("matches_in", ()))


def hashed_tables(marts: Collection[Mart]) -> set[str]:
    """Those in which it pays to know which matches have changed."""
    return {table for mart in marts if mart.by_match for table in (*mart.reads, *mart.matches_in)}


def due_matches(
    marts: Collection[Mart], tables: Collection[str], changed: Mapping[str, set[str]], hashes: Collection[Hashes]
) -> dict[str, set[str]]:
    """The marts that are due, each with the matches that have changed for it.

    `tables` have new files, `changed` has the changed matches of the hashed tables, and `hashes` are the old and new.
    """
    due = {}
    for mart in marts:
        known = changed if mart.by_match or mart.matches_in else {}
        matches = {match for table in mart.reads for match in known.get(table, [EVERY_MATCH] * (table in tables))}
        held = (rows for own in hashes for file, rows in own.items() if table_of(file) in mart.matches_in)
        if matches.intersection({EVERY_MATCH}.union(*held)) if mart.matches_in else matches:
            due[mart.name] = matches
    return due


def is_changed(marts: Collection[Mart], due: Mapping[str, set[str]]) -> str:
    """The body of the SQL macro is_changed(node, match_id). A test gets the matches of all the by-match marts."""

    def among(matches: set[str]) -> str:
        if EVERY_MATCH in matches:
            return "true"
        return f"match_id in ({', '.join(map(sql_text, sorted(matches)))})" if matches else "false"

    by_match = {mart.name: due.get(mart.name, set()) for mart in marts if mart.by_match}
    cases = " ".join(f"when node = {sql_text(name)} then {among(matches)}" for name, matches in by_match.items())
    return f"case {cases} else {among(set().union(*by_match.values()))} end"
