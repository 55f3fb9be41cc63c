"""Who is who across providers, and each player's role."""

import dagster as dg
import pandas as pd

from footy_dagster.actions import tables
from footy_dagster.control.tables import TRACKED_MATCHES, TRACKED_PLAYERS, TRACKED_TEAMS
from footy_dagster.defs.parts import Parts
from footy_dagster.defs.resources import HomeResource
from footy_dagster.defs.specs import SPREADSHEETS, shipped, table_specs, version
from footy_dagster.defs.staleness import unless_fresh
from footy_dagster.sources.club_inputs import read_own_overrules, sheets
from footy_dagster.sources.library import raw_name

EVENT_SHEETS = [tables.MATCHES, tables.TEAMS, tables.PLAYERS, tables.PERIODS, tables.APPEARANCES, tables.ACTIONS]
# Without line-ups, the actions say who played.
LINEUPS = """
select match_id, team_id, player_id from appearances
union
select match_id, team_id, player_id
from actions
semi join (from periods anti join appearances using (match_id)) using (match_id)
where player_id is not null"""


@dg.multi_asset(
    specs=table_specs(
        tables.IDENTITIES,
        tables.IDENTITY_PROBLEMS,
        deps=[tables.EVENT_IDENTITIES, *EVENT_SHEETS, TRACKED_MATCHES, TRACKED_TEAMS, TRACKED_PLAYERS, SPREADSHEETS],
    ),
    code_version=version(2),
    group_name="people",
)
@unless_fresh
def identities(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Links the tracking providers' players, teams and competitions to those of the event data."""
    from footy_dagster.actions.identities import Identities, unfollowed
    from footy_dagster.actions.identities.tracked import link_tracked

    store, (overrules, faults) = home.store, read_own_overrules(sheets(home.home))
    found = Identities(store.read(tables.EVENT_IDENTITIES))
    if len(matches := store.read(TRACKED_MATCHES)):
        players = store.read(TRACKED_PLAYERS)
        tracked = [matches.sort_values(["kickoff", "match_id"]), store.read(TRACKED_TEAMS), players, players]
        with store.connect(*EVENT_SHEETS) as connection:
            events = [connection.sql(query).df() for query in ("from matches", "from teams", "from players", LINEUPS)]
        found = link_tracked(found, events, tracked, overrules)
    store.write(tables.IDENTITIES, found.rows)
    problems = [(file and raw_name(file), None, problem) for file, problem in (*faults, *unfollowed(found, overrules))]
    store.write(tables.IDENTITY_PROBLEMS, pd.DataFrame(problems, columns=tables.IDENTITY_PROBLEMS.columns))


@dg.multi_asset(
    specs=table_specs(
        tables.SEASON_ROLES, tables.PLAYER_ROLES, deps=[tables.ACTIONS, tables.PLAYERS, shipped("roles")]
    ),
    code_version=version(2),
    group_name="people",
)
@unless_fresh
def roles(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Takes each player's role from the provider, or else from where and how he acts."""
    from footy_dagster.actions.roles import season_roles, usual_roles

    store = home.store
    for season in Parts(context, home, store.parts(tables.ACTIONS), [tables.SEASON_ROLES]):
        with store.connect(tables.ACTIONS, parts=[season]) as connection:
            actions = connection.table("actions").to_arrow_table()
        store.write(tables.SEASON_ROLES, season_roles(actions, store.read(tables.PLAYERS, parts=[season])), season)
    store.write(tables.PLAYER_ROLES, usual_roles(store.read(tables.SEASON_ROLES)))
