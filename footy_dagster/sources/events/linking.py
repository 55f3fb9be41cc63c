"""Links the ids of the matches that catalogue.sql has listed, and puts the linked ids into a season's tables."""

from collections.abc import Iterable, Mapping

import duckdb
import pandas as pd

from footy_dagster.actions.identities import Identities, kind_in, link_identities
from footy_dagster.sources.events.source import Record
from footy_dagster.storage.tables import Table

# A corrected file does not make a match a later arrival, so ids stay as they were.
ARRIVALS = """
select listed.* from listed
left join (select match_id, min(age) as arrival from event_sources group by all) using (match_id)
order by arrival, match_id"""

LINEUPS = """
create table lineups as
select distinct match_id, team_id, player_on as player_id
from stored_lineup_changes
semi join chosen_lineups using (match_id, source)
where player_on is not null"""

# Without line-ups, the events say who played.
ACTORS = """
insert into lineups
select distinct match_id, team_id, player_id
from (
    select match_id, team_id, player_id, source from stored_events
    union all
    select match_id, team_id, player_id, source from stored_recorded_actions
)
semi join (from chosen_events anti join chosen_lineups using (match_id)) using (match_id, source)
where player_id is not null"""

Links = dict[str, dict[str, str]]


def link_listed(connection: duckdb.DuckDBPyConnection, overrules: pd.DataFrame) -> Identities:
    """Also creates the tables `lineups` and `identities`."""
    connection.execute(LINEUPS)
    if connection.sql("from chosen_events anti join chosen_lineups using (match_id) limit 1").fetchall():
        connection.execute(ACTORS)
    tables = (
        connection.sql(query).df() for query in (ARRIVALS, "from known_teams", "from known_players", "from lineups")
    )
    matches, teams, players, lineups = tables
    identities = link_identities(matches, teams, players, lineups, overrules)
    connection.from_df(identities.rows).select("columns(*)::varchar").create("identities")
    return identities


def match_links(connection: duckdb.DuckDBPyConnection) -> dict[str, Links]:
    """For each match that has any: the ids that go by another, by kind."""
    rows = connection.sql("""
        select match_id, kind, provider_id, id
        from (
            select match_id, 'player' as kind, player_id as provider_id from lineups
            union
            select match_id, 'team', unnest([home_team_id, away_team_id]) from listed
        )
        join identities using (kind, provider_id)
        where id != provider_id
        order by all""").fetchall()
    links: dict[str, Links] = {}
    for match_id, kind, own, linked in rows:
        links.setdefault(match_id, {}).setdefault(kind, {})[own] = linked
    return links


def link_pairs(links: Iterable[Links]) -> set[tuple[str, str, str]]:
    """Each as its kind, the provider's id and the one that it goes by."""
    return {(kind, *pair) for match in links for kind, changed in match.items() for pair in changed.items()}


def apply_links(
    connection: duckdb.DuckDBPyConnection, tables: Iterable[Table], pairs: set[tuple[str, str, str]]
) -> None:
    """Change every column of players' or teams' ids."""
    if pairs:
        connection.register("links", pd.DataFrame(sorted(pairs), columns=["kind", "provider_id", "id"]))
        for table in tables:
            for column in table.columns:
                if kind := kind_in(column):
                    connection.execute(
                        f"update {table.name} set {column} = links.id from links "
                        f"where links.kind = ? and links.provider_id = {column}",
                        [kind],
                    )


def merged(known: duckdb.DuckDBPyRelation, changed: Mapping[str, str]) -> dict[str, Record]:
    """By provider's id: the record of its linked id, filled in from the others' where it lacks something.

    A stated role stays with the provider that stated it, as the others may tell of other years.
    """
    key = known.columns[0]
    records = {row[key]: row for row in known.to_arrow_table().to_pylist()}
    facts: dict[str, Record] = {}
    for own in [*sorted(changed), *sorted(set(changed.values()))]:
        given = {column: value for column, value in records.get(own, {}).items() if value is not None}
        facts.setdefault(changed.get(own, own), {}).update(given)
    return records | {
        own: facts[linked] | {key: linked, "role": records.get(own, {}).get("role")}
        for own in (*changed, *facts)
        for linked in [changed.get(own, own)]
    }
