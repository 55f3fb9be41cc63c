"""Events to SPADL actions. Each function runs the SQL file that it names, on a connection's tables."""

from pathlib import Path

import duckdb

from footy_dagster.actions.mirrored import find_mirrored

WYSCOUT_SPOTS = """
select
    recorded.rowid as place, half, eventSec as seconds, teamId as team, coalesce(playerId, 0) as player,
    eventId as kind, coalesce(try_cast(subEventId as smallint), 0) as sub,
    positions[1].x as x, positions[1].y as y, positions[2].x as end_x, positions[2].y as end_y
from recorded
join (
    select *, row_number() over (order by matchId, period) as half
    from (select distinct matchId, upper(matchPeriod) as period from recorded)
) as halves on halves.matchId = recorded.matchId and period = upper(matchPeriod)
where upper(matchPeriod) != 'P'
order by half, seconds, place"""


def convert_events(connection: duckdb.DuckDBPyConnection) -> None:
    """Add the table `events` to `converted_actions` and `recorded_incidents`. It needs `matches` too."""
    if connection.sql("from events limit 1").fetchall():
        connection.execute(Path(__file__).with_name("convert.sql").read_text())


def convert_wyscout(connection: duckdb.DuckDBPyConnection) -> None:
    """Turn Wyscout's own events, in `recorded`, into `recorded_actions`, `incidents` and `period_lengths`."""
    connection.register("mirrored", find_mirrored(connection.sql(WYSCOUT_SPOTS).to_arrow_table().to_pandas()))
    connection.execute(Path(__file__).with_name("wyscout.sql").read_text())
