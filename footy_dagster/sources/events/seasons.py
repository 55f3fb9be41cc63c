"""Sorts what the sources read into competitions and seasons, with each match taken from one source."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pandas as pd

from footy_dagster.actions.assemble import assemble
from footy_dagster.actions.tables import INCIDENTS, MATCHES, PLAYERS, TEAMS
from footy_dagster.sources.events.source import LINEUP_CHANGES, PERIOD_LENGTHS, PLAYS, SOURCE_TABLES
from footy_dagster.store import Store
from footy_dagster.tables import Table

NAMED = """
create table teams as
select team_id, coalesce(team, team_id) as team
from (select home_team_id as team_id from matches union select away_team_id from matches)
left join known_teams using (team_id)
order by team_id;

create table players as
select known_players.* replace (player_id as player_id, coalesce(player, player_id) as player)
from (select player_id from appearances union select player_id from actions where player_id is not null)
left join known_players using (player_id)
order by player_id;
"""


def _newest(sources: Store, table: Table, key: str, order: Sequence[str]) -> pd.DataFrame:
    """One row for each key, with its `source`, and the source before it that had the key too."""
    parts = set(sources.parts(table))
    read = [sources.read(table, parts=[name]).assign(source=name) for name in order if name in parts]
    rows = pd.concat(read or [table.empty().assign(source="")]).drop_duplicates([key, "source"])
    rows["replaces"] = rows.groupby(key)["source"].shift()
    return rows.drop_duplicates(key, keep="last")


@dataclass(frozen=True)
class Seasons:
    """`sources` has a part for each source, named by its file. `matches` says which has each match's events."""

    sources: Store
    matches: pd.DataFrame
    teams: pd.DataFrame
    players: pd.DataFrame
    problems: pd.DataFrame

    @classmethod
    def sort(cls, sources: Store, oldest_first: Sequence[str]) -> "Seasons":
        matches = _newest(sources, MATCHES, "match_id", oldest_first)
        events = _newest(sources, PERIOD_LENGTHS, "match_id", oldest_first)
        matches["events_source"] = matches["match_id"].map(events.set_index("match_id")["source"])
        matches["part"] = matches["competition"] + " " + matches["season"]
        orphans = events[~events["match_id"].isin(matches["match_id"])].groupby("source").size()
        repeats = events.groupby(["replaces", "source"]).size()
        problems = [
            *(
                (file, f"The events of {n} matches wait for their matches file.")
                for file, n in orphans.items()
            ),
            *(
                (old, f"{n} matches are in {new} too, and are taken from there.")
                for (old, new), n in repeats.items()
            ),
        ]
        return cls(
            sources,
            matches.sort_values("match_id"),
            _newest(sources, TEAMS, "team_id", oldest_first),
            _newest(sources, PLAYERS, "player_id", oldest_first),
            pd.DataFrame(problems, columns=["file", "problem"]).assign(match_id=None),
        )

    @property
    def parts(self) -> list[str]:
        return sorted(set(self.matches["part"]))

    def inputs(self, part: str) -> list[Path]:
        matches = self.matches[self.matches["part"] == part]
        used = sorted({*matches["source"], *matches["events_source"].dropna()})
        files = [self.sources.file(table, name) for table in SOURCE_TABLES for name in used]
        return files + self.sources.files(TEAMS) + self.sources.files(PLAYERS)

    @contextmanager
    def finished(self, part: str) -> Iterator[duckdb.DuckDBPyConnection]:
        """A connection with the part's rows of each table in `actions.tables`."""
        matches = self.matches[self.matches["part"] == part]
        with self.sources.connect() as connection:
            connection.register("matches", matches)
            for table, known in ((TEAMS, self.teams), (PLAYERS, self.players)):
                connection.register(f"known_{table.name}", known if len(known) else table.empty().astype(str))
            for table, name, source in (
                (PLAYS, "plays", "events_source"),
                (PERIOD_LENGTHS, "period_lengths", "events_source"),
                (INCIDENTS, "recorded_incidents", "events_source"),
                (LINEUP_CHANGES, "lineup_changes", "source"),
            ):
                connection.execute(f"create table {name} as {table.empty_query}")
                for file in sorted(set(matches[source].dropna())):
                    rows = f"from ({self.sources.query(table, [file])})"
                    chosen = f"match_id in (select match_id from matches where {source} = $file)"
                    connection.execute(f"insert into {name} {rows} where {chosen}", {"file": file})
            assemble(connection)
            connection.execute(NAMED)
            connection.execute("""
                create table event_problems as
                select coalesce(events_source::varchar, source) as file, match_id, problem
                from match_problems join matches using (match_id) order by all""")
            yield connection
