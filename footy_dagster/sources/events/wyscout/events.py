"""One events file, as plays, incidents and the lengths of periods. The conversion is in events.sql."""

from pathlib import Path

import duckdb

from footy_dagster.actions.tables import INCIDENTS
from footy_dagster.errors import BadFile
from footy_dagster.sources.events.source import PERIOD_LENGTHS, PLAYS
from footy_dagster.store import Rows
from footy_dagster.tables import Table

READ = """
create table recorded as
from read_json($file, format = 'array', columns = {
    matchId: 'bigint', matchPeriod: 'varchar', eventSec: 'double', teamId: 'bigint', playerId: 'bigint',
    eventId: 'integer', subEventId: 'varchar', tags: 'struct(id integer)[]',
    positions: 'struct(x float, y float)[]'
})"""

FAULTS = """
select count(*), min(rowid) + 1 from recorded
where matchId is null or teamId is null or eventId is null or (eventSec between -60 and 7200) is not true
    or (upper(matchPeriod) in ('1H', '2H', 'E1', 'E2', 'P')) is not true"""


def read_events(file: Path) -> dict[Table, Rows]:
    connection = duckdb.connect()
    connection.execute("set enable_progress_bar = false")
    try:
        connection.execute(READ, {"file": str(file)})
    except (duckdb.InvalidInputException, duckdb.ConversionException) as error:
        cause = str(error).splitlines()[0].replace(str(file), file.name)
        raise BadFile(file, f"is cut off or is not a list of Wyscout events ({cause})") from None
    [(faulty, first)] = connection.sql(FAULTS).fetchall()
    if faulty:
        raise BadFile(
            file, f"{faulty} events lack a valid match, team, kind, period or time; see event {first}"
        )
    if not connection.sql("from recorded limit 1").fetchall():
        raise BadFile(file, "has no events")
    connection.execute(Path(__file__).with_suffix(".sql").read_text())
    return {table: connection.table(table.name) for table in (PLAYS, INCIDENTS, PERIOD_LENGTHS)}
