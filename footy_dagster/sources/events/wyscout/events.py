"""One events file, as actions, incidents and the lengths of periods."""

from pathlib import Path

import duckdb

from footy_dagster.actions.convert import convert_wyscout
from footy_dagster.actions.recorded import PERIOD_LENGTHS, RECORDED_ACTIONS, RECORDED_KICKS
from footy_dagster.actions.tables import INCIDENTS
from footy_dagster.errors import BadFile
from footy_dagster.sources.events.source import LONGEST_PERIOD, REMARKS, reading_in_sql
from footy_dagster.storage.store import Rows
from footy_dagster.storage.tables import Table

FIELDS = {
    "id": "varchar",
    "matchId": "bigint",
    "matchPeriod": "varchar",
    "eventSec": "double",
    "teamId": "bigint",
    "playerId": "bigint",
    "eventId": "integer",
    "subEventId": "varchar",
    "tags": "struct(id integer)[]",
    "positions": "struct(x float, y float)[]",
}
READ = f"create table recorded as from read_json($file, format = 'array', columns = {FIELDS})"

# A file of one match has its events under a key, and may have the ids of their kinds in place of the names.
READ_NESTED = f"""
create table recorded as
select * exclude (number, eventName, subEventName) replace (
    coalesce(matchId, number) as matchId,
    coalesce(eventId, try_cast(eventName as integer)) as eventId,
    coalesce(subEventId, subEventName) as subEventId
)
from (
    select unnest(events, max_depth := 2), match.wyId as number
    from read_json($file, format = 'unstructured', columns = {{match: 'struct(wyId bigint)', events: 'struct(
        {", ".join(map(" ".join, FIELDS.items()))}, eventName varchar, subEventName varchar)[]'}})
)"""

# A match with a faulty event is left out, and the file's other matches stay.
SCREEN = f"""
-- Null entries are no events, and an interruption that cannot be placed is not missed.
delete from recorded
where (eventId is null and eventSec is null and teamId is null)
    or (eventId = 5 and (matchId is null or coalesce(teamId, 0) = 0 or eventSec is null or matchPeriod is null));

create table remarks as
select matchId, 'wyscout-' || matchId as match_id, format(
    '{{}} events lack a valid match, team, kind, period or time, and {{}} left out. See event {{}}.',
    count(*), if(matchId is null, 'are', 'the match''s events are'), min(rowid) + 1
) as problem
from recorded
where (matchId > 0 and teamId between 1 and 1e15 and eventId between 0 and 999
    and eventSec between -60 and {LONGEST_PERIOD}
    and upper(matchPeriod) in ('1H', '2H', 'E1', 'E2', 'P')) is not true
group by matchId
order by matchId;

delete from recorded where matchId is null or matchId in (select matchId from remarks);"""

# A later event with the same id is a correction, and one with the same contents is a repeat.
REPEATS = """
delete from recorded
where id is not null and rowid not in (select max(rowid) from recorded group by matchId, id);
delete from recorded
where rowid not in (
    select min(rowid) from recorded
    group by matchId, hash(matchPeriod, eventSec, teamId, playerId, eventId, subEventId, tags, positions)
)"""

# Kinds 3 and 10 are set pieces and shots, and tag 101 is a goal.
KICKS = """
create table recorded_kicks as
select
    'wyscout-' || matchId as match_id, eventSec as play_order, 'wyscout-' || teamId as team_id,
    'wyscout-' || nullif(playerId, 0) as player_id, coalesce(101 in [tag.id for tag in tags], false) as scored
from recorded
where upper(matchPeriod) = 'P' and eventId in (3, 10)"""


def read_events(file: Path, *, nested: bool = False) -> dict[Table, Rows]:
    # Files are read side by side, which takes less time and memory than sharing out each one.
    connection = duckdb.connect(config={"threads": 1})
    connection.execute("set enable_progress_bar = false")
    with reading_in_sql(file, "a list of Wyscout events") as named:
        connection.execute(READ_NESTED if nested else READ, named)
    connection.execute(SCREEN)
    if not connection.sql("from recorded limit 1").fetchall():
        causes = connection.sql("select problem from remarks limit 1").fetchall()
        raise BadFile(file, f"has no sound match: {causes[0][0]}" if causes else "has no events")
    connection.execute(REPEATS)
    connection.execute(KICKS)
    convert_wyscout(connection)
    tables = RECORDED_ACTIONS, RECORDED_KICKS, INCIDENTS, PERIOD_LENGTHS, REMARKS
    return {table: connection.table(table.name) for table in tables}
